"""Where the parameter count comes from, and why PyTorch's differs."""

from typing import Any

from webapp.drawing.typeset import mathml
from webapp.drawing.wording import capitalised, count
from webapp.engine.layers import Cell
from webapp.engine.values import Role
from webapp.explain.cells import VIEWS
from webapp.explain.story import Story
from webapp.models.address import address

ROLES = {Role.INPUT_WEIGHTS: "weights", Role.LOOP_WEIGHTS: "feedback", Role.BIAS: "bias"}


def context(story: Story) -> dict[str, Any]:
    """A row for each matrix and bias, their sum, and PyTorch's."""
    style, network = story.notation.style, story.run.model.network
    rows = []
    weights: list[str] = []
    biases: list[str] = []
    for blocks in story.run.weights:
        for weight in blocks.values():
            is_bias = weight.role is Role.BIAS
            shape = weight.data.shape[:: -1 if style.turns_matrices else 1]
            written = f"{weight.data.size:,}" if is_bias else "{:,}×{:,}".format(*shape)
            (biases if is_bias else weights).append(written)
            rows.append(
                {
                    "symbol": mathml(story.notation.symbol(weight)),
                    "address": address(weight, 0, 0),
                    "role": f"{_owner(story, weight.layer)} {ROLES[weight.role]}",
                    "shape": written,
                    "size": f"{weight.data.size:,}",
                }
            )
    parts = [f"{' + '.join(weights)} weights"]
    if biases:
        parts.append(f"{' + '.join(biases)} {'bias' if biases == ['1'] else 'biases'}")
    extras = [_torch_extra(each.cell) for each in story.run.passes]
    difference = " ".join(dict.fromkeys(words for extra, words in extras if extra))
    noun = story.noun
    return {
        "rows": rows,
        "sum": " and ".join(parts),
        "total": f"{network.parameters:,}",
        "torch": f"{network.parameters + sum(extra for extra, _ in extras):,}",
        "difference": difference,
        "length": count(len(story.words) or story.run.steps or len(story.run.order), noun),
        "noun": noun,
        "recurrent": story.run.recurrent,
    }


def _owner(story: Story, layer: int) -> str:
    """Where the stage numbers the recurrent layers, the others go by their jobs."""
    run = story.run
    if len(run.passes) < 2:
        return f"Layer {layer}"
    if run.pass_of(layer):
        return capitalised(story.layer_title(layer).removeprefix("the "))
    return "Output" if layer == len(run.layers) else "Dense" if layer in run.head else "Embedding"


def _torch_extra(cell: Cell) -> tuple[int, str]:
    code = VIEWS[cell.kind].code
    ours = sum(array.size for array in cell.arrays.values())
    return code.torch_count(cell) - ours, code.torch_difference
