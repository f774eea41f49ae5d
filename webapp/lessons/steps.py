"""Running a lesson's steps: each becomes a link to a real beat, and prose with its numbers."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, get_args

import msgspec
from markdown_it import MarkdownIt

from webapp.drawing.wording import number, precise
from webapp.errors import Refusal
from webapp.explain.links import fragment_of
from webapp.explain.recipe import NotationName, Page, Recipe
from webapp.explain.running import model_of
from webapp.explain.selection import Selection
from webapp.explain.stories import build_story
from webapp.explain.story import Beat, Story
from webapp.explain.verdicts import verdict
from webapp.lessons.files import Line, Section, lesson_files, sections
from webapp.models.address import Address
from webapp.panels import ledger
from webapp.validation import explained

# A panel's name in a lesson, and its id on the page.
PANELS = {
    "ledger": "ledger",
    "word by word": "word_by_word",
    "gates": "gates",
    "word map": "word_map",
    "why an activation": "collapse",
    "notation": "customise-notation",
    "code": "code",
}
CHOICES = {
    "page": list(get_args(Page)),
    "notation": list(get_args(NotationName)),
    "view": ["unrolled", "folded"],
    "cut": ["yes", "no"],
    "arithmetic": ["yes", "no"],
    "panel": [*PANELS, "none"],
}
BACKWARD = "backward "
_BLANK = re.compile(r"\{([^{}]*)\}")
_MARKDOWN = MarkdownIt("commonmark", {"html": False}).disable("image")


class LessonStep(msgspec.Struct):
    """One step, ready to show. `html` and `answer` are HTML in which the file's text is escaped."""

    title: str
    html: str
    answer: str
    page: Page
    fragment: str
    panel: str | None


class Lesson(msgspec.Struct):
    """A lesson with every step run, and the name of the lesson after it."""

    title: str
    steps: list[LessonStep]
    following: str | None


class LessonEntry(msgspec.Struct):
    """A line of the list of lessons. A file that cannot be read has no steps, and says why."""

    name: str
    title: str
    summary: str
    steps: int


def entries() -> list[LessonEntry]:
    """The list of lessons. One broken file leaves the others usable."""
    return [_entry(name, path) for name, path in lesson_files().items()]


def lesson(name: str) -> Lesson:
    """Read a lesson afresh and run it, so that an edit shows at the next reload."""
    files = lesson_files()
    if name not in files:
        raise Refusal(f"There is no lesson “{name[:40]}”. Choose one under Learn.", 404)
    top, *steps = sections(files[name])
    names = [*files, None]
    run = [_step(step, top.settings | step.settings) for step in steps]
    return Lesson(top.heading.text, run, names[names.index(name) + 1])


def _entry(name: str, path: Path) -> LessonEntry:
    try:
        top, *steps = sections(path)
    except Refusal as refusal:
        return LessonEntry(name, name, str(refusal), 0)
    summary = " ".join(line.text for line in top.prose).strip()
    return LessonEntry(name, top.heading.text, summary, len(steps))


@contextmanager
def _blaming(line: Line) -> Iterator[None]:
    try:
        yield
    except msgspec.ValidationError as error:
        raise line.mistake(explained(error)) from None
    except Refusal as refusal:
        raise line.mistake(str(refusal)) from None


def _step(section: Section, settings: dict[str, Line]) -> LessonStep:
    chosen = {
        name: settings[name].among(choices, f"a value of @{name}")
        for name, choices in CHOICES.items()
        if name in settings
    }
    state = _state(settings)
    story = _story(state, settings, section.heading)
    link: dict[str, Any] = state | {"beat": _beat(story, settings)}
    link |= {name: link[name][0] for name in ("edits", "target") if name in link}
    if "edits" in link:
        link["edits"] = link["edits"].replace("%", "%25").replace(",", "%2C")
    if "view" in chosen:
        link["view"] = chosen["view"]
    if chosen.get("arithmetic") != "no":
        link["arithmetic"] = 1
    if pick := settings.get("pick"):
        _amount(story, pick)
        link |= {"select": pick.text, "pinned": pick.text}
    link.pop("page", None)
    prose = [(line.text.startswith(">"), _filled(story, line)) for line in section.prose]
    return LessonStep(
        section.heading.text,
        _MARKDOWN.render("\n".join(text for hidden, text in prose if not hidden)),
        _MARKDOWN.render("\n".join(text[1:] for hidden, text in prose if hidden)),
        story.recipe.page,
        fragment_of(link),
        PANELS.get(chosen.get("panel", "")),
    )


def _state(settings: dict[str, Line]) -> dict[str, Any]:
    """The settings that belong to the recipe, each checked on its own line."""
    state: dict[str, Any] = {}
    for name, line in settings.items():
        if name == "cut":
            state[name] = int(line.text == "yes")
        elif name in Recipe.__struct_fields__:
            value = [line.text] if name in ("edits", "target") else line.text
            with _blaming(line):
                msgspec.convert({name: value}, Recipe, strict=False)
            state[name] = value
    if "beat" in settings and settings["beat"].text.startswith(BACKWARD):
        state["backward"] = 1
    return state


def _story(state: dict[str, Any], settings: dict[str, Line], heading: Line) -> Story:
    recipe = msgspec.convert(state, Recipe, strict=False)
    given = settings.get("numbers") or settings.get("sentence")
    if not given:
        raise heading.mistake("This step has no input. Add a line like “@sentence good food”.")
    plain = msgspec.structs.replace(recipe, edits=[], target=[])
    with _blaming(settings.get("model", given)):
        network = model_of(plain).model.network
    if bool(network.cell) != (recipe.page == "recurrent"):
        page = "recurrent" if network.cell else "feedforward"
        raise settings.get("model", heading).mistake(f"This model needs “@page {page}”.")
    with _blaming(settings.get("edits", heading)):
        model = model_of(recipe).model
    with _blaming(given):
        story = build_story(plain, model)
    if "target" not in settings:
        return story
    with _blaming(settings["target"]):
        return build_story(recipe, model)


def _beat_name(beat: Beat) -> str:
    return BACKWARD + beat.phase.name if beat.backward else beat.phase.name


def _beat(story: Story, settings: dict[str, Line]) -> int:
    """The first beat of the named phase, at the named word and layer."""
    beats = list(enumerate(story.beats))
    if line := settings.get("beat"):
        names = [_beat_name(beat) for _, beat in beats]
        name = line.among(names, "a beat of this run")
        beats = [(k, beat) for k, beat in beats if names[k] == name]
    if line := settings.get("layer"):
        layers = [str(beat.layer) for _, beat in beats if beat.layer]
        layer = int(line.among(layers, "a layer with this beat"))
        beats = [(k, beat) for k, beat in beats if beat.layer == layer]
    if line := settings.get("word"):
        # A word that comes again is “food 2” the second time.
        read = [token.word for token in story.words]
        places: dict[str, int] = {}
        for k, beat in beats:
            if 0 < beat.step <= len(read):
                word = read[beat.step - 1]
                time = read[: beat.step].count(word)
                places.setdefault(word if time == 1 else f"{word} {time}", k)
        line = line._replace(text=line.text.lower())
        return places[line.among(list(places), "a word with this beat")]
    return beats[0][0]


def _amount(story: Story, address: Line) -> float:
    with _blaming(address):
        return Selection.find(story, Address.parse(address.text)).number.amount


def _filled(story: Story, line: Line) -> str:
    """The line with each `{blank}` replaced by what the run gives."""

    def fill(match: re.Match[str]) -> str:
        blank = line._replace(text=match[1].strip())
        if "." in blank.text:
            return precise(_amount(story, blank))
        facts = _facts(story)
        return facts[blank.among(list(facts), "a number of this run")]

    return _BLANK.sub(fill, line.text)


def _facts(story: Story) -> dict[str, str]:
    counts = ledger.context(story)
    output = story.run.outputs[story.focus.example, 0]
    facts = {
        "parameters": counts["total"],
        "parameter sum": counts["sum"],
        "pytorch parameters": counts["torch"],
        "steps": story.run.steps,
        "vocabulary": f"{len(story.run.model.lexicon.vocabulary):,}",
        "output": number(output),
        "1 - output": number(1 - output),
        "verdict": verdict(story.prediction),
    }
    if story.loss:
        facts["loss"] = number(story.loss.data.item())
    return {name: str(fact) for name, fact in facts.items()}
