"""A model in a few lines of text."""

import textwrap
from collections.abc import Sequence

from webapp.drawing.wording import count
from webapp.engine.layers import Embedding, Layer
from webapp.models.model import Model

MOST_LABELS, WIDTH = 8, 88


def summary(model: Model, notes: Sequence[str]) -> str:
    facts = [count(model.network.parameters, "parameter")]
    if words := len(model.lexicon.vocabulary):
        facts.append(count(words, model.lexicon.noun))
    lines = [f"{model.name or 'Your network'}: {', '.join(facts)}"]
    lines += map(_layer_line, model.network.layers)
    if model.labels:
        more = ", …" if len(model.labels) > MOST_LABELS else ""
        lines.append(f"Labels: {', '.join(model.labels[:MOST_LABELS])}{more}")
    lines += (textwrap.fill(note, WIDTH, subsequent_indent="  ") for note in notes)
    return "\n".join(lines)


def _layer_line(layer: Layer) -> str:
    details = [f"{layer.width} → {layer.units}"]
    if not isinstance(layer, Embedding):
        details.append(layer.activation)
    if layer.backward:
        details.append("backward")
    return f"  {layer.kind:<10} {', '.join(details)}"
