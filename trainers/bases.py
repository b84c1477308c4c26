"""Finds the model that training starts from: a folder, the Hub's copy or the tiny one."""

import os
from pathlib import Path

import orjson

from ..compiler.errors import BadInput, UnibrowseError
from ..compiler.planning.plan import digest
from ..compiler.secrets import quoted
from ..compiler.sections.train import TrainSpec
from ..runtime.services import Services
from ..runtime.storage.store import Store, key_of
from .configs import ModelConfig

_KINDS = (".json", ".safetensors", ".jinja", ".txt", ".model")


def model_files(folder: Path) -> list[Path]:
    return sorted(path for path in folder.iterdir() if path.suffix in _KINDS and path.is_file())


def hash_of_model(folder: Path, store: Store) -> str:
    return digest({path.name: store.hash_of(path) for path in model_files(folder)})


def base_folder(train: TrainSpec, services: Services) -> Path:
    """Downloads it, the first time. Raises BadInput."""
    own = services.source.path.parent / Path(train.base).expanduser()
    folder = own if own.exists() else _from_hub(train.base, services)
    if fault := _fault(folder):
        hint = "name a model as `save_pretrained` writes it, with its tokeniser"
        raise BadInput(services.source.problem(("train", "base"), f"{quoted(train.base)} {fault}", hint))
    return _stretched(folder, train, services) if train.yarn else folder


def _fault(folder: Path) -> str | None:
    if not folder.is_dir():
        return "is a file, not a model's folder"
    names = [path.name for path in model_files(folder)]
    if "config.json" not in names:
        return "has no config.json"
    try:
        config = ModelConfig.of(folder)
        if not isinstance(config.whole, dict) or "model_type" not in config.whole:
            return "has a config.json with no model_type"
    except orjson.JSONDecodeError as error:
        return f"has a config.json that is not JSON: {error}"
    if config.whole.get("quantization_config"):
        return "is quantised, and its weights cannot be trained"
    if not any(name.startswith("model") and name.endswith(".safetensors") for name in names):
        return "has no weights in safetensors files"
    return None if any(name.startswith(("tokenizer", "vocab")) for name in names) else "has no tokeniser"


def _from_hub(name: str, services: Services) -> Path:
    """The store remembers the first revision that it met, so a push to the Hub redoes nothing."""
    os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")
    from huggingface_hub import constants, snapshot_download
    from huggingface_hub.errors import HFValidationError, LocalEntryNotFoundError, RepositoryNotFoundError
    from huggingface_hub.utils.tqdm import disable_progress_bars

    key, revision = key_of("base", name), None
    if kept := services.store.reply(key):
        place, files = orjson.loads(kept)
        folder, revision = Path(constants.HF_HUB_CACHE, place), Path(place).name
        if all((folder / file).exists() for file in files):
            return folder
    disable_progress_bars()
    patterns, offline = [f"*{kind}" for kind in _KINDS], services.calls.offline
    try:
        found = snapshot_download(
            name, revision=revision, allow_patterns=patterns, ignore_patterns="*/*", local_files_only=offline
        )
    except (HFValidationError, RepositoryNotFoundError, LocalEntryNotFoundError, OSError) as error:
        if offline:
            raise UnibrowseError(f"the run is offline, and {quoted(name)} has not been downloaded") from None
        message = f"{quoted(name)} is not a folder, and the Hugging Face Hub did not give it ({type(error).__name__})"
        hint = "check the name and the network; a gated model needs `hf auth login`"
        raise BadInput(services.source.problem(("train", "base"), message, hint)) from None
    folder = Path(found)
    if not _fault(folder):
        services.store.keep(key, "base", ["/".join(folder.parts[-3:]), [path.name for path in model_files(folder)]])
    return folder


def _stretched(folder: Path, train: TrainSpec, services: Services) -> Path:
    config = ModelConfig.of(folder)
    text, context = config.text, config.context
    rope = text.pop("rope_parameters", None) or text.pop("rope_scaling", None) or {}
    if rope.get("rope_type", rope.get("type", "default")) != "default" or "rope_theta" not in text | rope:
        message = f"{quoted(train.base)} has no plain rotary positions to stretch"
        raise BadInput(services.source.problem(("train", "yarn"), message, "remove train.yarn"))
    rope |= {"rope_type": "yarn", "factor": train.yarn, "original_max_position_embeddings": context}
    text.pop("rope_scaling", None)
    text["rope_parameters"] = {"rope_theta": text.pop("rope_theta", None)} | rope
    text["max_position_embeddings"] = int(context * (train.yarn or 1))

    def build(into: Path) -> None:
        (into / "config.json").write_bytes(orjson.dumps(config.whole, option=orjson.OPT_INDENT_2))
        for path in model_files(folder):
            if path.name != "config.json":
                (into / path.name).symlink_to(path.resolve())

    key = digest([str(folder.resolve()), hash_of_model(folder, services.store), train.yarn])
    return services.store.folder_for("models", key, build)
