"""A vector or matrix as a grid of numbers, or as a heatmap when it is large."""

from collections import defaultdict
from functools import lru_cache
from html import escape
from typing import NamedTuple

import numpy as np

from webapp.drawing.palette import GRADIENTS, SHADES, SIGNALS, Hues, tone
from webapp.drawing.wording import decimals_for, fit, number, slight, text_width
from webapp.engine.run import BOTH
from webapp.engine.values import Array, Role, Value, Weight, Words
from webapp.explain.moment import Moment
from webapp.explain.working.pieces import Piece, classes, term
from webapp.models.address import prefix
from webapp.runs.checked import has_word_rows
from webapp.runs.derived import Derived, is_matrix, source_of
from webapp.runs.prominence import largest
from webapp.runs.terms import Number

CELL, NARROW_CELL = 44, 26
NUMBERED_ROWS, NUMBERED_COLUMNS = 6, 6
# Rows of a matrix that has more, each beside its name.
NAMED_ROWS = 5
# Of the units printed at a step, so many are those that it moves most, as on the stage.
MOVERS = 3
HEAT_HEIGHT = 88
LARGEST_HEATMAP = 64


class Places(NamedTuple):
    """The rows and columns of a value that are printed."""

    rows: list[int]
    columns: list[int]


def grid(
    moment: Moment,
    value: Value,
    most: int,
    *,
    now: bool = False,
    applied: bool = False,
    turned: bool = False,
    foot: str = "",
) -> Piece:
    """A value under its symbol and over its shape, with up to `most` numbers of a long vector.

    A weight that is `applied` stands in a product, where one notation transposes it.
    A value that is `turned` is printed transposed.
    """
    notation = moment.story.notation
    symbol, data = moment.symbol(value), value.matrix()
    flip = notation.style.flips(value) != turned
    shape = _shape(data, flip=flip)
    if is_matrix(value):
        body = _matrix(moment, value, most, flip=flip)
        if applied and notation.style.transposes:
            symbol, shape = notation.applied(symbol), f"{shape}, transposed"
    else:
        body = _signal(moment, value, most, flip=flip)
    return term(notation.turned(symbol) if turned else symbol, body, foot or shape, now=now)


def rest_grid(moment: Moment, product: Value, amounts: Array) -> Piece:
    """The terms of a product that are not printed, added up. They lead nowhere."""
    table = written(product, amounts.tolist())
    if moment.story.notation.style.flips(product):
        table = [list(line) for line in zip(*table, strict=True)]
    cells = "".join(f'<span class="cell paper">{text}</span>' for line in table for text in line)
    across, down = len(table[0]), len(table)
    html = f'<div class="grid" style="--across:{across};--down:{down};--cell:{CELL}">{cells}</div>'
    return term(r"\text{the rest}", Piece(html, CELL * across + 6), "other terms")


def neighbourhood(moment: Moment, number: Number) -> Piece:
    """A weight among its neighbours, as numbers however large its matrix is."""
    W, story = number.value, moment.story
    height, width = W.data.shape
    flip = story.notation.style.flips(W)
    across = 3 if moment.viewport.working_width < 1000 else 5
    rows = _around(number.row, height, across if flip else 4)
    columns = _around(number.column, width, 4 if flip else across)
    row_heads = [f"#{i + 1}" for i in rows] if len(rows) < height else []
    if has_word_rows(story.run, W) and story.words:
        row_heads = [fit(story.run.model.lexicon.shown(i), 84, 13)[0] for i in rows]
    heads = [f"#{j + 1}" for j in columns] if len(columns) < width else []
    body = _numbers(
        moment, W, Places(rows, columns), flip=flip, row_heads=row_heads, column_heads=heads
    )
    return term(moment.symbol(W), body, _shape(W.data, flip=flip))


def _around(place: int, length: int, most: int) -> list[int]:
    """All places of a short axis, or `most` of a long one with `place` among them."""
    if length <= most + 1:
        return list(range(length))
    first = max(0, min(place - most // 2, length - most))
    return list(range(first, first + most))


def _shape(data: Array, *, flip: bool) -> str:
    return " × ".join(f"{n:,}" for n in (data.shape[::-1] if flip else data.shape))


def shown_columns(moment: Moment, value: Value, most: int) -> list[int]:
    """Which of a signal's or bias's units are written out."""
    width = value.matrix().shape[1]
    last = len(moment.story.layers)
    is_output = value.layer == last and moment.story.outputs_in_time
    if width > 1 and (is_output or value.layer > last):
        return moment.units(last, most, value.step)
    if isinstance(value, Words):
        if width <= NUMBERED_COLUMNS:
            return list(range(width))
        read = [place for place in dict.fromkeys(value.ids.tolist()) if place >= 0]
        most = min(most, NAMED_ROWS) if moment.beat.layer else most
        ranked = read if len(read) <= most else moment.units(0, most)
        return sorted(ranked) or [0]
    if width <= most:
        return list(range(width))
    if source_of(value).name == BOTH:
        return _of_both(moment, value.layer, most)
    return _units(moment, value.layer, most)


def _of_both(moment: Moment, backward: int, most: int) -> list[int]:
    """Some units of each direction, as places in the two side by side."""
    half = moment.story.run.width(backward)
    later = [half + unit for unit in moment.units(backward, most // 2)]
    return moment.units(backward - 1, most - most // 2) + later


def _units(moment: Moment, layer: int, most: int) -> list[int]:
    """The prominent units, after those that a step's caption may name."""
    beat, focus = moment.beat, moment.story.focus
    is_cells = beat.layer == layer and moment.story.run.pass_of(layer)
    if moment.selection or beat.backward or not is_cells:
        return moment.units(layer, most)
    if not beat.step:
        # The padding's beat shows what it leaves.
        return sorted(largest(np.abs(moment.values[0].data[0]), most))
    ranked = [*moment.story.course.movers(layer, beat.step)[:MOVERS], *focus.ranking(layer)]
    return sorted(list(dict.fromkeys(ranked))[:most])


def signal_places(moment: Moment, value: Value, most: int) -> Places:
    """The examples and units of a signal or bias that are written out."""
    examples = 4 if moment.story.notation.style.columns else 5
    rows = _around(moment.story.focus.example, len(value.matrix()), examples)
    return Places(rows, shown_columns(moment, value, most))


def _signal(moment: Moment, value: Value, most: int, *, flip: bool) -> Piece:
    data, places = value.matrix(), signal_places(moment, value, most)
    columns = places.columns
    known, whole = moment.known(value), len(columns) == data.shape[1]
    heads = [] if whole else [f"#{unit + 1}" for unit in columns]
    model = moment.story.run.model
    if value.layer >= len(moment.story.layers) and len(model.classes) == data.shape[1] > 1:
        heads = [fit(model.class_name(unit), 56, 13)[0] for unit in columns]
    if isinstance(value, Words):
        heads = [fit(model.lexicon.shown(unit), 64, 13)[0] for unit in columns]
    cut = not whole and (isinstance(value, Words) or data.shape[1] > LARGEST_HEATMAP)
    numbers = _numbers(moment, value, places, flip=flip, column_heads=heads, cut=cut)
    if whole or cut or len(data) > 1:
        return numbers
    if isinstance(value, Derived):
        data = data / _scale(data)
    shares = data if known else np.zeros_like(data)
    strip = _heatmap(moment, value, shares, flip=flip, size=(numbers.width, 11))
    return Piece(
        f'<div class="{classes("partial", flip=flip)}">{strip.html}{numbers.html}</div>',
        numbers.width + 14 if flip else numbers.width,
    )


def matrix_places(moment: Moment, W: Value, most: int) -> Places | None:
    """The part of a matrix that is written out, if any: a row for each printed number of x."""
    height, width = W.data.shape
    if words := _words_read(moment, W):
        rows = shown_columns(moment, words, most)
        if height > NUMBERED_ROWS and moment.story.run.recurrent:
            rows = _around(rows[0], height, NAMED_ROWS)
        return Places(rows, list(range(width)) if width <= most else _units(moment, W.layer, most))
    run, is_loop = moment.story.run, source_of(W).role is Role.LOOP_WEIGHTS
    source, rows = W.layer if is_loop else run.source(W.layer), list(range(height))
    if height > most and height > run.width(source):
        rows = _of_both(moment, source, most)
    elif height > most and (source or not moment.story.words):
        rows = _units(moment, source, most)
    if len(rows) <= NUMBERED_ROWS and width <= min(most, NUMBERED_COLUMNS):
        return Places(rows, list(range(width)))
    return None


def _matrix(moment: Moment, W: Value, most: int, *, flip: bool) -> Piece:
    story, (height, width) = moment.story, W.data.shape
    if places := matrix_places(moment, W, most):
        heads = [f"#{i + 1}" for i in places.rows] if len(places.rows) < height else []
        lit: list[int] = []
        if words := _words_read(moment, W):
            heads = [fit(story.run.model.lexicon.shown(i), 84, 13)[0] for i in places.rows]
            lit = words.ids.tolist() if story.run.recurrent or height <= NUMBERED_ROWS else []
        cut = len(places.columns) < width
        return _numbers(moment, W, places, flip=flip, row_heads=heads, lit=lit, cut=cut)
    data = W.data[:LARGEST_HEATMAP, :LARGEST_HEATMAP]
    down, along = data.shape[::-1] if flip else data.shape
    size = (max(22, min(along * 7, 132)), max(12, min(down * 12, HEAT_HEIGHT)))
    return _heatmap(moment, W, data / _scale(data), flip=flip, size=size[::-1] if flip else size)


def _words_read(moment: Moment, W: Value) -> Words | None:
    """The words that pick rows of this matrix at this beat, if any do."""
    run = moment.story.run
    if not has_word_rows(run, source_of(W)):
        return None
    if run.recurrent and not moment.beat.step:
        return None
    x = run.signal(0, moment.beat.step if run.recurrent else 0)
    return x if isinstance(x, Words) else None


def _scale(data: Array) -> float:
    return float(np.abs(data).max(initial=0.0)) or 1.0


def hues_of(value: Value) -> Hues:
    """Gradients have colours of their own."""
    return GRADIENTS if value.role is Role.GRADIENT else SIGNALS


def written(value: Value, block: list[list[float]]) -> list[list[str]]:
    """Numbers as the working prints them: weights and inputs exactly if they are short."""
    if isinstance(value, Derived):
        return [[slight(n) for n in line] for line in block]
    exact = isinstance(value, Weight) or not value.inputs or isinstance(value.inputs[0], Words)
    decimals = decimals_for(n for line in block for n in line) if exact else 2
    if value.layer and value.role is not Role.TARGET:
        decimals = max(decimals, 1)
    return [[number(n, decimals) for n in line] for line in block]


def _numbers(
    moment: Moment,
    value: Value,
    places: Places,
    *,
    flip: bool,
    row_heads: list[str] | None = None,
    column_heads: list[str] | None = None,
    lit: list[int] | None = None,
    cut: bool = False,
) -> Piece:
    rows, columns = places
    block = value.matrix().take(rows, axis=0).take(columns, axis=1)
    scale = _scale(block) if isinstance(value, Derived) else max(1.0, _scale(block))
    amounts, name = block.tolist(), prefix(value)
    texts, known, fresh = written(value, amounts), moment.known(value), moment.fresh(value)
    picked = moment.selection.number if moment.selection else None
    entry = picked[1:] if picked and picked.value is value else (rows[0], columns[0])

    def button(i: int, j: int, amount: float, text: str) -> str:
        if not known:
            return '<span class="cell blank">?</span>'
        look = classes(
            "cell", tone(amount, scale, hues_of(value)), fresh=fresh, lit=lit and i in lit
        )
        current = " aria-current=true" if picked == (value, i, j) else ""
        return (
            f'<button class="{look}" tabindex="{0 if (i, j) == entry else -1}" '
            f'data-address="{name}.{i}.{j}"{current}>{text}</button>'
        )

    ellipsis = ['<span class="head">⋯</span>'] if cut else []
    table = [
        [button(i, *cell) for cell in zip(columns, line, text_line, strict=True)] + ellipsis
        for i, line, text_line in zip(rows, amounts, texts, strict=True)
    ]
    cell = NARROW_CELL if all(len(t) < 3 for line in texts for t in line) and known else CELL
    along, beside = (row_heads, column_heads) if flip else (column_heads, row_heads)
    if flip:
        table = [list(line) for line in zip(*table, strict=True)]
    across = len(table[0])
    width = sum(max(cell, text_width(h, 13) + 6) for h in along or [])
    width += cell * (across - len(along or []))
    if beside:
        width += max(text_width(head, 13) for head in beside) + 8
        beside = beside + [""] * (len(table) - len(beside))
        table = [[_head(h, "side"), *line] for h, line in zip(beside, table, strict=True)]
    if along:
        heads = ["", *along] if beside else along
        table.insert(0, [_head(h) for h in heads + [""] * (len(table[0]) - len(heads))])
    html = (
        f'<div class="{classes("grid", sided=beside)}" '
        f'style="--across:{across};'
        f'--down:{len(table)};--cell:{cell}">{"".join(map("".join, table))}</div>'
    )
    return Piece(html, width + 6)


def _head(text: str, kind: str = "") -> str:
    return f'<span class="head {kind}">{escape(text)}</span>'


def _heatmap(
    moment: Moment, value: Value, shares: Array, *, flip: bool, size: tuple[float, float]
) -> Piece:
    """Cells coloured by `shares` from −1 to 1. The page works out which one was clicked."""
    shades = np.rint((shares.T if flip else shares).clip(-1, 1) * SHADES).astype(int) + SHADES
    down, along = shades.shape
    cells = _heat_cells(shades.astype(np.uint8).tobytes(), along, tuple(hues_of(value).heats))
    width, height = size[::-1] if flip else size
    if flip and along == 1 and len(shares) == 1:
        height = HEAT_HEIGHT
    role = 'role="button" tabindex="0" aria-label="Heatmap: explain a cell"'
    if moment.viewport.fixed:
        role = 'role="img" aria-label="Heatmap"'
    html = (
        f'<svg class="heat" viewBox="0 0 {along} {down}" preserveAspectRatio="none" {role} '
        f'style="--w:{width:.0f};--h:{height:.0f}" '
        f'data-prefix="{prefix(value)}" data-flip="{int(flip)}">{cells}</svg>'
    )
    return Piece(html, width + 6)


@lru_cache(maxsize=64)
def _heat_cells(shades: bytes, along: int, colours: tuple[str, ...]) -> str:
    """A path for each shade but the middle one. A weight's are the same at every step."""
    paths: dict[int, list[str]] = defaultdict(list)
    for place, shade in enumerate(shades):
        paths[shade].append(f"M{place % along} {place // along}h1v1h-1z")
    paths.pop(SHADES, None)
    return "".join(
        f'<path class="{colours[shade]}" d="{"".join(parts)}"/>' for shade, parts in paths.items()
    )
