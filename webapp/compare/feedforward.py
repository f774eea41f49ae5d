"""Two runs of a feedforward network: each sentence falls into counts, which every unit reads."""

from typing import NamedTuple

from webapp.compare.head import draw_heads
from webapp.compare.pair import NAMES, distance
from webapp.compare.sheet import BADGE, Sheet
from webapp.drawing.canvas import SMALLEST_TEXT
from webapp.drawing.columns import Band, Column
from webapp.drawing.geometry import line
from webapp.drawing.labels import apart
from webapp.drawing.picture import Face
from webapp.drawing.wording import fit, text_width
from webapp.explain.stage.feedforward import WHOLE_VOCABULARY

SENTENCE, SECOND_LINE, INDENT = 26, 15, BADGE + 8.0
LINE, ROOMY_LINE = 13, 18
WORD_ROOM, NARROW_WORD_ROOM, STAGGERED_ROOM, COUNT = 104, 78, 170, 30
WORD_SIZES, WORD_GAP, LONGEST_WORD, MORE_ROOM = (17, 15, 13), 0.35, 130, 78


class _Word(NamedTuple):
    text: str
    colour: str
    face: Face
    ems: float


def draw_feedforward(sheet: Sheet) -> None:
    """Each sentence, and under it the counts and the layers."""
    pair, x = sheet.pair, NARROW_WORD_ROOM if sheet.narrow else WORD_ROOM
    counts = pair.layer(0)
    units = list(range(len(counts[0])))
    if len(units) > WHOLE_VOCABULARY:
        units = (counts[0] + counts[1]).nonzero()[0].tolist()
    sentences = [_written(sheet, side) for side in range(len(NAMES))]
    ems, room = max(_length(words, 1) for words in sentences), sheet.picture.width - INDENT
    size = next((size for size in WORD_SIZES if ems * size <= room), WORD_SIZES[-1])
    lines = 1 if ems * size <= room else 2
    top = SENTENCE + (lines - 1) * SECOND_LINE
    rows = [Band(stretch.start + top, stretch.end - 4) for stretch in sheet.stretches]
    columns = [Column.fitted(units, x, band, COUNT) for band in rows]
    staggered = not sheet.narrow and LINE / 2 <= columns[0].pitch < LINE
    if staggered:
        x = STAGGERED_ROOM
        columns = [column.at(x) for column in columns]
    for side, column in enumerate(columns):
        _sentence(sheet, side, sentences[side], size, lines)
        sheet.units(column, counts[side], decimals=0)
        _vocabulary(sheet, side, column, staggered=staggered)
    sheet.remark(x, "counts")
    sheet.distance(x, distance(*counts), brief=sheet.narrow)
    draw_heads(sheet, x, rows, list(zip(columns, counts, strict=True)))


def _written(sheet: Sheet, side: int) -> list[_Word]:
    """A sentence's words: lit where they differ, and struck out where they are dropped."""
    run = sheet.pair.runs[side]
    lit = {run.places[step] for step in sheet.pair.differing[side]}
    words = []
    for place, token in enumerate(run.tokens):
        text = fit(token.word, LONGEST_WORD, SMALLEST_TEXT)[0]
        text += "?" if token.status == "unknown" else ""
        face: Face = "struck" if token.status == "stop" else "plain"
        colour = "ink" if token.status == "known" else "muted"
        if place in lit:
            face, colour = "bold", "now"
        words.append(_Word(text, colour, face, text_width(text, 1, bold=place in lit)))
    return words


def _sentence(sheet: Sheet, side: int, words: list[_Word], size: int, lines: int) -> None:
    """As much of it as its lines hold."""
    x, y = INDENT, sheet.stretches[side].start + SENTENCE / 2 - 1
    sheet.badge(side, y)
    for place, word in enumerate(words):
        width = word.ems * size
        if x + width > sheet.picture.width and lines > 1:
            x, y, lines = INDENT, y + SECOND_LINE, lines - 1
        rest = _length(words[place:], size)
        if lines == 1 and x + min(rest, width + MORE_ROOM) > sheet.picture.width:
            sheet.text((x, y), f"+ {len(words) - place} more", anchor="start")
            return
        sheet.text((x + width / 2, y), word.text, size, word.colour, face=word.face)
        x += width + WORD_GAP * size


def _length(words: list[_Word], size: int) -> float:
    return sum(word.ems + WORD_GAP for word in words) * size


def _vocabulary(sheet: Sheet, side: int, column: Column, *, staggered: bool) -> None:
    """Beside the counts, the words that have room. Those whose counts differ come first, lit."""
    a, b = counts = sheet.pair.layer(0)
    vocabulary, units = sheet.pair.runs[0].model.lexicon.vocabulary, list(column.ys)
    near, size = column.x - column.half - 6, 15 if column.pitch >= ROOMY_LINE else SMALLEST_TEXT
    room = near / 2 - 2 if staggered else near
    lists = {near: units[::2], room: units[1::2]} if staggered else {near: units}
    for edge, listed in lists.items():
        ranked = sorted(listed, key=lambda unit: -abs(a[unit] - b[unit]))
        for unit in apart(((unit, column.ys[unit]) for unit in ranked), LINE):
            face: Face = "bold" if counts[side][unit] else "plain"
            colour = "now" if a[unit] != b[unit] else "ink" if counts[side][unit] else "muted"
            y = column.ys[unit]
            sheet.text(
                (edge, y), vocabulary[unit], size, colour, anchor="end", face=face, room=room
            )
            if edge < near:
                sheet.panel(line((edge + 4, y), (column.x, y)), "", "hair")
