"""Every route that runs a network, over 300 words with the backward pass."""

from collections.abc import Iterator

import msgspec

from benchmarks.harness import WORDS_300
from benchmarks.heavy.case import Case, Json, ask, case
from benchmarks.heavy.models import SENTENCE, UNITS, WEIGHTS, imported, model, rows, widest
from webapp import limits
from webapp.engine.cells import CELLS
from webapp.explain.recipe import FRAMES_AT_ONCE
from webapp.panels import PANELS

_LARGEST_STAGE = {"width": 4000, "height": 2000}
# The most that the player asks for at once.
_FRAMES_OF_A_PAGE = 6
# The most words with which slides and an offline copy of every cell are within their limits.
_EXPORTED_WORDS = 12
# A digit and a comma each, and room for the vocabulary.
_WEIGHTS_IN_A_REQUEST = 3_750_000


def shipped_cases() -> Iterator[Case]:
    """The largest shipped model of each kind."""
    for kind in (*CELLS, "feedforward"):
        name = f"reviews-{kind}"
        yield from _cases(name, {"model": name, "sentence": WORDS_300})
    yield case("compare", "auto", {"sentences": [WORDS_300, WORDS_300[::-1]]})
    yield case("compare/cells", "auto", {"sentence": WORDS_300})


def built_cases() -> Iterator[Case]:
    """Written as decimals: 8 layers of 64 units, and 600,000 weights."""
    for kind in (*CELLS, "dense"):
        one_hot = model([kind], widest(kind, WEIGHTS))
        yield from _cases(kind, {"model": one_hot, "sentence": SENTENCE})
    embedded = model(["embedding", "lstm"], 8000)
    yield from _cases("embedded lstm", {"model": embedded, "sentence": SENTENCE})
    edits = _most_edits()
    yield from _cases("most edits", {"model": embedded, "sentence": SENTENCE, "edits": edits})
    width = limits.PASTED_CHARACTERS // limits.ROWS // 2
    for kind in ("lstm", "dense"):
        numeric: Json = model([kind], width) | {"vocabulary": []}
        yield from _cases(f"{kind}, 300 rows", {"model": numeric, "numbers": rows(300, width)})
    stacked = model(["lstm"] * (limits.LAYERS - 1), 1000)
    yield case("trace", "7 lstms", {"model": stacked, "sentence": SENTENCE, "target": 1})
    yield case("compare", "lstms", {"models": [embedded] * 2, "sentences": [SENTENCE] * 2})
    smaller = model(["embedding", "lstm"], 6000)
    yield case("compare/cells", "lstms", {"models": [smaller] * 3, "sentence": SENTENCE})
    yield case("memory/race", "lstms", {"models": [smaller] * 3, "gap": limits.WORDS - 1})


def imported_cases() -> Iterator[Case]:
    """Each request brings the model whole, as it does to a worker that does not hold it."""
    models = {
        "IMDB-sized": imported("rnn", 10_000, 128, 500),
        "largest LSTM": imported("lstm", 17_000, limits.UNITS, limits.PADDED_STEPS),
    }
    for name, file in models.items():
        yield case("hold", name, file)
        yield from _cases(name, {"model": file, "sentence": SENTENCE})


def oversized_cases() -> Iterator[Case]:
    """As many weights as a request has room for without packing."""
    most_weights = model(["lstm"], widest("lstm", _WEIGHTS_IN_A_REQUEST), terse=True)
    yield from _cases("most weights", {"model": most_weights, "sentence": SENTENCE})
    most_words = model(["embedding", "lstm"], limits.LISTED_WORDS, units=12, terse=True)
    yield from _cases("most words", {"model": most_words, "sentence": SENTENCE})


def _most_edits() -> list[str]:
    size = limits.EDITED_NUMBERS // limits.EDIT_PARTS
    part = "1.W.0.0.0:" + " ".join(["0.12345678"] * size)
    return ["|".join([part] * (limits.EDIT_PARTS // limits.EDITS))] * limits.EDITS


def _cases(name: str, recipe: Json) -> Iterator[Case]:
    settings = ask("customise/settings", recipe)
    page = "recurrent" if settings["design"]["cell"] else "feedforward"
    recipe = recipe | {"page": page, "backward": True}
    if "numbers" in recipe and page == "feedforward":
        recipe["target"] = [1] * limits.ROWS
    yield from _frames(name, recipe, settings["matrices"][0][0])
    yield from _exports(name, recipe)
    for route in ("update", "customise/settings", "customise/save"):
        yield case(route, name, recipe)
    for panel in PANELS:
        # A panel refuses a network that has nothing for it to show.
        yield case(f"panel/{panel}", name, recipe, refused=True)
    design = settings["design"]
    redesign = {"recipe": recipe, "before": design, "after": design | {"seed": 1}}
    yield case("customise/design", name, redesign, refused=True)
    if "sentence" in recipe:
        trace = {"model": recipe["model"], "sentence": recipe["sentence"], "target": 1}
        yield case("trace", name, trace)
    if not isinstance(recipe["model"], str):
        place, _ = settings["matrices"][-1]
        paste = {"recipe": recipe, "place": place, "text": rows(1, UNITS)}
        yield case("customise/paste", name, paste, refused=True)
        file = {"name": "model.json", "base64": msgspec.json.encode(recipe["model"])}
        yield case("customise/open", name, {"file": file}, refused=True)


def _frames(name: str, recipe: Json, matrix: str) -> Iterator[Case]:
    """As many frames as a request can ask for, around each turn of the story."""
    outline = ask("storyboard", recipe)["outline"]
    beats, verdict = len(outline["seconds"]), outline["verdict_beat"]
    request = recipe | {"viewport": _LARGEST_STAGE}
    firsts = {"first": 0, "verdict": verdict - 4, "last": beats - FRAMES_AT_ONCE}
    for title, first in firsts.items():
        wanted = [max(0, first) + k for k in range(FRAMES_AT_ONCE)]
        yield case("storyboard", f"{name}, {title} frames", request | {"beats": wanted})
    wanted = [max(0, beats - 1 - k) for k in range(_FRAMES_OF_A_PAGE)]
    yield case("storyboard", f"{name}, last 6 frames", request | {"beats": wanted})
    picked = {"beats": [beats], "select": matrix}
    yield case("storyboard", f"{name}, a weight picked", request | picked)
    yield case("export/svg", name, recipe | {"beats": [verdict + 1]})


def _exports(name: str, recipe: Json) -> Iterator[Case]:
    """The first piece of each, and one near its end."""
    key, mark = ("sentence", " ") if "sentence" in recipe else ("numbers", ";")
    whole = short = recipe[key]
    if recipe["page"] == "recurrent":
        short = mark.join(whole.split(mark)[:_EXPORTED_WORDS])
    yield case("export/replay/outlines", name, recipe | {"inputs": [whole]})
    for route, request in {
        "export/csv": recipe,
        "export/slides": recipe | {key: short},
        "export/replay/shots": recipe | {"text": short},
    }.items():
        yield case(route, f"{name}, first", request)
        start = max(0, ask(route, request)["total"] - 8)
        yield case(route, f"{name}, last", request | {"start": start})
