"""The first beats: from a sentence to words, and from words to numbers."""

from html import escape

from webapp.drawing.wording import count, fit, listing, quote, text_width
from webapp.engine.values import Words
from webapp.explain.moment import Moment
from webapp.explain.story import Phase
from webapp.explain.working.equations import fitted
from webapp.explain.working.grids import NUMBERED_COLUMNS, grid
from webapp.explain.working.pieces import Piece, classes, row, row_width
from webapp.text.words import Token


def _chips(moment: Moment, tokens: list[Token], *, marked: bool, places: bool = False) -> Piece:
    """As many words as three lines hold, and a count of the others."""
    left = (row_width(moment) - 70) * 3 - 110
    chips: list[str] = []
    for token in tokens:
        word = fit(token.word, 220, 18)[0]
        status = token.status if marked else "known"
        tag = status if status == "unknown" else f"row {token.index + 1:,}" if places else ""
        left -= text_width(word, 18) + text_width(tag, 13) + 34
        if left < 0:
            chips.append(f'<span class="more">and {len(tokens) - len(chips)} more</span>')
            break
        small = f" <small>{tag}</small>" if tag else ""
        chips.append(f'<span class="chip {status}">{escape(word)}{small}</span>')
    return Piece(f'<div class="chips">{"".join(chips)}</div>', row_width(moment))


def _with_status(moment: Moment, status: str) -> list[str]:
    return [token.word for token in moment.story.run.tokens if token.status == status]


def _split_caption(moment: Moment) -> str:
    words = count(len(moment.story.run.tokens), "word")
    return f"First the sentence is split up: {words}, in lower case and without punctuation."


def _stop_caption(moment: Moment) -> str:
    dropped, left = _with_status(moment, "stop"), len(moment.story.words)
    verb = "is a stop word, so it is" if len(set(dropped)) == 1 else "are stop words, so they are"
    return f"{listing(dropped)} {verb} dropped. That leaves {count(left, 'word')}."


def _vocabulary_caption(moment: Moment) -> str:
    story = moment.story
    known = f"The network knows {count(story.layers[0].width, 'word')}"
    if unknown := _with_status(moment, "unknown"):
        return f"{known}, but not {listing(unknown, 2)}. An unknown word is all zeros."
    if story.layers[0].kind == "embedding":
        return f"{known}. Each has its own row in a table of learned numbers, the embedding."
    if story.run.recurrent:
        return f"{known}. Each becomes a one-hot vector: a 1 in its own place, 0 elsewhere."
    return f"{known}, and has one input for each."


def _vocabulary(moment: Moment) -> str:
    story = moment.story
    vocabulary = story.run.model.lexicon.vocabulary
    if len(vocabulary) > NUMBERED_COLUMNS:
        distinct = list({token.word: token for token in story.words}.values())
        return row(moment, [_chips(moment, distinct, marked=True, places=True)])
    read = {token.index for token in story.words}
    cells = "".join(
        f'<span class="{classes("head side", read=i in read)}">'
        f"{escape(fit(word, 120, 13)[0])}</span>"
        + "".join(
            f'<span class="cell {"p5" if i == j else "paper"}">{int(i == j)}</span>'
            for j in range(len(vocabulary))
        )
        for i, word in enumerate(vocabulary)
    )
    size = len(vocabulary)
    table = f'<div class="grid sided tall" style="--across:{size};--down:{size};--cell:40">'
    return row(moment, [Piece(f"{table}{cells}</div>", 0)])


def _encode_caption(moment: Moment) -> str:
    story, token, step = moment.story, moment.word, moment.beat.step
    if token is None:
        return f"Step t = {step}: row {step} of the input enters the network."
    start = f"Step t = {step}: {quote(token.word)}"
    if token.status == "unknown":
        return f"{start} is not in the vocabulary, so it enters as all zeros."
    x = story.run.into(moment.beat.layer, step)
    if isinstance(x, Words):
        return f"{start} enters as a one-hot vector, with its 1 in place {token.index + 1:,}."
    if not x.data.any():
        return f"{start} has a row of zeros in the embedding, so it adds nothing of its own."
    size = count(x.data.shape[1], "number")
    return f"{start} picks row {token.index + 1:,} of the embedding: its word vector of {size}."


def _input(moment: Moment) -> str:
    story = moment.story
    x = story.run.into(moment.beat.layer or 1, moment.beat.step)
    if x.layer == 0:
        most = (
            max(3, min(12, int(row_width(moment) / 80)))
            if isinstance(x, Words)
            else NUMBERED_COLUMNS
        )
        return row(moment, [grid(moment, x, most, now=True)])
    return row(moment, fitted(moment, x, []))


def _count_caption(moment: Moment) -> str:
    if moment.story.words:
        return "The words are counted, and all counts go in at once. Their order is lost."
    rows, width = moment.story.run.signal(0).data.shape
    if rows == 1:
        return f"The input is {count(width, 'number')}, and they all go in at once."
    return f"The {rows} examples go in together, as one matrix."


SPLIT = Phase(
    "split", _split_caption, lambda m: row(m, [_chips(m, m.story.run.tokens, marked=False)])
)
STOP = Phase("stop", _stop_caption, lambda m: row(m, [_chips(m, m.story.run.tokens, marked=True)]))
VOCABULARY = Phase("vocabulary", _vocabulary_caption, _vocabulary)
ENCODE = Phase("encode", _encode_caption, _input)
COUNT = Phase("count", _count_caption, _input)
