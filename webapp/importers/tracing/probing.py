"""Running a program on inputs of several lengths, and with padding, to be sure of one network."""

from collections.abc import Callable, Collection, Iterator
from contextlib import suppress
from dataclasses import dataclass, field, replace
from math import prod
from typing import Literal, NamedTuple

import numpy as np

from webapp import limits
from webapp.engine.layers import Embedding
from webapp.engine.network import Network
from webapp.errors import Refusal
from webapp.importers.found import Found
from webapp.importers.tracing import causes, refusals
from webapp.importers.tracing.chain import Chain, chain_of
from webapp.importers.tracing.graph import Budget, Graph, TooLarge
from webapp.importers.tracing.nodes import Codes, Tensor, Traced
from webapp.importers.tracing.steps import is_close

FIRST_LENGTH = 7
# An input with no steps has several examples. Were they steps after all, that would show.
SEVERAL = 3
# What the runs at other lengths may use: enough to be thorough, and little enough to be quick.
QUICK_NUMBERS, QUICK_OPERATIONS = 8_000_000, 40_000
UNPADDED = (
    "This model's answer changes with the padding that its batch happens to have. "
    "Its answer for a sentence with no padding is shown."
)


class Misfit(Exception):
    """The program itself fails on an input of this shape."""


class Layout(NamedTuple):
    """An input's shape. `axes` has n for the examples, t for the steps and d for the numbers."""

    axes: str
    width: int = 1
    examples: int = 1
    # How many steps there must be.
    length: int | None = None

    def shape(self, steps: int) -> tuple[int, ...]:
        """That of an input of so many steps."""
        sizes = {"n": self.examples, "t": steps, "d": self.width}
        return tuple(sizes[axis] for axis in self.axes)

    def arranged[A: np.ndarray](self, array: A) -> A:
        """From (examples, steps, numbers)."""
        order = ["ntd".index(axis) for axis in self.axes]
        order += [axis for axis in range(3) if axis not in order]
        return array.transpose(order).reshape(self.shape(array.shape[1]))  # type: ignore[return-value]


@dataclass
class Program:
    """A model, and one guess at how it takes its input."""

    layout: Layout
    # It is given the input, and how many of its steps are not padding.
    run: Callable[[Graph, Traced, int], Tensor]
    # Whether it is told where the padding begins, by lengths or a mask.
    is_told_length: bool = False
    # Numbers in the program that a length might be compared with.
    thresholds: Collection[int] = ()
    takes_any_batch: bool = True
    budget: Budget = field(default_factory=Budget)


class Reading(NamedTuple):
    """What was found, and what a caller of the program needs to know besides."""

    found: Found
    # Whether the network gives what the program does only if that is given no padding.
    needs_unpadded: bool
    # Whether its output is (examples, classes, steps), as PyTorch's losses want it.
    has_steps_last: bool


def first_run(program: Program) -> tuple[Chain, Graph]:
    """The layers, if the guess at the input was right."""
    layout = program.layout
    steps = layout.length or (FIRST_LENGTH if "t" in layout.axes else 1)
    chain = _chain(program, graph := Graph(program.budget), steps, list(range(steps)))
    if chain.network.cell and "t" not in layout.axes:
        raise causes.some_steps()
    return chain, graph


def runs(program: Program, steps: int) -> bool:
    """Whether it gets to its end on so many steps, whatever it makes of them."""
    graph = Graph(program.budget)
    graph.spend(prod(shape := program.layout.shape(steps)))
    try:
        program.run(graph, graph.input(np.zeros(shape, bool)), steps)
    except Misfit:
        return False
    return True


def confirmed(
    program: Program, chain: Chain, graph: Graph, framework: Literal["PyTorch", "ONNX"]
) -> Reading:
    """Refuse unless the program is the same network for every input."""
    found = Found(
        framework=framework,
        network=chain.network,
        scores="log-probabilities" if chain.ends_in_log_softmax else None,
        length=program.layout.length if chain.network.cell else None,
        padding_row=chain.padding_row,
        notes=list(dict.fromkeys(chain.notes)),
    )
    if len(graph.marks) > 1 or (graph.marks and not chain.network.cell):
        raise refusals.cannot("treats some inputs differently, other than to skip one padding")
    if chain.network.every_step and program.layout.axes.startswith("tn"):
        _check_steps_come_first(program)
    if chain.network.cell and not found.length:
        _try_lengths(program, chain, graph)
    masks = chain.network.cell and (graph.marks or program.is_told_length)
    needs_unpadded = bool(masks) and _settle_mask(program, chain, graph, found)
    return Reading(found, needs_unpadded, chain.has_steps_last)


def _check_steps_come_first(program: Program) -> None:
    """With `batch_first` forgotten, `out[:, -1]` looks like every step of a batch of one."""
    if program.takes_any_batch and not program.is_told_length:
        with suppress(Misfit, TooLarge):
            first_run(replace(program, layout=program.layout._replace(examples=2)))


def _settle_mask(program: Program, chain: Chain, graph: Graph, found: Found) -> bool:
    """Say in `found` what the program skips. Gives whether it leaves some padding in."""
    pad = next(iter(graph.marks), _padding_row(chain))
    words = min(program.layout.length or FIRST_LENGTH, FIRST_LENGTH)
    with_gap = [step for step in range(words - 1) if step != 1] if words > 4 else []
    is_skipped_anywhere = not program.is_told_length and _skips(program, chain, pad, with_gap)
    leading = list(range(max(words - 2, min(words, 2))))
    is_skipped = is_skipped_anywhere or _skips(program, chain, pad, leading)
    if not is_skipped and (found.length or not chain.reads_words):
        raise refusals.cannot(
            "skips its padding in some layers but not in others",
            "Mask or pack the input of every recurrent layer, or export it for any length.",
        )
    if not is_skipped:
        found.notes.append(UNPADDED)
    first = chain.network.layers[0]
    is_row = isinstance(first, Embedding) and pad in range(first.width)
    if pad is None or (chain.reads_words and not is_row):
        found.length = None
        found.notes.append("The model leaves padding out, so give no length to pad to.")
        return not is_skipped
    found.mask = float(pad)
    if not is_skipped_anywhere:
        found.mask_by_length = "told" if program.is_told_length else "counted"
    return not is_skipped


def _padding_row(chain: Chain) -> int | None:
    """A file does not say which it is, but PyTorch leaves it all zeros."""
    first = chain.network.layers[0]
    if (
        chain.padding_row is None
        and isinstance(first, Embedding)
        and not first.arrays["W"][0].any()
    ):
        return 0
    return chain.padding_row


def _try_lengths(program: Program, chain: Chain, first: Graph) -> None:
    quick = FIRST_LENGTH * min(QUICK_NUMBERS / first.numbers, QUICK_OPERATIONS / first.operations)
    longest = int(min(max(quick, limits.WORDS + 1), limits.PADDED_STEPS))
    near = {each + more for each in program.thresholds for more in (0, 1)}
    lengths = [2, 4, longest]
    for steps in sorted(near - {*lengths, FIRST_LENGTH}):
        if 2 < steps < longest and sum(lengths) + steps < 1.5 * longest:
            lengths.append(steps)
    if not chain.written_out:  # With one step, nothing would show that it is a cell.
        lengths.append(1)
    misfits = 0
    for steps in lengths:
        differs = refusals.cannot(
            f"treats an input of {steps:,} steps differently from one of {FIRST_LENGTH}",
            "Cut or pad sentences before they go into the model, not inside it.",
        )
        try:
            other = _chain(program, graph := Graph(program.budget), steps, list(range(steps)))
        except Misfit:
            misfits += 1
            continue
        except TooLarge:
            raise
        except Refusal as refusal:
            raise differs from refusal
        if graph.marks != first.marks or not _agree(other, chain, one_step=steps == 1):
            raise differs
    if misfits == len(lengths):
        raise Misfit(f"it works only for {FIRST_LENGTH} steps")


def _skips(program: Program, chain: Chain, pad: float | None, words: list[int]) -> bool:
    """Whether it is the same network on the words alone, when all other steps are padding."""
    if not words:
        return False
    try:
        steps = program.layout.length or FIRST_LENGTH
        padded = _chain(program, Graph(program.budget, pad), steps, words)
    except TooLarge:
        raise
    except Misfit, Refusal:
        return False
    return _agree(padded, chain, one_step=len(words) == 1)


def _agree(a: Chain, b: Chain, *, one_step: bool) -> bool:
    def outline(network: Network) -> list[object]:
        layers = [(each.kind, each.activation, each.backward) for each in network.layers]
        return [layers, one_step or (network.every_step, network.summary)]

    return (
        outline(a.network) == outline(b.network)
        and a.ends_in_log_softmax == b.ends_in_log_softmax
        and all(
            is_close(array, theirs.arrays[key])
            for ours, theirs in zip(a.network.layers, b.network.layers, strict=True)
            for key, array in ours.arrays.items()
        )
    )


def _chain(program: Program, graph: Graph, steps: int, words: list[int]) -> Chain:
    """The layers, from a run in which only these steps are not padding."""
    layout = program.layout
    graph.spend(prod(shape := (layout.examples, steps, layout.width)))
    padded = np.ones(shape, bool)
    padded[:, words] = False
    if layout.width > 1 and len(words) > 1:
        # A row is padding only if all of it is.
        padded[:, words[0], 0] = padded[:, words[1], 1:] = True
    x = graph.input(padded).codes
    output = program.run(graph, Traced(layout.arranged(x)), len(words))
    if not isinstance(output, Traced) or not output.codes.size:
        raise refusals.cannot("gives an output that does not depend on its input")
    refused = []
    for rows, every_step in _as_rows(output.codes, layout, steps, words):
        try:
            # If the examples were not where the layout has them, the last would show it.
            chains = [
                chain_of(graph, list(x[n, words]), list(rows[n]), every_step=every_step)
                for n in {0, layout.examples - 1}
            ]
        except Refusal as refusal:
            refused.append(refusal)
            continue
        if _agree(chains[0], chains[-1], one_step=False):
            chains[0].has_steps_last = every_step and not np.array_equal(
                rows[0, 0], output.codes.flat[: rows.shape[2]]
            )
            return chains[0]
    raise refused[0] if refused else causes.some_steps()


def _as_rows(
    output: Codes, layout: Layout, steps: int, words: list[int]
) -> Iterator[tuple[Codes, bool]]:
    """The ways to see an output as (examples, rows, numbers), the likeliest first."""
    examples = layout.examples
    if output.size % examples:
        return
    one_row = output.reshape(examples, 1, -1)
    has_steps = any(size in (steps, examples * steps) for size in output.shape[:-1])
    if steps == 1 or not has_steps:
        yield one_row, False
    for rows in dict.fromkeys([steps, words[-1] + 1]):
        if steps > 1 and output.size % (examples * rows) == 0:
            yield output.reshape(examples, rows, -1)[:, words], True
            if examples > 1:
                yield output.reshape(rows, examples, -1).swapaxes(0, 1)[:, words], True
            if output.ndim == 3 and output.shape[-1] == rows:
                yield output.reshape(examples, -1, rows).swapaxes(1, 2)[:, words], True
    if steps > 1 and has_steps:
        yield one_row, False
