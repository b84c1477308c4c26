"""The types of a spec's values.

YAML scalars arrive as the text that was written, and the field's type decides how to read them. So `language: no` is
Norwegian, `symmetric: no` is false, and `revision: 1e10` keeps its spelling.
"""

import re
from collections.abc import Iterable, Mapping
from decimal import Decimal
from typing import Annotated, Literal, TypeVar
from urllib.parse import parse_qsl, urlsplit

from pydantic import AfterValidator, BeforeValidator, Discriminator, Field, Tag

from ..secrets import is_variable_name, names_secret, quoted

_DIGITS = "[0-9]+(?:_[0-9]+)*"
NUMBER = rf"[-+]?(?:{_DIGITS}(?:\.(?:{_DIGITS})?)?|\.{_DIGITS})(?:[eE][-+]?[0-9]{{1,9}})?|0x[0-9a-fA-F]+|0o[0-7]+"
FLAGS = {"true": True, "yes": True, "on": True, "false": False, "no": False, "off": False}
MIX_TOLERANCE = 0.011
KEY_ADVICE = "put the key in an environment variable, and give that variable's name as api_key_env"

K = TypeVar("K")


class Refusal(ValueError):
    """Why a value will not do. The message goes on from the value's key: "must be ..."."""

    def __init__(self, message: str, hint: str | None = None) -> None:
        super().__init__(message)
        self.hint = hint


def described(value: object) -> str:
    if isinstance(value, Mapping | list | tuple):
        return "a mapping" if isinstance(value, Mapping) else "a list"
    return "empty" if value is None else quoted(str(value))


def _exact(value: object, wanted: str) -> Decimal:
    text = str(value) if isinstance(value, str | int | float) else ""
    if not re.fullmatch(NUMBER, text):
        raise Refusal(f"must be {wanted}, not {described(value)}")
    if len(text) > 100:
        raise Refusal("has too many digits")
    number = Decimal(int(text, 0) if text.startswith(("0x", "0o")) else text)
    if number.copy_abs() >= 2**64:
        raise Refusal("is too large", "numbers must be below 2^64")
    return number


def read_number(value: object) -> float:
    return float(_exact(value, "a number")) + 0.0  # -0.0 would hash apart from 0.0


def read_whole(value: object) -> int:
    number = _exact(value, "a whole number")
    if number != int(number):
        raise Refusal(f"must be a whole number, not {described(value)}")
    return int(number)


def _read_flag(value: object) -> bool:
    if (flag := FLAGS.get(str(value).lower())) is None:
        raise Refusal(f"must be true or false, not {described(value)}")
    return flag


def _filled(text: str) -> str:
    if not text.strip():
        raise Refusal("must not be empty")
    return text


def listed(value: object) -> object:
    return value if isinstance(value, list | tuple | Mapping) else [value]


def _folder_name(name: str) -> str:
    if re.search(r'[/\\<>:"|?*]|^\s|[\s.]$', name) or not name.isprintable() or len(name.encode()) > 200:
        raise Refusal(f"{quoted(name)} cannot name a folder", "give a short name of letters, digits, - and _")
    return name


def _phrase(text: str) -> str:
    if text.count("{}") != 1 or text.count("{") != 1 or text.count("}") != 1:
        raise Refusal("must hold exactly one {}, and no other brace", 'for example "was founded by {}"')
    return text


def _variable(name: str) -> str:
    if name.startswith("$"):
        raise Refusal("must be the bare name of an environment variable", "leave out the $")
    if not is_variable_name(name):
        raise Refusal("looks like a key, not the name of an environment variable", KEY_ADVICE)
    return name


def _address(url: str) -> str:
    try:
        parts = urlsplit(url)
        if "@" in url or any(names_secret(name) for name, _ in parse_qsl(parts.query)):
            raise Refusal("must not hold credentials", KEY_ADVICE)
        host = (parts.hostname or "").encode("idna")
        valid = parts.scheme in ("http", "https") and host and parts.port != 0 and not re.search(r"[\s\\]", url)
    except Refusal:
        raise
    except ValueError:
        valid = False
    if not valid:
        raise Refusal("must be an http or https address", 'for example "http://127.0.0.1:8000/v1"')
    return url


def _operator_address(use: str) -> str:
    place, _, name = use.rpartition(":")
    if not (name.isidentifier() and (place.endswith(".py") or all(map(str.isidentifier, place.split("."))))):
        raise Refusal(f"must be file.py:Class or module:Class, not {quoted(use)}")
    return use


def check_total(shares: Iterable[float], hint: str = "change the shares so that they add up to 1") -> None:
    total = round(sum(shares), 9)
    if not 1 - MIX_TOLERANCE <= total <= 1 + MIX_TOLERANCE:
        raise Refusal(f"adds up to {total:g}, not 1", hint)


def _mix(shares: dict[K, float]) -> dict[K, float]:
    check_total(shares.values())
    return shares


def _shares(value: object) -> object:
    """One key alone has the whole mix."""
    if isinstance(value, Mapping):
        return {key: share for key, share in value.items() if share is not None}
    if not isinstance(value, str):
        raise Refusal(f"must be one mode or a mix, not {described(value)}", "such as {text: 0.5, image_to_text: 0.5}")
    return {value: 1}


def _depth_shares(value: Mapping[object, object]) -> object:
    depths = [read_whole(key) for key in value if re.fullmatch(NUMBER, str(key))]
    if len(set(depths)) < len(depths):
        raise Refusal("names a depth twice")
    return _shares(value)


def _bounds(value: object) -> object:
    bounds = list(value) if isinstance(value, list | tuple) else [value]
    if len(bounds) not in (1, 2) or (isinstance(value, str) and not re.fullmatch(NUMBER, value)):
        raise Refusal("must be a number, a range or a mix", "such as 3, [2, 4] or {2: 0.5, 4: 0.5}")
    return bounds[0], bounds[-1]


def _rising(bounds: tuple[int, int]) -> tuple[int, int]:
    if bounds[0] > bounds[1]:
        raise Refusal("is reversed: the lower depth comes first", f"write {sorted(bounds)}")
    return bounds


WHOLE = BeforeValidator(read_whole)
LISTED = BeforeValidator(listed, json_schema_input_type=str | list[str])
"""One text stands for a list of one."""

Mode = Literal["text", "image_to_text", "text_to_image", "image_to_image"]
Flag = Annotated[bool, BeforeValidator(_read_flag)]
Count = Annotated[int, Field(ge=1, le=10_000_000), WHOLE]
Depth = Annotated[int, Field(ge=1, le=8), WHOLE]
Share = Annotated[float, Field(ge=0, le=1), BeforeValidator(read_number)]
Amount = Annotated[float, Field(ge=0), BeforeValidator(read_number)]
Weight = Annotated[float, Field(gt=0), BeforeValidator(read_number)]
Text = Annotated[str, AfterValidator(_filled)]
FolderName = Annotated[Text, AfterValidator(_folder_name)]
Phrase = Annotated[str, AfterValidator(_phrase)]
Variable = Annotated[Text, AfterValidator(_variable)]
Address = Annotated[str, AfterValidator(_address)]
OperatorAddress = Annotated[str, AfterValidator(_operator_address)]
Modes = Annotated[
    dict[Mode, Share], AfterValidator(_mix), BeforeValidator(_shares, json_schema_input_type=Mode | dict[Mode, Share])
]
_Bounds = Depth | Annotated[list[Depth], Field(min_length=1, max_length=2)]
Depths = Annotated[
    Annotated[
        tuple[Depth, Depth],
        AfterValidator(_rising),
        BeforeValidator(_bounds, json_schema_input_type=_Bounds),
        Tag("range"),
    ]
    | Annotated[dict[Depth, Share], AfterValidator(_mix), BeforeValidator(_depth_shares), Tag("mix")],
    Discriminator(lambda value: "mix" if isinstance(value, Mapping) else "range"),
]
