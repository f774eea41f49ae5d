"""A feedforward network: the sentence falls into counts, which flow through every unit at once."""

from webapp.drawing.canvas import NUMBERED_HEIGHT, SMALLEST_TEXT
from webapp.drawing.columns import Band, Column
from webapp.drawing.geometry import box
from webapp.drawing.key import WIDE_STAGE, key_width
from webapp.drawing.labels import apart
from webapp.drawing.picture import Face, Point, Slide
from webapp.drawing.wording import count, fit, text_width
from webapp.engine.layers import Dense
from webapp.explain.stage.head import HEADING_RISE, draw_head
from webapp.explain.stage.painter import Painter
from webapp.explain.stage.words import Label, entering, is_looked_up, write_dropped
from webapp.runs.derived import source_of
from webapp.runs.operations import ACTIVATION_WORDS

TOP, DESCRIPTIONS, SENTENCE, LINE = 34, 24, 32, 14
WIDEST = 1100
WORD_ROOM, NARROW_WORD_ROOM, NUMBER_ROOM = 140, 76, 30
# A vocabulary up to this size is listed whole. Of a larger one, only the sentence's words are.
WHOLE_VOCABULARY = 8
LARGEST_INPUT, LABEL_SIZE, LABEL_SHARE, EXAMPLE_SIZE = 42, 17, 0.7, 15
MARGIN, GLOW_CORNER = 8, 12
WORD_SIZES, WORD_GAP, MORE_ROOM = (20, 17, 15, 13), 0.55, 84


def draw_feedforward(painter: Painter) -> None:
    """The input, then each layer."""
    story, picture = painter.story, painter.picture
    right = picture.width - max(0, picture.width - WIDEST) / 2
    room = WORD_ROOM if picture.width >= WIDE_STAGE else NARROW_WORD_ROOM
    left = picture.width - right + (room if story.words else NUMBER_ROOM)
    rows = Band(TOP, picture.height - DESCRIPTIONS - SENTENCE)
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
    if story.words:
        _words(painter, inputs, _sentence(painter, picture.width - right))
    elif (examples := len(story.run.order)) > 1:
        at = (picture.width - right + 2, picture.height - SENTENCE / 2)
        painter.text(
            at,
            f"example {story.focus.example + 1} of {examples}",
            EXAMPLE_SIZE,
            "ink",
            anchor="start",
        )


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


def _sentence(painter: Painter, left: float) -> dict[int, Point]:
    """Write as much of it as one line holds. Returns where each input's word first ends."""
    tokens, y = painter.story.run.tokens, painter.picture.height - SENTENCE / 2
    end = painter.picture.width - key_width(painter.picture.width) - MARGIN
    ems = sum(
        text_width(f"{token.word}?" if token.status == "unknown" else token.word, 1) + WORD_GAP
        for token in tokens
    )
    size = next((size for size in WORD_SIZES if ems * size <= end - left), WORD_SIZES[-1])
    ends: dict[int, Point] = {}
    x = left + 2
    for place, token in enumerate(tokens):
        unknown = token.status == "unknown" and is_looked_up(painter)
        text = fit(token.word, WORD_ROOM, size)[0] + ("?" if unknown else "")
        width = text_width(text, size)
        if x + width > end - (MORE_ROOM if ems * size > end - left else 0):
            painter.text((x, y), f"+ {len(tokens) - place} more", anchor="start")
            break
        if token.status == "stop":
            write_dropped(painter, (x + width / 2, y), Label(text, size, width), place)
        else:
            slide, appears = entering(painter, place, len(tokens)) or (None, None)
            with painter.entering(slide, appears):
                painter.text((x + width / 2, y), text, size, "muted" if unknown else "ink")
        ends.setdefault(token.index, (x + width, y))
        x += width + WORD_GAP * size
    return ends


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
