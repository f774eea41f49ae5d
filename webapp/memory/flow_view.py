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

CAUSES = {
    "rnn": "It passes the loop weights and tanh’s slope: on average {each} a step.",
    "gru": "Its bias alone opens the update gate by {open_by}: on average {each} a step.",
    "lstm": "It goes along c, past a forget gate that its bias opens by {open_by}, and through h, "
    "where it can dip or grow.",
}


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
        f"Before any training: how much of the gradient gets back across {count(task.gap, 'word')} "
        f"to {quote(task.opinions[0])}? Learning starts from that."
    )


def _told(flow: Flow) -> FlowTold:
    kind, setting, _ = flow.start
    headline = f"The {CELLS[kind]}’s gradient {flow.fate.value}: {factor(flow.arriving)}."
    gap = len(flow.shares) - 1
    if not gap:
        return FlowTold(headline, "")
    open_by = percent(float(sigmoid(np.array(setting))))
    cause = CAUSES[kind].format(open_by=open_by, each=f"×{flow.arriving ** (1 / gap):.2f}")
    return FlowTold(headline, f"{cause} {_other_seeds(flow)}".strip())


def _other_seeds(flow: Flow) -> str:
    arriving = [float(shares[0]) for shares in flow.others]
    if not arriving:
        return ""
    return f"Other seeds (faint): {factor(min(arriving))} to {factor(max(arriving))}."
