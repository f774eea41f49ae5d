"""A step on the recurrent or feedforward page: a real run, and the beats that it covers."""

from typing import Any, get_args

import msgspec

from webapp.drawing.wording import count, precise
from webapp.explain.recipe import NotationName, Recipe
from webapp.explain.running import model_of
from webapp.explain.selection import Selection
from webapp.explain.stories import build_story
from webapp.explain.story import Beat, Story
from webapp.lessons.facts import facts_of
from webapp.lessons.files import Line
from webapp.lessons.settings import Settings, choice, is_on
from webapp.lessons.showing import Showing
from webapp.models.address import Address
from webapp.models.catalogue import AUTO, TITLES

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
BACKWARD = "backward "
# The recipe takes a list of each, and a lesson gives one.
LISTS = ("edits", "target")
# As a sentence, this gives a writer no beginning.
NOTHING = ('""', "“”")


def show_network(page: str, settings: Settings, heading: Line) -> Showing:
    """Run the step, and find its beats."""
    state = _state(settings)
    story = _story(state | {"page": page}, settings, heading)
    first = _beat(story, settings)
    last = _last_beat(story, first, settings)
    link = state | {name: state[name][0] for name in LISTS if name in state}
    if "edits" in link:
        link["edits"] = link["edits"].replace("%", "%25").replace(",", "%2C")
    if "view" in settings:
        link["view"] = choice(settings, "view", ["unrolled", "folded"])
    if is_on(settings, "arithmetic", usually=True):
        link["arithmetic"] = 1
    if is_on(settings, "predict"):
        link["predict"] = 1
    opening = link | {"beat": first}
    if pick := settings.get("pick"):
        _amount(story, pick)
        link["pinned"] = pick.text
        opening |= {"select": pick.text, "pinned": pick.text}
    return Showing(
        opening,
        # A picked number belongs to the first beat.
        ending=opening if last == first else link | {"beat": last},
        facts=facts_of(story, story.beats[first].step),
        number_at=lambda address: precise(_amount(story, address)),
        panel=PANELS.get(choice(settings, "panel", ["none", *PANELS])),
    )


def _state(settings: Settings) -> dict[str, Any]:
    """The settings that belong to the recipe, each checked on its own line."""
    state: dict[str, Any] = {}
    for name, line in settings.items():
        if name in ("cut", "write"):
            state[name] = int(is_on(settings, name))
        elif name == "sentence" and line.text in NOTHING:
            state[name] = ""
        elif name == "notation":
            state[name] = choice(settings, name, get_args(NotationName))
        elif name == "model":
            state[name] = line.among([AUTO, *TITLES], "a shipped model")
        elif name in Recipe.__struct_fields__ and name != "page":
            state[name] = [line.text] if name in LISTS else line.text
            with line.blamed():
                msgspec.convert({name: state[name]}, Recipe, strict=False)
    if "beat" in settings and BACKWARD.strip() in settings["beat"].text.lower():
        state["backward"] = 1
    return state


def _story(state: dict[str, Any], settings: Settings, heading: Line) -> Story:
    recipe = msgspec.convert(state, Recipe, strict=False)
    given = settings.get("numbers") or settings.get("sentence")
    if not given:
        raise heading.mistake(
            "This step has no input. Add a line like “@sentence good food”, "
            'or “@sentence ""” for a writer with no beginning.'
        )
    plain = msgspec.structs.replace(recipe, edits=[], target=[])
    with settings.get("model", given).blamed():
        network = model_of(plain).model.network
    if bool(network.cell) != (recipe.page == "recurrent"):
        page = "recurrent" if network.cell else "feedforward"
        raise settings.get("model", heading).mistake(f"This model needs “@page {page}”.")
    with settings.get("edits", heading).blamed():
        model = model_of(recipe).model
    with given.blamed():
        story = build_story(plain, model)
    if "target" not in settings:
        return story
    with settings["target"].blamed():
        return build_story(recipe, model)


def _beat_name(beat: Beat) -> str:
    return BACKWARD + beat.phase.name if beat.backward else beat.phase.name


def _beat(story: Story, settings: Settings) -> int:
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
        return places[line.among(places, "a word with this beat")]
    return beats[0][0]


def _last_beat(story: Story, first: int, settings: Settings) -> int:
    line = settings.get("beats")
    if not line:
        return first
    left = len(story.beats) - first
    if line.text not in map(str, range(1, left + 1)):
        raise line.mistake(
            f"@beats must be a whole number from 1 to {left}: "
            f"the run has {count(left, 'beat')} from this step’s first."
        )
    return first + int(line.text) - 1


def _amount(story: Story, address: Line) -> float:
    with address.blamed():
        return Selection.find(story, Address.parse(address.text)).number.amount
