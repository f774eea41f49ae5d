"""The time of the API over loopback, and of the command line."""

import subprocess
from collections.abc import Iterator
from functools import partial
from itertools import cycle

from benchmarks.harness import SHORT, UNROLLED, WORDS_25, WORDS_300, Bench, Figure, median_ms


def measure(bench: Bench) -> Iterator[Figure]:
    """The storyboard request is the one that Enter sends."""
    for model, text in [("lecture", SHORT), ("reviews-rnn", WORDS_25), ("reviews-rnn", WORDS_300)]:
        name = f"{model}, {len(text.split())} words"
        post = partial(bench.post, model=model, sentence=text)
        command = [str(UNROLLED), "trace", text, "--model", model]
        trace = partial(subprocess.run, command, check=True, capture_output=True)
        yield Figure(f"{name}: /api/trace", median_ms(partial(post, "trace"), 20), "ms")
        draw = partial(_enter, bench, model, cycle([text, f"{text}."]))
        yield Figure(f"{name}: /api/storyboard", median_ms(draw, 20), "ms")
        yield Figure(f"{name}: unrolled trace", median_ms(trace, 3), "ms")


def _enter(bench: Bench, model: str, sentences: Iterator[str]) -> None:
    """The sentences take turns, because a worker keeps the last long one."""
    bench.post("storyboard", model=model, sentence=next(sentences), beats=[0, 1])
