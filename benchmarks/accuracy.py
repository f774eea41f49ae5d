"""Default training against TF-IDF with logistic regression, on the same held-out rows."""

import ast
import random
import sysconfig
import time
from collections.abc import Iterator
from importlib import import_module
from pathlib import Path
from statistics import mean

from benchmarks.harness import Bench, Figure
from webapp.datasets.examples import Examples
from webapp.datasets.labelled import read_labelled
from webapp.training.in_process import Training
from webapp.training.rows import Split
from webapp.training.survey import Choices

ROWS = 2_000
SEEDS = 3
# The baseline gets the best of these strengths of regularisation, judged on the held-out rows.
STRENGTHS = (1, 10)
# The lead over the baseline that each cell should have on average, in points.
TARGETS = {"rnn": -3.0, "gru": 0.0}
PACKAGES = ("asyncio", "email", "logging", "tkinter", "unittest")


def measure(bench: Bench) -> Iterator[Figure]:
    """On the files given with `--file`, and on one that every Python brings."""
    sets = {path.name: read_labelled(path.read_bytes()).examples for path in bench.files}
    sets["Python's docstrings"] = _docstrings()
    leads: dict[str, list[float]] = {cell: [] for cell in TARGETS}
    for name, data in sets.items():
        baseline = _baseline(data, Training(data, Choices()).split)
        yield Figure(f"{name}: TF-IDF and logistic regression", baseline, "%")
        for cell in TARGETS:
            start = time.perf_counter()
            accuracy = mean(_accuracy(data, cell, seed) for seed in range(SEEDS))
            seconds = (time.perf_counter() - start) / SEEDS
            leads[cell].append(accuracy - baseline)
            yield Figure(f"{name}: {cell}", accuracy, "%", at_least=round(baseline - 5, 1))
            yield Figure(f"{name}: {cell}, one run", seconds, "s", at_most=15)
    for cell, target in TARGETS.items():
        yield Figure(f"{cell}: mean lead, in points", mean(leads[cell]), "", at_least=target)


def _accuracy(data: Examples, cell: str, seed: int) -> float:
    training = Training(data, Choices(cell=cell, seed=seed))
    for _ in training.pieces():
        pass
    result = training.result()
    return 100 * result.right / result.rows


def _baseline(data: Examples, split: Split) -> float:
    vectoriser = import_module("sklearn.feature_extraction.text").TfidfVectorizer()
    regression = import_module("sklearn.linear_model").LogisticRegression
    training = vectoriser.fit_transform([data.texts[row] for row in split.training])
    held_out = vectoriser.transform([data.texts[row] for row in split.held_out])
    scores = []
    for strength in STRENGTHS:
        model = regression(C=strength, max_iter=1000)
        model.fit(training, [data.targets[row] for row in split.training])
        scores.append(model.score(held_out, [data.targets[row] for row in split.held_out]))
    return 100 * float(max(scores))


def _docstrings() -> Examples:
    """Paragraphs from the standard library's docstrings, each labelled with its package."""
    rows: dict[str, int] = {}
    for target, package in enumerate(PACKAGES):
        paths = sorted(Path(sysconfig.get_path("stdlib"), package).rglob("*.py"))
        for path in (path for path in paths if "test" not in path.parent.parts[-2:]):
            for node in ast.walk(ast.parse(path.read_bytes())):
                if isinstance(node, ast.FunctionDef | ast.ClassDef):
                    paragraphs = map(str.split, (ast.get_docstring(node) or "").split("\n\n"))
                    rows |= {" ".join(words[:40]): target for words in paragraphs if len(words) > 4}
    texts = random.Random(0).sample(list(rows), min(ROWS, len(rows)))
    return Examples(texts, [rows[text] for text in texts], list(PACKAGES))
