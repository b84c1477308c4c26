"""What an episode shows beyond its answer: where the answer came from, and whether it is fit to learn from."""

import re
from collections import Counter
from collections.abc import Collection, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass

import orjson

from ..messages import Message, picture_name, pictures_of, text_of
from ..questions.question import Question
from ..web.paths import ROOT
from .answers import is_tagged, normalised, says
from .episode import Episode, Step

_MOST_EQUAL_REPLIES = 2


@dataclass(frozen=True, slots=True)
class Review:
    answer_step: int | None
    """The first tool call, from 1, whose reply shows the answer: its name, or the picture that holds it."""
    flaw: str | None
    """Why it should not be trained on, even if its answer is right."""


def review(question: Question, episode: Episode, target_pictures: Collection[str]) -> Review:
    """`target_pictures` are the addresses of those that a text-to-image question asks about."""
    shown_at = _answer_step(question, episode, target_pictures)
    return Review(shown_at, _flaw(question, episode, shown_at))


def _answer_step(question: Question, episode: Episode, target_pictures: Collection[str]) -> int | None:
    names = (question.answer, *question.aliases)
    for number, (arguments, reply, step) in enumerate(_exchanges(episode), 1):
        if question.attribute:
            # Only the local web has the very file. Any picture that `vision` confirmed the answer in will do as well.
            is_any = ROOT not in text_of(reply) or question.checks.get("seen_in_search")
            is_like = is_any and says(text_of(reply), question.layers[-1])
            if pictures_of(reply) and (is_like or any(address in target_pictures for address in step.evidence)):
                return number
        # A reply may repeat the query, and a guess that is read back is no evidence.
        elif step.evidence and (shown := _count(names, text_of(reply))) and shown > _count(names, arguments):
            return number
    return None


def _flaw(question: Question, episode: Episode, shown_at: int | None) -> str | None:
    if any(step.is_error for step in episode.steps) or not is_tagged(text_of(episode.messages[-1])):
        return "not well formed"
    if _loops(episode):
        return "goes in a loop"
    if shown_at is None:
        return "answer not seen in the evidence"
    if question.images and not _uses_picture(question, episode):
        return "picture not used"
    return None


def _exchanges(episode: Episode) -> Iterator[tuple[str, Message, Step]]:
    """Each answered call's arguments, reply and step."""
    calls = (arguments for message in episode.messages for arguments in _arguments(message))
    replies = (message for message in episode.messages if message["role"] == "tool")
    return zip(calls, replies, episode.steps, strict=False)


def _arguments(message: Message) -> Iterator[str]:
    """Each call's, in one spelling: a model may write "São" as "S\\u00e3o", and space or order its keys as it likes."""
    for call in message.get("tool_calls") or ():
        text = call["function"]["arguments"]
        with suppress(orjson.JSONDecodeError, orjson.JSONEncodeError):
            text = re.sub(r"\\[\\nrt]", " ", orjson.dumps(orjson.loads(text), option=orjson.OPT_SORT_KEYS).decode())
        yield text


def _count(names: Iterable[str], text: str) -> int:
    words, count = f" {normalised(text)} ", 0
    for name in filter(None, names):
        if not (own := normalised(name)):  # Such as "!!!".
            count += text.count(name)
        else:  # Chinese and Japanese put no space between words.
            count += words.count(own if max(own) >= "\u2e80" else f" {own} ")
    return count


def _loops(episode: Episode) -> bool:
    """The same call twice, or the same reply again and again however it is asked for."""
    calls = [(step.tool, arguments) for arguments, _, step in _exchanges(episode)]
    replies = Counter(text_of(reply).partition("\n")[2] or text_of(reply) for _, reply, _ in _exchanges(episode))
    return len(set(calls)) < len(calls) or max(replies.values(), default=0) > _MOST_EQUAL_REPLIES


def _uses_picture(question: Question, episode: Episode) -> bool:
    """It searched by the picture or a crop of it, or knew what it shows before any reply said so."""
    pictures = {picture_name(image) for image in question.images}
    for arguments, reply, step in _exchanges(episode):
        if any(name in arguments for name in pictures):
            if step.tool == "reverse_image_search" and step.evidence:
                return True
            pictures.update(pictures_of(reply) if step.tool == "crop" else ())
    shown = [item.subject for item in question.pictured]
    for message in episode.messages[2:]:
        reasoning = message.get("reasoning_content") or message.get("reasoning") or ""
        if _count(shown, f"{reasoning} {text_of(message)} {' '.join(_arguments(message))}"):
            return bool(message["role"] == "assistant")
    return False
