"""The public trace: what `POST /api/trace` and `unrolled trace` take and give."""

import msgspec
import numpy as np
from msgspec import UNSET, UnsetType

from webapp.engine.layers import Embedding, Layer
from webapp.engine.values import Gradient
from webapp.models.catalogue import AUTO, choose
from webapp.models.format import ModelFile, Numbers
from webapp.runs.checked import FirstState, Rows, run_model
from webapp.runs.predictions import predictions


class TraceRequest(msgspec.Struct):
    """A sentence or rows of numbers, and the model to run them through."""

    sentence: str | None = None
    inputs: Rows | None = None
    model: str | ModelFile = AUTO
    initial_state: FirstState | None = None
    target: int | list[int] | None = None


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
    loss: float | UnsetType = UNSET
    gradients: list[dict[str, Numbers | UsedRows]] | UnsetType = UNSET


def trace(request: TraceRequest) -> Trace:
    """Run the request, or raise a `Refusal`."""
    model, name, _ = choose(request.model, request.sentence)
    run = run_model(model, request.sentence, request.inputs, request.initial_state)
    labels = [None if run.knows_nothing else each.label for each in predictions(run)]
    reply = Trace(
        model=name or None,
        tokens=[Word(token.word, token.status) for token in run.tokens],
        states=[state.data[0].tolist() for state in run.states],
        outputs=run.outputs.tolist(),
        label=labels[0],
        row_labels=labels,
        parameters=model.network.parameters,
    )
    if request.target is not None:
        loss = run.checked_loss(request.target)
        reply.loss = loss.data.item()
        reply.gradients = [
            {key: _written(layer, key, gradient) for key, gradient in gradients.items()}
            for layer, gradients in zip(model.network.layers, run.gradients(loss), strict=True)
        ]
    return reply


def _written(layer: Layer, key: str, gradient: Gradient) -> Numbers | UsedRows:
    if not isinstance(layer, Embedding):
        numbers: Numbers = gradient.dense(layer.arrays[key].shape).tolist()
        return numbers
    if gradient.rows is None:
        used = np.flatnonzero(gradient.values.any(axis=1))
        gradient = Gradient(gradient.values[used], used)
    return UsedRows(np.asarray(gradient.rows).tolist(), gradient.values.tolist())
