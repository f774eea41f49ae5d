"""A run on the Train page, with the most rows, classes, words and units."""

from collections.abc import Iterator

from benchmarks.harness import WORDS_300
from benchmarks.heavy.case import Case, Json, ask, case
from benchmarks.heavy.models import LABELS, model
from webapp import limits
from webapp.training.rows import SAMPLE
from webapp.training.survey import KINDS
from webapp.training.trainer import MOST_TASKS

# About as many as a request can list with their counts.
_DIFFERENT_WORDS = 600_000
_TRAINING = limits.TRAINING_ROWS * 4 // 5


def cases() -> Iterator[Case]:
    """Its words counted and looked up, its start, a turn, and its end."""
    texts = ["好吃" * 150] * (limits.CHARACTERS_AT_ONCE // 300)
    vocabulary = [f"é{k}" for k in range(limits.LEARNED_WEIGHTS)]
    yield case("train/count", "Chinese", {"texts": texts})
    asked = {"texts": texts, "vocabulary": vocabulary, "split_unspaced": True}
    yield case("train/encode", "Chinese", asked)
    english = dict.fromkeys(WORDS_300.lower().split(), _TRAINING * 12)
    counts = english | {f"w{k}": 2 for k in range(_DIFFERENT_WORDS)}
    for kind in KINDS:
        yield from _run(f"{kind}, most classes", {"cell": kind}, counts, LABELS)
    yield from _run("lstm, sentiment", {"cell": "lstm"}, counts, ["negative", "positive"])
    own = model(["lstm"], 12)
    own["layers"] = own["layers"][:5] + own["layers"][-1:]
    few = dict.fromkeys(own["vocabulary"], _TRAINING * 25)
    yield from _run("largest own lstm", {"network": {"model": own}}, few, LABELS)
    answers = [[k % limits.CLASSES, 0] for k in range(limits.TRAINING_ROWS)]
    checked = {"classes": LABELS, "answers": answers, "held_out": True}
    yield case("train/result", "most rows", checked)


def _run(name: str, choices: Json, counts: dict[str, int], classes: list[str]) -> Iterator[Case]:
    survey = {
        "classes": classes,
        "training": _TRAINING,
        "held_out": limits.TRAINING_ROWS - _TRAINING,
        "counts": counts,
        "sample": [[WORDS_300, k % len(classes)] for k in range(SAMPLE)],
    }
    setup = {"choices": choices, "survey": survey}
    yield case("train/start", name, setup)
    run = ask("train/start", setup)
    words = [k % len(run["vocabulary"]) for k in range(limits.WORDS)]
    turn = {key: run[key] for key in ("plan", "shown", "classes")}
    # The first two tasks only measure.
    turn |= {"progress": run["progress"] | {"task": 2}, "viewport": {}, "examples": {}, "steps": 0}
    wanted = ask("train/advance", turn)["piece"]["wanted"]
    examples = {row: [words, 0] for row in wanted}
    yield case("train/advance", name, turn | {"examples": examples, "steps": MOST_TASKS})
    yield case("train/finish", name, {"run": run, "name": name})
