"""The page in a cell of JupyterLab: how soon it is live, and how soon it answers."""

from collections.abc import Iterator
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from time import perf_counter

import msgspec

from benchmarks.harness import LAPTOP, Bench, Figure
from benchmarks.heavy.models import imported
from scripts.lab import cell, live, run_cell, running

REPEATS = 8
# The model, and two words that it knows.
CASES = [("lecture", "food", "good"), ("large.json", "w5", "w6")]
ENTER = """(sentence) => new Promise((done) => {
  const [stage, box, form] = ["stage", "sentence", "ask"].map((id) => document.getElementById(id));
  const start = performance.now();
  new MutationObserver(() => stage.dataset.sentence === sentence && done(performance.now() - start))
    .observe(stage, { attributes: true });
  box.value = sentence;
  form.requestSubmit();
})"""


def measure(bench: Bench) -> Iterator[Figure]:
    """The first cell also imports the package. The large model is the size of the IMDB homework."""
    with (
        TemporaryDirectory() as folder,
        running(Path(folder)) as lab,
        bench.browser.new_page(viewport=LAPTOP) as page,
    ):
        large = msgspec.json.encode(imported("rnn", 10_000, 128, 500))
        Path(folder, "large.json").write_bytes(large)
        sources = [f"import unrolled\nunrolled.show({name!r}, {word!r})" for name, word, _ in CASES]
        lab.write("timed.ipynb", *sources)
        lab.open(page, "timed.ipynb")
        for number, (name, one, other) in enumerate(CASES):
            run_cell(page, number)
            start = perf_counter()
            frame = live(cell(page, number))
            yield Figure(f"{name}: live", 1000 * (perf_counter() - start), "ms")
            times = []
            for k in range(REPEATS):
                times.append(frame.evaluate(ENTER, " ".join([one] * k + [other] * (REPEATS - k))))
                page.wait_for_timeout(200)
            yield Figure(f"{name}: Enter, {REPEATS} words", median(times), "ms", at_most=200)
