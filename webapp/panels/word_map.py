"""The sentence's word vectors among their nearest neighbours, flattened to two dimensions."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from webapp.drawing.charts import Figure, chart, label
from webapp.drawing.wording import fit, listing, percent, text_width
from webapp.engine.layers import Embedding
from webapp.engine.values import Array
from webapp.explain.story import Story

MOST_WORDS, NEIGHBOURS = 6, 3
# The map is square, in units at which its text is 13 high.
SIDE, MARGIN, LINE = 320, 36, 17
Box = tuple[float, float, float, float]  # centre x and y, width, height


def context(story: Story) -> dict[str, Any]:
    """The map, each word's neighbours, and the words that are not on it."""
    if not isinstance(story.layers[0], Embedding) or not story.words:
        return {"applies": False, "embeds": isinstance(story.layers[0], Embedding)}
    table, vocabulary = story.layers[0].arrays["W"], story.run.model.lexicon.vocabulary
    table = table / (np.abs(table).max() or 1.0)  # so that no square overflows
    lengths = np.linalg.norm(table, axis=1)
    zeros = [word.word for word in story.words if word.index < 0 or not lengths[word.index]]
    placed = list(dict.fromkeys(w.index for w in story.words if w.index >= 0 and lengths[w.index]))
    longest = sorted(placed, key=lambda row: -lengths[row])[:MOST_WORDS]
    near = {row: _nearest(table, lengths, row) for row in placed if row in longest}
    values = {
        "applies": True,
        "zeros": listing(zeros) if zeros else "",
        "left_out": len(placed) - len(near),
        "dimensions": table.shape[1],
        "near": [(vocabulary[row], [vocabulary[k] for k in near[row]]) for row in near],
    }
    if not near:
        return values
    rows = list(dict.fromkeys([*near, *(k for others in near.values() for k in others)]))
    points, kept = _project(table[rows])
    drawn = _map(points, [vocabulary[row] for row in rows], len(near))
    return values | {"map": drawn, "kept": percent(kept)}


def _nearest(table: Array, lengths: Array, row: int) -> list[int]:
    distances = np.linalg.norm(table - table[row], axis=1)
    others = np.flatnonzero((lengths > 0) & (np.arange(len(table)) != row))
    return [int(k) for k in others[np.argsort(distances[others], kind="stable")[:NEIGHBOURS]]]


def _project(vectors: Array) -> tuple[Array, float]:
    """The first two principal components at one scale, and the share of variance in them."""
    left, spreads, _ = np.linalg.svd(vectors - vectors.mean(axis=0), full_matrices=False)
    points = np.zeros((len(vectors), 2))
    points[:, : len(spreads)] = (left * spreads)[:, :2]
    points -= (points.min(axis=0) + points.max(axis=0)) / 2
    points *= (SIDE / 2 - MARGIN) / (np.abs(points).max() or 1.0)
    total = (spreads**2).sum()
    return points + SIDE / 2, float((spreads[:2] ** 2).sum() / total) if total else 1.0


def _map(points: Array, words: list[str], own: int) -> str:
    """The first `own` words are the sentence's. A neighbour with no room keeps only its dot."""
    taken: list[Box] = [(x, y, 9, 9) for x, y in points.tolist()]
    notes: list[Figure] = []
    leaders: list[tuple[float | None, float | None]] = []
    for k, ((x, y), word) in enumerate(zip(points.tolist(), words, strict=True)):
        text = fit(word, 100, 13, bold=k < own)[0]
        width = text_width(text, 13, bold=k < own) + 6
        box = next((box for box in _places(x, y, width) if _is_free(box, taken)), None)
        if box is None:
            continue
        taken.append(box)
        font = {"color": "var(--now)", "weight": 700} if k < own else {"color": "var(--muted)"}
        note = {"x": box[0], "y": box[1], "text": label(text), "font": font}
        notes.append(note | {"showarrow": False, "borderpad": 0, "bgcolor": "var(--paper)"})
        leaders += [(x, y), box[:2], (None, None)]
    colours = ["var(--now)"] * own + ["var(--line)"] * (len(words) - own)
    traces: list[Figure] = [
        {
            "x": [x for x, _ in leaders],
            "y": [y for _, y in leaders],
            "mode": "lines",
            "line": {"color": "var(--line)", "width": 0.6},
        },
        {
            "x": points[::-1, 0].tolist(),
            "y": points[::-1, 1].tolist(),
            "mode": "markers",
            "marker": {"color": colours[::-1], "size": 8, "opacity": 1},
        },
    ]
    axis = {"range": [0, SIDE], "visible": False}
    margin = dict.fromkeys("lrtb", 0)
    layout = {"xaxis": axis, "yaxis": axis, "margin": margin, "annotations": notes}
    return chart(traces, layout, "A map of word vectors", height=SIDE / 16, width=SIDE / 16)


def _places(x: float, y: float, width: float) -> Iterator[Box]:
    """Where a label might go, nearest first."""
    for gap in range(6, SIDE // 2, 9):
        for turn in (0, 6, 3, 9, 1, 5, 7, 11, 2, 4, 8, 10):
            dx, dy = float(np.cos(turn * np.pi / 6)), float(np.sin(turn * np.pi / 6))
            yield x + dx * (gap + width / 2), y + dy * (gap + LINE / 2), width, LINE


def _is_free(box: Box, taken: list[Box]) -> bool:
    x, y, width, height = box
    inside = width / 2 <= x <= SIDE - width / 2 and height / 2 <= y <= SIDE - height / 2
    return inside and all(
        abs(x - a) >= (width + w) / 2 or abs(y - b) >= (height + h) / 2 for a, b, w, h in taken
    )
