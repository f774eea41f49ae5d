"""The public trace: what `POST /api/trace` and `unrolled trace` take and give."""

import msgspec
import numpy as np
from msgspec import UNSET, UnsetType

from webapp.engine.activations import log_softmax
from webapp.engine.layers import Embedding, Layer
from webapp.engine.values import Array, Gradient
from webapp.errors import Refusal
from webapp.models.catalogue import AUTO, choose
from webapp.models.format import ModelFile, Numbers
from webapp.models.model import Model
from webapp.runs.checked import CheckedRun, FirstState, Rows, Text, run_model, run_writer
from webapp.runs.predictions import predictions
from webapp.runs.writing import Write
from webapp.text.words import Token


class TraceRequest(msgspec.Struct):
    """A sentence or rows of numbers, and the model to run them through."""

    sentence: str | None = None
    inputs: Rows | None = None
    words: list[str] | None = None
    model: str | ModelFile = AUTO
    initial_state: FirstState | None = None
    target: int | list[int] | None = None
    write: Write | None = None


class Word(msgspec.Struct):
    """A word of the sentence, and whether it is known, unknown or a stop word."""

    word: str
    status: str


class UsedRows(msgspec.Struct):
    """An embedding's gradient: only the rows that the sentence used."""

    rows: list[int]
    values: Rows


class Trace(msgspec.Struct):
    """Every result, unrounded."""

    model: str | None
    tokens: list[Word]
    states: Rows
    outputs: Rows
    label: str | None
    row_labels: list[str | None]
    parameters: int
    probabilities: Rows | UnsetType = UNSET
    padding: int | UnsetType = UNSET
    written: list[str] | UnsetType = UNSET
    loss: float | UnsetType = UNSET
    gradients: list[dict[str, Numbers | UsedRows]] | UnsetType = UNSET


def trace(request: TraceRequest) -> Trace:
    """Run the request, or raise a `Refusal`."""
    text = request.sentence if request.words is None else request.words
    model, name, _ = choose(request.model, text)
    run = _run(request, model, text)
    tokens, labels = run.tokens, _labels(run)
    reply = Trace(
        model=name or None,
        tokens=[],
        states=_states(run).tolist(),
        outputs=returned(run).tolist(),
        label=labels[0],
        row_labels=labels,
        parameters=model.network.parameters,
    )
    if model.returns != "outputs" and run.classes:
        reply.probabilities = run.outputs.tolist()
    if run.stretch:
        reply.padding = run.stretch.count
    if model.writes and tokens:
        tokens, written = run.tokens[1 : run.typed + 1], run.tokens[run.typed + 1 :]
        if request.write:
            reply.written = [token.word for token in written]
        if request.target is None:
            reply.loss = _loss_of(run, tokens)
    reply.tokens = [Word(token.word, token.status) for token in tokens]
    if request.target is not None:
        loss = run.checked_loss(request.target)
        reply.loss = loss.data.item()
        reply.gradients = [
            {key: _written(layer, key, gradient) for key, gradient in gradients.items()}
            for layer, gradients in zip(model.network.layers, run.gradients(loss), strict=True)
        ]
    return reply


def _run(request: TraceRequest, model: Model, text: Text | None) -> CheckedRun:
    if request.sentence is not None and request.words is not None:
        raise Refusal("The request has both a sentence and words. Give only one of them.")
    if request.write is None:
        return run_model(model, text, request.inputs, request.initial_state)
    if request.inputs is not None:
        raise Refusal("Writing goes on from a sentence or words. Leave the inputs out.")
    return run_writer(model, text, request.write, first_state=request.initial_state)


def returned(run: CheckedRun) -> Array:
    """The outputs as the model's own framework gives them."""
    if run.model.returns == "outputs" or not run.classes or not run.head:
        return run.outputs
    scores: Array = np.concatenate([answer.inputs[0].data for answer in run.answers])
    if run.model.returns == "logits":
        return scores
    if run.output.op.name == "sigmoid":
        return -np.logaddexp(0.0, -scores)
    return log_softmax(scores)


def _labels(run: CheckedRun) -> list[str | None]:
    if run.every_step and run.classes:
        return [each.favoured_label for each in predictions(run)]
    return [None if run.knows_nothing else each.label for each in predictions(run)]


def _states(run: CheckedRun) -> Array:
    """Of the last recurrent layer, with a backward half after the forward one."""
    if not run.recurrent:
        return np.zeros((0, 0))
    top = run.passes[-2:] if run.passes[-1].cell.backward else run.passes[-1:]
    steps = run.steps_of(0)
    return np.hstack([np.concatenate([run.signal(p.layer, t).data for t in steps]) for p in top])


def _loss_of(run: CheckedRun, given: list[Token]) -> float:
    """Of the given text and its end mark, whatever was written after it."""
    targets = [*(token.index for token in given), run.model.lexicon.end]
    return float(run.checked_loss(targets + [-1] * (run.steps - len(targets))).data.item())


def _written(layer: Layer, key: str, gradient: Gradient) -> Numbers | UsedRows:
    if not isinstance(layer, Embedding):
        numbers: Numbers = gradient.dense(layer.arrays[key].shape).tolist()
        return numbers
    if gradient.rows is None:
        used = np.flatnonzero(gradient.values.any(axis=1))
        gradient = Gradient(gradient.values[used], used)
    return UsedRows(np.asarray(gradient.rows).tolist(), gradient.values.tolist())
