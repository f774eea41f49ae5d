"""Pastes, the long-memory task, lessons, practice and sharing."""

from collections.abc import Iterator

from benchmarks.harness import WORDS_300
from benchmarks.heavy.case import Case, ask, case
from benchmarks.heavy.models import SENTENCE, model, rows
from webapp import limits
from webapp.exports.share import QR_BYTES
from webapp.practice.sets import KINDS, question


def cases() -> Iterator[Case]:
    """Each at its limit."""
    yield from _pastes()
    task = {"gap": limits.WORDS - 1}
    yield case("memory/flow", "longest gap", task | {"viewport": {"width": 4000, "height": 2000}})
    yield case("memory/race", "lining up", task)
    yield case("memory/race", "a turn", task | {"race": ask("memory/race", task)["race"]})
    link = {"page": "https://example.edu/", "fragment": "#" + "x" * (QR_BYTES - 30)}
    yield case("share", "largest QR code", link)
    inputs = [f"{k} {WORDS_300}" for k in range(limits.RECORDED_SENTENCES)]
    yield case("export/replay/shell", "most inputs", {"inputs": inputs, "beats": 9})
    yield case("lessons", "shipped", {})
    for lesson in ask("lessons", {}):
        yield case("lesson", lesson["name"], {"name": lesson["name"]})
    for number in range(1, len(KINDS) + 1):
        attempt = {"seed": 1, "question": number, "typed": ["1"] * len(question(1, number).boxes)}
        yield case("practice/question", str(number), attempt)
        yield case("practice/check", str(number), attempt, refused=True)
    yield case("practice/worksheet", "most variants", {"variants": str(limits.WORKSHEET_VARIANTS)})


def _pastes() -> Iterator[Case]:
    size = limits.PASTED_CHARACTERS
    texts = {
        "bare": rows(size // 128, 64),
        "one column": "1\n" * (size // 2),
        "brackets": "[" + "[1]," * (size // 4 - 1) + "]",
        "fractions": "1/3\t2/3\n" * (size // 8),
        "LaTeX": r"\begin{bmatrix}" + r"1&2\\" * (size // 5 - 8) + r"\end{bmatrix}",
    }
    for name, text in texts.items():
        yield case("typed/rows", name, {"text": text})
    yield case("typed/weight", "8 MB", {"text": "1" * (limits.REQUEST_BYTES - 20)}, refused=True)
    recipe = {"model": model(["rnn"], size // 128), "sentence": SENTENCE}
    settings = ask("customise/settings", recipe)
    paste = {"recipe": recipe, "place": settings["matrices"][0][0], "text": texts["bare"]}
    yield case("customise/paste", "largest matrix", paste)
    words = " ".join(f"w{k}" for k in range(size // 7))
    after = settings["design"] | {"sentences": words, "stop_words": words.upper().replace("W", "x")}
    after |= {"hidden": [(8, "tanh")], "output": "two", "activation": "sigmoid"}
    redesign = {"recipe": recipe, "before": settings["design"], "after": after}
    yield case("customise/design", "most words", redesign)
