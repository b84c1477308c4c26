"""Steps that cannot work with the rest of their spec."""

from collections.abc import Iterator

from ..sections.marks import CHECKPOINTS, SCRIPTED
from ..spec import Spec
from .conflict import Conflict
from .evaluation import eval_conflicts
from .training import train_conflicts


def conflicts(spec: Spec) -> Iterator[Conflict]:
    yield from _webs(spec)
    if spec.questions.file:
        yield from _own_questions(spec)
    else:
        yield from _enrichment(spec)
        yield from _exploring(spec)
    yield from _agents(spec)
    yield from train_conflicts(spec)
    yield from _solver_tools(spec)
    yield from eval_conflicts(spec)


def _webs(spec: Spec) -> Iterator[Conflict]:
    has_pages = bool(spec.web.frozen)
    sections = spec.browsing()
    # The steps that make questions stream together, so none of them is earlier than another.
    for together in (("explore", "vision", "enrich"), ("cold_start",), ("rollouts",), ("train",), ("eval",)):
        steps = {keys: section for keys, section in sections.items() if keys[0] in together}
        for keys, section in steps.items():
            if section.web not in (None, "local") and getattr(section, "agent", None) == SCRIPTED:
                yield Conflict(
                    (*keys, "web"), "the scripted solver reads only the local web", "name a model as the agent"
                )
            elif section.web == "live" and not spec.web.live:
                yield Conflict((*keys, "web"), "there is no live web", "add web: {live: {search: wikipedia}}")
            elif section.web == "frozen" and not has_pages:
                hint = "run once with web.live.freeze, and name its web folder as web.frozen"
                yield Conflict(
                    (*keys, "web"), "the frozen web would be empty: no earlier step is on the live web", hint
                )
        has_pages |= any(section.web_in(spec.web) == "live" for section in steps.values())


def _own_questions(spec: Spec) -> Iterator[Conflict]:
    unused = [("questions", key) for key in sorted(spec.questions.model_fields_set - {"file", "count"})]
    steps = [(key,) for key in ("domains", "explore", "vision", "enrich", "evolve", "wording") if getattr(spec, key)]
    for given in (*unused, *steps):
        yield Conflict(given, f"{'.'.join(given)} does not apply to the rows of questions.file", "remove one of them")
    for keys, section in spec.browsing().items():
        if SCRIPTED in (getattr(section, "agent", None), *getattr(section, "agents", ())):
            yield Conflict(keys, "the scripted solver cannot solve your own questions", "name a model as the agent")
        elif keys not in steps and spec.world.is_empty and section.web_in(spec.web) == "local":
            yield Conflict(keys, "the local web needs a world", "add a world, or web.live")


def _enrichment(spec: Spec) -> Iterator[Conflict]:
    if not (enrich := spec.enrich):
        return
    if enrich.web_in(spec.web) == "local":
        if not (spec.world.documents or spec.world.builtin):
            hint = "add world.documents, or web.live"
            yield Conflict(("enrich",), "the local web has no documents to take attributes from", hint)
    elif enrich.min_support > 1 and spec.web.live and spec.web.live.search == "wikipedia":
        hint = "search with serper or searxng, or set min_support: 1"
        yield Conflict(("enrich",), "Wikipedia is one source, and min_support asks for more", hint)


def _exploring(spec: Spec) -> Iterator[Conflict]:
    if spec.explore and not spec.questions.modes.get("text"):
        yield Conflict(("explore",), "explore makes text questions, and there are none", "add text to questions.modes")
    if spec.explore and not {"search", "browse"} <= set(spec.web.tools):
        yield Conflict(("web", "tools"), "explore needs the search and browse tools", "add them")
    is_local = any(section.web_in(spec.web) == "local" for section in spec.browsing().values())
    if spec.explore and spec.world.is_empty and (is_local or not spec.explores_all):
        hint = "add a world; or explore every question, in text mode, on web.live"
        yield Conflict(("explore",), "graph questions and the local web need a world", hint)
    if not spec.explores_all:
        if spec.language.lower() not in ("en", "english") and not spec.wording:
            hint = "add wording: {model: NAME}; or, for the language of labels, use world.language"
            yield Conflict(("language",), "the built-in grammar writes only English", hint)
        return
    for step in ("cold_start", "rollouts"):
        if getattr(getattr(spec, step), "agent", None) == SCRIPTED:
            yield Conflict((step, "agent"), "the scripted solver cannot solve explored questions", "name a model")


def _solver_tools(spec: Spec) -> Iterator[Conflict]:
    agents = [step.agent for step in (spec.cold_start, spec.rollouts) if step]
    if SCRIPTED not in (*agents, *(spec.eval.agents if spec.eval else ())):
        return
    needed = {"search"}
    if has_pictures := bool(spec.questions.picture_modes):
        needed |= {"browse", "image_search", "reverse_image_search", "crop"}
    if missing := sorted(needed.difference(spec.web.tools)):
        why = " for questions with pictures" * has_pictures
        yield Conflict(("web", "tools"), f"the scripted solver needs {', '.join(missing)}{why}", "add to the tools")
    elif "browse" not in spec.web.tools and not spec.web.excerpt_chars:
        hint = "add web.excerpt_chars: 200, or the browse tool"
        yield Conflict(("web", "tools"), "the scripted solver cannot work from snippets alone", hint)


def _agents(spec: Spec) -> Iterator[Conflict]:
    train = spec.train
    exist_by = {"cold_start": ("base",), "rollouts": ("base", "sft") if train and train.sft else ("base",)}
    for step, checkpoints in exist_by.items():
        agent = getattr(getattr(spec, step), "agent", None)
        if agent in CHECKPOINTS and not (train and agent in checkpoints):
            hint = f"it can use {' or '.join(checkpoints)}" if train else "add train, with a base model"
            yield Conflict((step, "agent"), f'there is no "{agent}" checkpoint by the time of {step}', hint)
