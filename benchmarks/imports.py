"""A student's own large model: opening it, and then each answer, beside sending it whole."""

from collections.abc import Iterator
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from time import perf_counter

import msgspec

from benchmarks.harness import LAPTOP, Bench, Figure, median_ms, serving
from benchmarks.heavy.models import imported
from benchmarks.response import TIMED

REPEATS = 7
MODELS = {
    "10,000 words, RNN of 128, padded to 500": ("rnn", 10_000, 128, 500),
    "17,000 words, LSTM of 256, padded to 500": ("lstm", 17_000, 256, 500),
}


def _sentence(words: int, variant: int) -> str:
    return " ".join(f"w{7 * k + variant + 4}" for k in range(words))


def measure(bench: Bench) -> Iterator[Figure]:
    """The page talks to four workers, of which only one is sent the model."""
    for name, sizes in MODELS.items():
        file = imported(*sizes)
        with (
            serving("--workers", "4") as (url, _),
            bench.browser.new_page(viewport=LAPTOP) as page,
            TemporaryDirectory() as folder,
        ):
            path = Path(folder, "model.json")
            path.write_bytes(msgspec.json.encode(file))
            page.goto(f"{url}/#beat=0")
            page.wait_for_selector("#stage[data-beat]")
            start = perf_counter()
            page.set_input_files("#open-file", path)
            page.wait_for_selector("#open-notes p")
            yield Figure(f"{name}: open", 1000 * (perf_counter() - start), "ms")
            page.click("#close-drawer")
            for words in (10, 300):
                typed = [_sentence(words, k) for k in range(REPEATS)]
                time = median(float(page.evaluate(TIMED, ["Enter", each])) for each in typed)
                yield Figure(f"  Enter, {words} words", time, "ms", at_most=200)
        key = msgspec.json.decode(bench.post("hold", **file))
        named, whole = (_trace_ms(bench, model) for model in (key, file))
        yield Figure("  /api/trace, 10 words, named", named, "ms")
        yield Figure("  the same, sent whole", whole / named, "×")


def _trace_ms(bench: Bench, model: object) -> float:
    return median_ms(lambda: bench.post("trace", model=model, sentence=_sentence(10, 0)), REPEATS)
