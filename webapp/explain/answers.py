"""How a run's answer is drawn: its course from word to word, and its verdict's words and colour."""

from collections.abc import Callable
from itertools import groupby

import numpy as np

from webapp.drawing.canvas import SMALLEST_TEXT, Canvas, Size
from webapp.drawing.picture import Face, Point
from webapp.drawing.plot import Plot
from webapp.drawing.wording import number, percent, text_width
from webapp.engine.values import Array
from webapp.explain.verdicts import verdict
from webapp.runs.checked import CheckedRun
from webapp.runs.predictions import LEANS_ABOVE, LEANS_BELOW, Prediction, Standing

VERDICT_SIZE, LINE = 22, 20
# A verdict that does not fit at the first of these sizes is broken, and written at the second.
SMALLEST_VERDICT, BROKEN_VERDICT, DETAIL_SIZE = 15, 16, 14
OUTLINE, NUMBER_EMS = 2.5, 2.7


def answer_plot(run: CheckedRun, so_far: Array) -> Plot:
    """Of the output after each step: one of two classes, the leader of several, or the first."""
    model, outputs = run.model, np.nan_to_num(so_far).clip(-1e100, 1e100)
    if run.classes < 2 or model.untrained or run.knows_nothing:
        low, high = (0.0, 1.0) if run.classes else (min(outputs.min(), 0), max(outputs.max(), 0))
        heights = ((outputs[:, 0] - low) / ((high - low) or 1.0)).tolist()
        top, bottom = (number(end, 1 if high - low >= 1 else 2) for end in (high, low))
        labels = [(top, "muted"), ("output", "muted"), (bottom, "muted")]
        return Plot(heights, ["line"] * len(heights), [*map(number, outputs[:, 0])], labels, [])
    if outputs.shape[1] < run.classes:
        heights = outputs[:, 0].tolist()
        labels = [(model.class_name(1), "yes"), ("so far", "muted"), (model.class_name(0), "no")]
        colours = [
            "yes" if p >= LEANS_ABOVE else "no" if p <= LEANS_BELOW else "line" for p in heights
        ]
        notes = [f"{percent(p)} {labels[0][0]}" for p in heights]
        return Plot(heights, colours, notes, labels, [])
    leaders, heights = outputs.argmax(axis=1).tolist(), outputs.max(axis=1).tolist()
    sure = [(step, leader) for step, leader in enumerate(leaders, 1) if heights[step - 1] > 0.5]
    turns = [next(steps)[0] for _, steps in groupby(sure, key=lambda pair: pair[1])]
    labels = [("100%", "muted"), ("likeliest", "muted"), ("0%", "muted")]
    colours = ["yes" if p > 0.5 else "line" for p in heights]
    return Plot(heights, colours, [*map(model.class_name, leaders)], labels, turns)


def verdict_colour(prediction: Prediction) -> str:
    """The verdict's own colours. Its word always stands beside them."""
    if not prediction.is_judgement:
        return "muted"
    if prediction.side is None:
        return "ink"
    return "no" if prediction.is_binary and not prediction.favoured else "yes"


def draw_judged(
    canvas: Canvas, prediction: Prediction, at: Point, size: Size, address: str = ""
) -> None:
    """A lone output, filled with its verdict's colour once it is sure."""
    colour = verdict_colour(prediction)
    fill, ink = (colour, "paper") if prediction.standing is Standing.SURE else ("wash", "ink")
    text_size = round(max(SMALLEST_TEXT, min(VERDICT_SIZE, size.width / NUMBER_EMS)))
    canvas.dot(at, size, fill, colour, OUTLINE, address)
    canvas.text(at, number(float(prediction.outputs[0])), text_size, ink, face="bold")


def verdict_lines(
    prediction: Prediction, names: Callable[[int], str], room: float
) -> list[tuple[str, int, str]]:
    """The verdict, on two lines if need be, and then how sure it is, with sizes and colours."""
    words, colour = verdict(prediction), verdict_colour(prediction)
    lines = [(words, VERDICT_SIZE, colour)]
    if text_width(words, SMALLEST_VERDICT, bold=True) > room:
        lines = [(part, BROKEN_VERDICT, colour) for part in words.split(" ", 1)]
    if prediction.is_judgement:
        # Short of sure, it quotes the class that the neuron and the captions do.
        sure = prediction.standing is Standing.SURE
        quoted = prediction.favoured if sure else prediction.followed
        chance, how = percent(prediction.probabilities[quoted]), "sure" if sure else names(quoted)
        fits = text_width(f"{chance} {how}", SMALLEST_TEXT) <= room
        lines.append((f"{chance} {how}" if fits else chance, DETAIL_SIZE, "muted"))
    return lines


def write_verdict(
    canvas: Canvas, lines: list[tuple[str, int, str]], at: Point, room: float
) -> None:
    """Write those lines one under the other, the first at a place."""
    for k, (text, size, colour) in enumerate(lines):
        face: Face = "plain" if size == DETAIL_SIZE else "bold"
        canvas.text((at[0], at[1] + k * LINE), text, size, colour, face=face, room=room)
