"""A finished writer's loss in words, beside what counting pairs of tokens would score."""

from itertools import chain
from typing import Annotated

import msgspec
import numpy as np
from msgspec import Meta

from webapp import limits
from webapp.engine.values import Indices
from webapp.errors import Refusal
from webapp.models.model import Lexicon
from webapp.training.checkpoint import DAMAGED
from webapp.training.objectives import Words
from webapp.training.plan import Writing
from webapp.training.trainer import Measurement

# What is taken off each pair's count, and shared among the tokens by how common they are.
DISCOUNT = 0.75
# In nats: a smaller lead says little, and a larger rise in the held-out loss is worth a word.
LEAD, RISE = 0.02, 0.1
FEW_LINES = 200
NOTICEABLY_UNKNOWN = 0.01
Lines = Annotated[list[Words], Meta(min_length=1)]


class Written(msgspec.Struct):
    """A finished run: its lines as token places, and its curves."""

    writing: Writing
    training: Lines
    held_out: Lines
    measurements: list[Measurement]


class WritingResult(msgspec.Struct):
    """Losses are in nats a token, on all the held-out lines."""

    loss: float
    # That of counting pairs, and what the chart calls it.
    pairs: float
    baseline: str
    headline: str
    comparison: str
    # Whether it beats counting pairs.
    learned: bool


def judge_on_page(written: Written) -> WritingResult:
    lines = len(written.training) + len(written.held_out)
    limits.check(lines, limits.TRAINING_ROWS, "The list", "lines")
    return judge_writing(written)


def judge_writing(written: Written) -> WritingResult:
    """The last point of the held-out curve is the result."""
    curve = [point for point in written.measurements if point.held_out]
    if not curve:
        raise Refusal("The network’s numbers are out of range, so it has no loss. Press Reset.")
    writing, loss = written.writing, curve[-1].loss
    noun = Lexicon(tokeniser=writing.tokeniser).noun
    pairs = pair_loss(written.training, written.held_out, writing.end, len(writing.vocabulary))
    baseline = f"counting {noun} pairs"
    if loss < pairs - LEAD:
        verdict = "beats"
    elif loss <= pairs + LEAD:
        verdict = "is about the same as"
    else:
        verdict = "is worse than"
    remarks = [f"That {verdict} {baseline}, which gets {pairs:.2f}."]
    if verdict != "beats" and len(written.training) < FEW_LINES:
        remarks.append("It has few lines to learn from: a few hundred would help most.")
    remarks += _overfitting(curve[:-1]) + _unknown(written.held_out, noun)
    lines = len(written.held_out)
    among = "the one held-out line" if lines == 1 else f"{lines:,} held-out lines"
    headline = f"{loss:.2f} nats a {noun} on {among}."
    return WritingResult(loss, pairs, baseline, headline, " ".join(remarks), verdict == "beats")


def pair_loss(training: list[list[int]], held_out: list[list[int]], end: int, tokens: int) -> float:
    """The loss of giving each token the share with which it followed the one before in training.

    The counts are smoothed by absolute discounting. It scores the same tokens as the network.
    """
    before, after = _pairs(training, end, tokens)
    pairs, counts = np.unique(before * tokens + after, return_counts=True)
    totals = np.bincount(before, minlength=tokens + 1)
    followers = np.bincount(pairs // tokens, minlength=tokens + 1)
    alone = (np.bincount(after, minlength=tokens) + 1) / (len(after) + tokens)

    before, after = _pairs(held_out, end, tokens)
    asked = before * tokens + after
    found = np.minimum(np.searchsorted(pairs, asked), len(pairs) - 1)
    seen = np.where(pairs[found] == asked, counts[found] - DISCOUNT, 0.0)
    p = (seen + DISCOUNT * followers[before] * alone[after]) / np.maximum(totals[before], 1)
    return float(-np.log(np.where(totals[before] > 0, p, alone[after])).mean())


def _pairs(lines: list[list[int]], end: int, tokens: int) -> tuple[Indices, Indices]:
    """Each known token, and the one before it. An unknown one before it has the place `tokens`."""
    places = list(chain([end], *([*line, end] for line in lines)))
    if max(places) >= tokens:
        raise Refusal(DAMAGED)
    text = np.array(places, dtype=np.int64)
    before, after = np.where(text < 0, tokens, text)[:-1], text[1:]
    return before[after >= 0], after[after >= 0]


def _overfitting(curve: list[Measurement]) -> list[str]:
    best = min(curve, key=lambda point: point.loss, default=None)
    if best is None or not best.epoch or curve[-1].loss <= best.loss + RISE:
        return []
    epoch = max(1, round(best.epoch))
    return [f"It did best near epoch {epoch}, and then began to learn its lines by heart."]


def _unknown(held_out: list[list[int]], noun: str) -> list[str]:
    share = sum(line.count(-1) for line in held_out) / sum(map(len, held_out))
    if share < NOTICEABLY_UNKNOWN:
        return []
    return [f"Neither counts the {share:.0%} of {noun}s that the network does not know."]
