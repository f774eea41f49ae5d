"""The page on gradient flow: what it asks for, and the picture and words that it gets."""

import msgspec
import numpy as np

from webapp.drawing.picture import Picture
from webapp.drawing.wording import count, factor, percent, quote
from webapp.engine.activations import sigmoid
from webapp.explain.recipe import Viewport
from webapp.memory.flow import OTHER_SEEDS, Flow
from webapp.memory.flow_picture import draw_flows
from webapp.memory.task import CELLS, Task

KEEPING_GATES = {"gru": "update", "lstm": "forget"}


class FlowRequest(Task):
    """While a slider is `dragged`, the other seeds are left out."""

    viewport: Viewport = Viewport()
    dragged: bool = False


class FlowTold(msgspec.Struct):
    """What becomes of one cell's gradient, and why."""

    headline: str
    reason: str


class FlowReply(msgspec.Struct):
    """`cells` are the RNN, the GRU and the LSTM."""

    sentence: str
    picture: Picture
    cells: list[FlowTold]
    caption: str


def flow(request: FlowRequest) -> FlowReply:
    """Send a gradient back through the three untrained networks."""
    sentence, size = request.sentence, request.viewport
    others = 0 if request.dragged else OTHER_SEEDS
    flows = [Flow.of(start, sentence, others) for start in request.starts]
    picture = draw_flows(flows, sentence.split(), size.width, size.height)
    return FlowReply(sentence, picture, [_told(each) for each in flows], _caption(request))


def _caption(task: Task) -> str:
    if not task.gap:
        return "With no gap, the gradient has no way to go. Lengthen it."
    return (
        f"Nothing is trained yet. To learn that {quote(task.opinions[0])} matters, "
        f"a network needs the gradient to get back across {count(task.gap, 'word')}."
    )


def _told(flow: Flow) -> FlowTold:
    kind, setting, _ = flow.start
    headline = f"The {CELLS[kind]}’s gradient {flow.fate.value}: {factor(flow.arriving)}."
    gap = len(flow.shares) - 1
    if not gap:
        return FlowTold(headline, "")
    each = f"on average ×{flow.arriving ** (1 / gap):.2f} a step"
    cause = f"It passes the loop weights and tanh’s slope, {each}."
    if kind in KEEPING_GATES:
        opening = percent(float(sigmoid(np.array(setting))))
        cause = f"The {KEEPING_GATES[kind]} gate starts about {opening} open: {each}."
    return FlowTold(headline, f"{cause} {_other_seeds(flow)}".strip())


def _other_seeds(flow: Flow) -> str:
    arriving = [float(shares[0]) for shares in flow.others]
    if not arriving:
        return ""
    return f"Other seeds (faint): {factor(min(arriving))} to {factor(max(arriving))}."
