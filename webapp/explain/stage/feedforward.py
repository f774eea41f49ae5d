"""A feedforward network: the sentence falls into counts, which flow through every unit at once."""

from webapp.drawing.canvas import NUMBERED_HEIGHT, SMALLEST_TEXT
from webapp.drawing.columns import Band, Column
from webapp.drawing.geometry import box
from webapp.drawing.key import WIDE_STAGE, key_width
from webapp.drawing.labels import apart
from webapp.drawing.picture import Face, Point, Slide
from webapp.drawing.wording import count, fit, text_width
from webapp.engine.layers import Dense
from webapp.explain.stage.examples import draw_examples, table_height
from webapp.explain.stage.head import HEADING_RISE, draw_head
from webapp.explain.stage.painter import Painter
from webapp.explain.stage.paragraph import Paragraph
from webapp.explain.stage.words import Label, entering, is_looked_up, write_dropped
from webapp.runs.derived import source_of
from webapp.runs.operations import ACTIVATION_WORDS

TOP, DESCRIPTIONS, SENTENCE, LINE = 34, 24, 32, 14
WIDEST = 1100
WORD_ROOM, NARROW_WORD_ROOM, NUMBER_ROOM = 140, 76, 30
# A vocabulary up to this size is listed whole. Of a larger one, only the sentence's words are.
WHOLE_VOCABULARY = 8
LARGEST_INPUT, LABEL_SIZE, LABEL_SHARE = 42, 17, 0.7
MARGIN, GLOW_CORNER = 8, 12
WORD_SIZES, WORD_GAP, MORE_ROOM = (20, 17, 15, 13), 0.55, 84


def draw_feedforward(painter: Painter) -> None:
    """The input, then each layer."""
    story, picture = painter.story, painter.picture
    right = picture.width - max(0, picture.width - WIDEST) / 2
    room = WORD_ROOM if picture.width >= WIDE_STAGE else NARROW_WORD_ROOM
    left = picture.width - right + (room if story.words else NUMBER_ROOM)
    across = Band(picture.width - right + 2, picture.width - key_width(picture.width) - MARGIN)
    paragraph = Paragraph.of(painter.moment)
    if paragraph and _line_ems(painter) * WORD_SIZES[-1] <= across.length:
        paragraph = None
    has_table = not story.words and len(story.run.order) > 1
    foot = paragraph.height if paragraph else table_height(story) if has_table else SENTENCE
    down = Band(picture.height - foot, picture.height)
    rows = Band(TOP, down.start - DESCRIPTIONS)
    gap = (right - left) / (len(story.layers) + 0.5)
    inputs = Column.fitted(_inputs(painter), left, rows, gap / 2, LARGEST_INPUT)
    columns = {0: inputs} | draw_head(painter, inputs, Band(left, right), rows)
    x = story.run.signal(0)
    painter.neurons([x], inputs, ring=painter.moment.fresh(x))
    if inputs.ys:
        painter.heading([x], (left, inputs.rows.start - HEADING_RISE))
    _glow(painter, columns, rows, right)
    for layer, column in columns.items():
        if layer < len(story.layers) and (text := _description(painter, layer, gap - MARGIN)):
            painter.text((column.x, rows.end + DESCRIPTIONS / 2 + 2), text)
    if paragraph:
        _words(painter, inputs, _paragraph(painter, paragraph, down))
    elif story.words:
        _words(painter, inputs, _sentence(painter, across, down.middle))
    elif has_table:
        draw_examples(painter, across, down.start)


def _inputs(painter: Painter) -> list[int]:
    story = painter.story
    width = story.run.width(0)
    if not story.words or width <= WHOLE_VOCABULARY:
        return list(range(width))
    picked = painter.moment.selection
    read = {token.index for token in story.words if token.index >= 0}
    if picked and source_of(picked.number.value) is story.run.weights[0]["W"]:
        read.add(picked.number.row)
    return sorted(read)


def _glow(painter: Painter, columns: dict[int, Column], rows: Band, right: float) -> None:
    layer = painter.moment.beat.layer
    if 0 < layer < len(columns) and not painter.moment.selection:
        before, here = columns[layer - 1], columns[layer]
        start = before.x + before.half + MARGIN / 2
        end = right if layer == len(columns) - 1 else here.x + here.half + MARGIN
        painter.ground(box(start, 0, end - start, rows.end + 2, GLOW_CORNER))


def _description(painter: Painter, number: int, room: float) -> str:
    """The fullest that fits."""
    story = painter.story
    if not number:
        forms = ["word counts", "counts"] if story.words else ["input"]
    elif isinstance(layer := story.layers[number - 1], Dense):
        title = ACTIVATION_WORDS[layer.activation].title
        forms = [f"hidden layer: {count(layer.units, f'{title} unit')}", f"{layer.units} {title}"]
    else:
        forms = ["word vectors, summed", "vectors"]
    return next((form for form in forms if text_width(form, SMALLEST_TEXT) <= room), "")


def _paragraph(painter: Painter, paragraph: Paragraph, down: Band) -> dict[int, Point]:
    """Write all of the sentence. Returns where each input's word first ends."""
    ends: dict[int, Point] = {}
    for place, (x, y) in enumerate(paragraph.points(down)):
        label = _label(painter, place, paragraph.texts[place], SMALLEST_TEXT)
        _write(painter, place, label, (x, y))
        ends.setdefault(painter.story.run.tokens[place].index, (x + label.width / 2, y))
    return ends


def _line_ems(painter: Painter) -> float:
    """The sentence's length in one line, at size 1."""
    return sum(
        text_width(f"{token.word}?" if token.status == "unknown" else token.word, 1) + WORD_GAP
        for token in painter.story.run.tokens
    )


def _sentence(painter: Painter, across: Band, y: float) -> dict[int, Point]:
    """Write as much of it as one line holds. Returns where each input's word first ends."""
    tokens, ems = painter.story.run.tokens, _line_ems(painter)
    size = next((size for size in WORD_SIZES if ems * size <= across.length), WORD_SIZES[-1])
    ends: dict[int, Point] = {}
    x = across.start
    for place, token in enumerate(tokens):
        label = _label(painter, place, fit(token.word, WORD_ROOM, size)[0], size)
        if x + label.width > across.end - (MORE_ROOM if ems * size > across.length else 0):
            painter.text((x, y), f"+ {len(tokens) - place} more", anchor="start")
            break
        _write(painter, place, label, (x + label.width / 2, y))
        ends.setdefault(token.index, (x + label.width, y))
        x += label.width + WORD_GAP * size
    return ends


def _is_unknown(painter: Painter, place: int) -> bool:
    return painter.story.run.tokens[place].status == "unknown" and is_looked_up(painter)


def _label(painter: Painter, place: int, text: str, size: int) -> Label:
    text += "?" if _is_unknown(painter, place) else ""
    return Label(text, size, text_width(text, size))


def _write(painter: Painter, place: int, label: Label, at: Point) -> None:
    tokens = painter.story.run.tokens
    if tokens[place].status == "stop":
        write_dropped(painter, at, label, place)
        return
    slide, appears = entering(painter, place, len(tokens)) or (None, None)
    with painter.entering(slide, appears):
        painter.text(at, label.text, label.size, "muted" if _is_unknown(painter, place) else "ink")


def _words(painter: Painter, inputs: Column, in_sentence: dict[int, Point]) -> None:
    """Beside the counts. As they are counted, the words leave their order for the vocabulary's."""
    story, x = painter.story, painter.story.run.signal(0)
    vocabulary, slot = story.run.model.lexicon.vocabulary, painter.clock.computing(x)
    counts = x.matrix()[0]
    ranked = [unit for unit in (*story.focus.ranking(0), *inputs.ys) if unit in inputs.ys]
    edge, size = (
        inputs.x - inputs.half - MARGIN,
        round(max(SMALLEST_TEXT, min(LABEL_SIZE, inputs.pitch * LABEL_SHARE))),
    )
    read = {token.index for token in story.words} if painter.moment.known(x) else set()
    for unit in apart(((unit, inputs.ys[unit]) for unit in ranked), LINE):
        y, slide = inputs.ys[unit], None
        if slot and unit in in_sentence:
            from_x, from_y = in_sentence[unit]
            slide = Slide(slot.begins, slot.ends, round(from_x - edge), round(from_y - y))
        face: Face = "bold" if unit in read else "plain"
        colour, room = "ink" if unit in read else "muted", min(edge, WORD_ROOM)
        word, times = vocabulary[unit], int(counts[unit])
        if unit in read and times > 1 and inputs.size.height < NUMBERED_HEIGHT:
            word = f"{times}× {word}"
        with painter.entering(slide, 0 if slide else None):
            painter.text((edge, y), word, size, colour, anchor="end", face=face, room=room)
