"""From a module to its network: find how it is called, and trace that call."""

from functools import partial
from typing import Any

import torch

from webapp import limits
from webapp.errors import Refusal
from webapp.importers.found import Found
from webapp.importers.torch_call import call
from webapp.importers.torch_copy import OnCpu, copy_of, quietly
from webapp.importers.torch_inputs import Convention, conventions, thresholds
from webapp.importers.torch_tracer import Tracer
from webapp.importers.tracing.chain import Chain
from webapp.importers.tracing.graph import Graph
from webapp.importers.tracing.nodes import Tensor, Traced
from webapp.importers.tracing.probing import FIRST_LENGTH, Misfit, Program, confirmed, first_run
from webapp.importers.wording import check_weights

BY_STEP = "`forward` takes one step, so it is run on each in turn, and its last output is shown."


def read(original: Any) -> Found:
    """The network that the module's `forward` computes."""
    with quietly():
        module = copy_of(original)
        count = sum(each.numel() for each in module.parameters())
        # PyTorch's second biases, which we do not keep, are not held against it here.
        if count > 2 * limits.WEIGHTS:
            check_weights(count)
        convention, chain, graph = _first_that_fits(module)
        try:
            reading = confirmed(_program(module, convention), chain, graph, "PyTorch")
        except Misfit as misfit:
            raise _cannot_run(misfit) from misfit
    found = reading.found
    found.call = partial(call, module, convention, reading)
    if convention.by_step:
        found.notes.append(BY_STEP)
    if count != found.network.parameters:
        found.notes.append(_count_note(module, count, found))
    return found


def _first_that_fits(module: Any) -> tuple[Convention, Chain, Graph]:
    refusals: list[Refusal] = []
    # Those of inputs on which PyTorch would have failed later.
    doubtful: list[Refusal] = []
    misfits: list[Misfit] = []
    takes_sequences = any(isinstance(part, torch.nn.RNNBase) for part in module.modules())
    with OnCpu():
        guesses = list(conventions(module))
    for convention in guesses:
        # What is wrong with a whole sentence does not show in a part of one.
        if refusals and convention.by_step and takes_sequences:
            continue
        if (length := convention.layout.length) and _runs(module, convention, length - 1):
            continue
        try:
            return convention, *first_run(_program(module, convention))
        except Misfit as misfit:
            misfits.append(misfit)
        except Refusal as refusal:
            (refusals if _runs(module, convention) else doubtful).append(refusal)
    raise next(iter(refusals + doubtful), None) or _cannot_run(misfits[0])


def _runs(module: Any, convention: Convention, steps: int | None = None) -> bool:
    """Whether PyTorch itself takes such an input. If not, a refusal may be of our own making."""
    layout = convention.layout
    steps = steps or layout.length or FIRST_LENGTH
    try:
        with OnCpu():
            convention.output(
                copy_of(module), _zeros(module, convention, layout.shape(steps)), steps
            )
    except Exception:  # noqa: BLE001
        return False
    return True


def _zeros(module: Any, convention: Convention, shape: tuple[int, ...]) -> Any:
    return torch.zeros(shape, dtype=convention.input_type(module))


def _program(module: Any, convention: Convention) -> Program:
    def run(graph: Graph, traced: Traced, words: int) -> Tensor:
        tracer, twin, x = Tracer(graph), copy_of(module), _zeros(module, convention, traced.shape)
        tracer.mark(x, traced)
        try:
            with tracer:
                output = convention.output(twin, x, words)
        except Exception as error:
            raise tracer.refusal or Misfit(f"{type(error).__name__}: {error}") from error
        if tracer.refusal:
            raise tracer.refusal
        return tracer.seen(output)

    is_told_length = not {"lengths", "mask"}.isdisjoint(convention.roles.values())
    return Program(convention.layout, run, is_told_length, thresholds(module))


def _cannot_run(misfit: Misfit) -> Refusal:
    return Refusal(
        f"This model could not be run on one input ({str(misfit)[:300]}). Its `forward` must take "
        "a batch of one sentence of any length, as a tensor of indices or of numbers."
    )


def _count_note(module: Any, count: int, found: Found) -> str:
    layers = torch.nn.RNNBase | torch.nn.RNNCellBase
    cells = [part for part in module.modules() if isinstance(part, layers)]
    reasons = ["Two biases that are always added together are shown as their sum"]
    if any(not part.bias for part in cells):
        reasons.append("a missing bias as zeros")
    return (
        f"PyTorch counts {count:,} parameters, and Unrolled {found.network.parameters:,}. "
        f"{', '.join(reasons)}, and only weights that reach the output are kept."
    )
