"""A training step against the same step in PyTorch, and how training grows with the rows."""

import statistics
import time
import tracemalloc
from collections.abc import Callable, Iterator
from functools import partial
from itertools import product
from typing import Any, NamedTuple

import numpy as np

from benchmarks.harness import Bench, Figure, median_ms
from webapp.datasets import SETS
from webapp.datasets.labelled import read_labelled
from webapp.engine.cells import CELLS
from webapp.engine.layers import Dense, Embedding, Layer
from webapp.engine.network import Network
from webapp.engine.training import Adam, train_step
from webapp.training.in_process import Training
from webapp.training.survey import Choices

Batch = tuple[list[list[int]], list[int]]
Step = Callable[[Batch], float]
# How many times as fast as PyTorch a step should be, by cell and units. Others are only reported.
TARGETS = {("rnn", 3): 2.0, ("rnn", 16): 1.0, ("gru", 3): 1.0, ("gru", 16): 1.0}
UNITS = (3, 16)
BATCHES = 20
ROUNDS = 9
RATE = 0.01


class Load(NamedTuple):
    """Sentences of `shortest` to `longest` words, one-hot unless `embedding` has a width."""

    batch: int
    shortest: int
    longest: int
    vocabulary: int
    embedding: int = 0

    def __str__(self) -> str:
        words = "-".join(map(str, sorted({self.shortest, self.longest})))
        encoding = "embedded" if self.embedding else "one-hot"
        return f"{self.batch} × {words} words of {self.vocabulary}, {encoding}"


LOADS = (
    Load(1, 3, 3, 5),
    Load(16, 2, 8, 5),
    Load(32, 3, 25, 2000, 16),
    Load(32, 12, 12, 2000, 16),
    Load(128, 3, 40, 2000, 16),
)


def measure(_: Bench | None = None) -> Iterator[Figure]:
    """PyTorch's time over ours. The two take turns, so that a busy machine slows both."""
    from threadpoolctl import threadpool_limits  # noqa: PLC0415 - only `make bench` installs it

    with threadpool_limits(1):
        for kind, units, load in product(CELLS, UNITS, LOADS):
            ratio, target = _ratio(kind, units, load), TARGETS.get((kind, units))
            yield Figure(f"{kind}, {units} units, {load}", ratio, "×", at_least=target)
        yield from _growth()


def _growth() -> Iterator[Figure]:
    """Ten times the rows, from the file's bytes to the model, should cost ten times at most."""
    header, *lines = SETS["reviews"].path.read_text("utf-8").splitlines()
    subjects = SETS["three-classes"].path.read_text("utf-8").replace('"', "").split()
    words = sorted(filter(str.isalpha, set(subjects)))
    times, peaks = [], []
    for rows in (1_000, 10_000):
        # Another first word for each repeat, so that no two rows are alike.
        firsts = (words[k // len(lines)] for k in range(rows))
        cells = (lines[k % len(lines)].replace('"', "").rpartition(",") for k in range(rows))
        body = (
            f"{word} {text}\t{label}" for word, (text, _, label) in zip(firsts, cells, strict=True)
        )
        train = partial(_train, "\n".join([header.replace(",", "\t"), *body]).encode())
        times.append(median_ms(train, 3))
        tracemalloc.start()
        train()
        peaks.append(tracemalloc.get_traced_memory()[1] / 1e6)
        tracemalloc.stop()
        yield Figure(f"{rows:,} rows, 5 epochs", times[-1], "ms")
        yield Figure(f"{rows:,} rows, peak allocation", peaks[-1], "MB")
    yield Figure("time, 10,000 rows over 1,000", times[1] / times[0], "×", at_most=11)
    yield Figure("memory, 10,000 rows over 1,000", peaks[1] / peaks[0], "×", at_most=11)


def _train(data: bytes) -> None:
    training = Training(read_labelled(data).examples, Choices(epochs=5))
    for _ in training.pieces():
        pass
    training.model("benchmark")


def _ratio(kind: str, units: int, load: Load) -> float:
    rng = np.random.default_rng(0)
    batches = []
    for _ in range(BATCHES):
        lengths = rng.integers(load.shortest, load.longest + 1, load.batch)
        sentences = [(rng.zipf(1.2, n) % load.vocabulary).tolist() for n in lengths]
        batches.append((sentences, rng.integers(0, 2, load.batch).tolist()))
    ours, theirs = _ours(kind, units, load), _pytorch(kind, units, load)

    def seconds(step: Step) -> float:
        start = time.thread_time()
        for batch in batches:
            step(batch)
        return time.thread_time() - start

    return statistics.median([seconds(theirs) / seconds(ours) for _ in range(ROUNDS + 1)][1:])


def _ours(kind: str, units: int, load: Load) -> Step:
    rng = np.random.default_rng(0)
    layers: list[Layer] = [
        CELLS[kind].random(load.embedding or load.vocabulary, units, "tanh", rng),
        Dense.random(units, 1, "sigmoid", rng),
    ]
    if load.embedding:
        layers.insert(0, Embedding.random(load.vocabulary, load.embedding, "linear", rng))
    network, optimiser = Network(layers), Adam(RATE)
    return lambda batch: train_step(network, optimiser, *batch)


def _pytorch(kind: str, units: int, load: Load) -> Step:
    """PyTorch at its quickest here: float32, fused Adam, and padding rather than packing."""
    import torch  # noqa: PLC0415 - only `make bench` installs it

    torch.set_num_threads(1)
    cell = getattr(torch.nn, kind.upper())(load.embedding or load.vocabulary, units)
    dense = torch.nn.Linear(units, 1)
    encode: Any = torch.nn.Embedding.from_pretrained(torch.eye(load.vocabulary))
    if load.embedding:
        encode = torch.nn.Embedding(load.vocabulary, load.embedding)
    weights = [w for part in (encode, cell, dense) for w in part.parameters() if w.requires_grad]
    optimiser = torch.optim.Adam(weights, RATE, fused=True)

    def step(batch: Batch) -> float:
        sentences, targets = batch
        lengths = np.array([len(sentence) for sentence in sentences])
        ids = np.zeros((lengths.max(), len(sentences)), np.int64)
        for k, sentence in enumerate(sentences):
            ids[: len(sentence), k] = sentence
        states, _ = cell(encode(torch.from_numpy(ids)))
        scores = dense(states[torch.from_numpy(lengths - 1), torch.arange(len(sentences))])
        loss = torch.nn.functional.binary_cross_entropy_with_logits(
            scores[:, 0], torch.tensor(targets, dtype=torch.float32)
        )
        optimiser.zero_grad()
        loss.backward()
        optimiser.step()
        return float(loss.item())

    return step
