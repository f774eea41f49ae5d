"""The first beats: from a sentence to words, and from words to numbers."""

import re
from html import escape
from string import punctuation

from webapp.drawing.wording import count, fit, listing, quote, text_width
from webapp.engine.values import Words
from webapp.explain.caption import Caption
from webapp.explain.moment import Moment
from webapp.explain.script.phrases import class_name, subject
from webapp.explain.script.unread import did_you_mean, dropped_faces
from webapp.explain.story import Phase, Story
from webapp.explain.working.equations import fitted
from webapp.explain.working.grids import NUMBERED_COLUMNS, grid
from webapp.explain.working.pieces import Piece, classes, row, row_width
from webapp.text.words import Token, split_words

_TIDIED = "Capitals become lower case, and punctuation is dropped."
_CONTRACTION = re.compile(r"[A-Za-z'’]+")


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


def _split_caption(moment: Moment) -> Caption:
    words = count(len(moment.story.run.tokens), "word")
    return Caption(
        f"{_question(moment.story)} The sentence becomes {words}.".strip(),
        dropped_faces(moment.story) or _spelled_out(moment) or _TIDIED,
    )


def _question(story: Story) -> str:
    """What the network is there to answer."""
    run = story.run
    if run.classes < 2 or run.model.untrained or not run.model.labels:
        return ""
    if run.classes > 2:
        return f"Which of {run.classes} classes?"
    return f"Is it {class_name(story, 1)} or {class_name(story, 0)}?"


def _spelled_out(moment: Moment) -> str:
    """Say so if one typed word has become several."""
    for typed in (moment.story.recipe.sentence or "").split():
        if len(parts := split_words(typed)) > 1 and _CONTRACTION.fullmatch(
            typed.strip(punctuation)
        ):
            return f"{quote(typed.strip(punctuation))} is spelled out as {quote(' '.join(parts))}."
    return ""


def _stop_caption(moment: Moment) -> Caption:
    dropped, left = _with_status(moment, "stop"), count(len(moment.story.words), "word")
    headline = f"The stop words {listing(dropped, 2)} are dropped."
    if len(set(dropped)) == 1:
        headline = f"The stop word {listing(dropped)} is dropped."
    return Caption(headline, f"Stop words are on a list of words to skip. That leaves {left}.")


def _vocabulary_caption(moment: Moment) -> Caption:
    story, first = moment.story, moment.story.layers[0]
    known = count(first.width, "word")
    if unknown := _with_status(moment, "unknown"):
        return Caption(
            f"The network does not know {listing(unknown, 2)}.",
            f"It knows {known}, and any other is all zeros. {did_you_mean(story)}".strip(),
        )
    if first.kind == "embedding":
        return Caption(
            "Each word becomes a learned vector.",
            f"The network knows {known}. Each has its own row of {count(first.units, 'number')} "
            "in a table, the embedding.",
        )
    if story.run.recurrent:
        return Caption(
            "Each word becomes a one-hot vector.",
            f"The network knows {known}. Each is a 1 in its own place, and 0 everywhere else.",
        )
    drawn = " Only this sentence’s are drawn." if first.width > NUMBERED_COLUMNS else ""
    return Caption("Each known word has its own input.", f"The network knows {known}.{drawn}")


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


def _encode_caption(moment: Moment) -> Caption:
    story, token, step = moment.story, moment.word, moment.beat.step
    if token is None:
        return Caption(f"Row {step} enters at step {step}.", "Each row of the input is one step.")
    headline = f"{subject(moment)} enters at step {step}."
    if token.status == "unknown":
        return Caption(headline, "It is not in the vocabulary, so it enters as all zeros.")
    x, place = story.run.into(moment.beat.layer, step), f"{token.index + 1:,}"
    if isinstance(x, Words):
        detail = f"Its one-hot vector, {moment.name(x)}, has the 1 in place {place}."
    elif x.data.any():
        size = count(x.data.shape[1], "number")
        detail = f"It picks row {place} of the embedding: its word vector of {size}."
    else:
        detail = "It has a row of zeros in the embedding, so it adds nothing of its own."
    return Caption(headline, detail)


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


def _count_caption(moment: Moment) -> Caption:
    if moment.story.words:
        return Caption(
            "The words are counted, so their order is lost.",
            "All the counts go in at once. The same words in any order give the same answer.",
        )
    rows, width = moment.story.run.signal(0).data.shape
    if rows == 1:
        return Caption(f"The input is {count(width, 'number')}.", "It all goes in at once.")
    return Caption(f"The {rows} examples go in together.", "They are stacked as one matrix.")


SPLIT = Phase(
    "split", _split_caption, lambda m: row(m, [_chips(m, m.story.run.tokens, marked=False)])
)
STOP = Phase("stop", _stop_caption, lambda m: row(m, [_chips(m, m.story.run.tokens, marked=True)]))
VOCABULARY = Phase("vocabulary", _vocabulary_caption, _vocabulary)
ENCODE = Phase("encode", _encode_caption, _input)
COUNT = Phase("count", _count_caption, _input)
