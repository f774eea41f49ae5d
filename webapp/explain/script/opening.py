"""The first beats: from a sentence to words, and from words to numbers."""

import re
from html import escape
from string import punctuation

from webapp.drawing.wording import capitalised, count, fit, listing, quote
from webapp.engine.run import BOTH
from webapp.engine.values import Words
from webapp.explain.caption import Caption
from webapp.explain.moment import Moment
from webapp.explain.script.phrases import class_name, subject
from webapp.explain.script.unread import did_you_mean, dropped_faces, in_their_place
from webapp.explain.story import Phase, Story
from webapp.explain.working.chips import Chip, chips
from webapp.explain.working.equations import fitted, sizes
from webapp.explain.working.grids import NUMBERED_COLUMNS, grid
from webapp.explain.working.pieces import Piece, classes, row, row_width
from webapp.models.model import visible
from webapp.models.preprocessing import Preprocessing
from webapp.text.words import Token, split_words

_TIDIED = {
    "words": "Capitals become lower case, and punctuation is dropped.",
    "words and punctuation": "Capitals become lower case, and each punctuation mark is a token.",
    "letters": "Capitals become lower case, and a space counts as a letter.",
}
_CONTRACTION = re.compile(r"[A-Za-z'’]+")


def _chips(moment: Moment, tokens: list[Token], *, marked: bool, places: bool = False) -> Piece:
    """The tokens, `marked` as known, unknown or dropped, or with their `places`."""

    def chip(token: Token) -> Chip:
        status = token.status if marked else "known"
        notes = ["unknown"] if status == "unknown" else []
        if places and token.index >= 0:
            notes.append(_place(moment.story, token))
        return Chip(token.word, ": ".join(notes), status)

    return chips(moment, [*map(chip, tokens)])


def _place(story: Story, token: Token) -> str:
    """An imported model's rows are counted from 0, as its notebook counts them."""
    if story.run.model.lexicon.preprocessing:
        return f"index {token.index:,}"
    return f"row {token.index + 1:,}"


def _with_status(moment: Moment, status: str) -> list[str]:
    return [token.word for token in moment.story.run.given if token.status == status]


def _split_caption(moment: Moment) -> Caption:
    story = moment.story
    if story.run.model.writes:
        return _beginning_caption(story)
    tokeniser, steps = story.run.model.lexicon.tokeniser, story.run.model.lexicon.preprocessing
    words = count(len(story.run.tokens), "token" if "punctuation" in tokeniser else story.noun)
    if steps and steps.start is not None:
        words = f"a start mark and {count(len(story.run.tokens) - 1, story.noun)}"
    headline = f"{_question(story)} The sentence becomes {words}.".strip()
    if steps:
        return Caption(headline, _as_trained(steps))
    return Caption(headline, dropped_faces(story) or _spelled_out(moment) or _TIDIED[tokeniser])


def _as_trained(steps: Preprocessing) -> str:
    case = "Capitals stay" if steps.lower == "none" else "Capitals become lower case"
    drops = set(".,!?") <= set(steps.removed + steps.separators)
    return f"{case}, and punctuation {'is dropped' if drops else 'stays where it is'}."


def _beginning_caption(story: Story) -> Caption:
    noun, typed = story.noun, story.run.typed
    headline = f"At each step, this network guesses the next {noun}."
    if not typed:
        return Caption(headline, "You gave it no beginning, so it has only a start mark to go on.")
    text = "your beginning" if story.recipe.write else "your text"
    return Caption(headline, f"It gets a start mark, and then {text}: {count(typed, noun)}.")


def _question(story: Story) -> str:
    """What the network is there to answer."""
    run = story.run
    if run.classes < 2 or run.model.untrained or not run.model.labels:
        return ""
    if run.every_step:
        return f"Which tag for each {story.noun}?"
    if run.classes > 2:
        return f"Which of {run.classes:,} classes?"
    return f"Is it {class_name(story, 1)} or {class_name(story, 0)}?"


def _spelled_out(moment: Moment) -> str:
    """Say so if one typed word has become several."""
    if moment.story.noun == "letter":
        return ""
    for typed in (moment.story.recipe.sentence or "").split():
        if len(parts := split_words(typed)) > 1 and _CONTRACTION.fullmatch(
            typed.strip(punctuation)
        ):
            return f"{quote(typed.strip(punctuation))} is spelled out as {quote(' '.join(parts))}."
    return ""


def _stop_caption(moment: Moment) -> Caption:
    dropped, left = _with_status(moment, "stop"), count(len(moment.story.words), "word")
    if steps := moment.story.run.model.lexicon.preprocessing:
        why = _why_dropped(moment.story, steps, dropped)
        verb = "is" if len(set(dropped)) == 1 else "are"
        return Caption(f"{listing(dropped, 2)} {verb} dropped.", f"{why} That leaves {left}.")
    headline = f"The stop words {listing(dropped, 2)} are dropped."
    if len(set(dropped)) == 1:
        headline = f"The stop word {listing(dropped)} is dropped."
    return Caption(headline, f"Stop words are on a list of words to skip. That leaves {left}.")


def _why_dropped(story: Story, steps: Preprocessing, dropped: list[str]) -> str:
    lexicon = story.run.model.lexicon
    found = [lexicon.token(word) for word in dropped]
    skipped = [token for token in found if token.status == "stop" or token.index == steps.mask]
    reasons = []
    if any(token.status != "known" for token in skipped):
        reasons.append(f"This network skips {story.noun}s that it does not know.")
    elif skipped:
        reasons.append("Its mask skips that index.")
    if len(skipped) < len(found):
        reasons.append(f"It reads only the {steps.keep} {steps.most:,}.")
    return " ".join(reasons) or "They are on a list of words to skip."


def _vocabulary_caption(moment: Moment) -> Caption:
    story, first = moment.story, moment.story.layers[0]
    noun, known = story.noun, count(first.width, story.noun)
    if story.run.model.writes:
        known = f"{count(first.width - 1, noun)} and a mark"
    if unknown := _with_status(moment, "unknown"):
        other = in_their_place(story)
        other = "is all zeros" if other == "zeros" else f"becomes {other}"
        return Caption(
            f"The network does not know {listing([*map(visible, unknown)], 2)}.",
            f"It knows {known}, and any other {other}. {did_you_mean(story)}".strip(),
        )
    if first.kind == "embedding":
        return Caption(
            f"Each {noun} becomes a learned vector.",
            f"The network knows {known}. Each has its own row of {count(first.units, 'number')} "
            "in a table, the embedding.",
        )
    if story.run.recurrent:
        return Caption(
            f"Each {noun} becomes a one-hot vector.",
            f"The network knows {known}. Each is a 1 in its own place, and 0 everywhere else.",
        )
    drawn = " Only this sentence’s are drawn." if first.width > NUMBERED_COLUMNS else ""
    return Caption("Each known word has its own input.", f"The network knows {known}.{drawn}")


def _vocabulary(moment: Moment) -> str:
    story = moment.story
    lexicon = story.run.model.lexicon
    vocabulary, words = lexicon.vocabulary, [t for t in story.run.given if t.status != "stop"]
    if len(vocabulary) > NUMBERED_COLUMNS:
        distinct = list({token.word: token for token in words}.values())
        return row(moment, [_chips(moment, distinct, marked=True, places=True)])
    read = {token.index for token in words}
    cells = "".join(
        f'<span class="{classes("head side", read=i in read)}">'
        f"{escape(fit(lexicon.shown(i), 120, 13)[0])}</span>"
        + "".join(
            f'<span class="cell {"p5" if i == j else "paper"}">{int(i == j)}</span>'
            for j in range(len(vocabulary))
        )
        for i in range(len(vocabulary))
    )
    size = len(vocabulary)
    table = f'<div class="grid sided tall" style="--across:{size};--down:{size};--cell:40">'
    return row(moment, [Piece(f"{table}{cells}</div>", 0)])


def _encode_caption(moment: Moment) -> Caption:
    story, token, step = moment.story, moment.word, moment.beat.step
    if token is None:
        return Caption(f"Row {step} enters at step {step}.", "Each row of the input is one step.")
    headline = f"{capitalised(subject(moment))} enters at step {step}."
    if moment.layer.backward:
        headline = f"The backward layer reads {subject(moment)}."
        if step == story.run.steps:
            headline = f"A second layer reads backward, starting from {subject(moment)}."
    if token.status == "unknown":
        entering = "all zeros" if token.index < 0 else f"{_place(story, token)}"
        return Caption(headline, f"It is not in the vocabulary, so it enters as {entering}.")
    x = story.run.into(moment.beat.layer, step)
    if isinstance(x, Words):
        detail = f"Its one-hot vector, {moment.name(x)}, has the 1 in place {token.index + 1:,}."
    elif x.data.any():
        size = count(x.data.shape[1], "number")
        detail = f"It picks {_place(story, token)} of the embedding: its word vector of {size}."
    else:
        detail = "It has a row of zeros in the embedding, so it adds nothing of its own."
    return Caption(headline, detail)


def _rise_caption(moment: Moment) -> Caption:
    story, layer = moment.story, moment.beat.layer
    below = story.run.source(layer)
    source = f"both states of layer {story.run.model.network.level(below)}"
    if not story.layers[below - 1].backward:
        source = f"the new state of {story.layer_title(below)}"
    return Caption(
        f"{capitalised(story.layer_title(layer))} reads {source}.",
        f"It never sees {subject(moment)} itself. It has its own weights and its own memory.",
    )


def _join_caption(moment: Moment) -> Caption:
    summary = moment.story.run.model.network.summary
    if not moment.beat.step and summary == "mean of steps":
        return Caption("The two directions’ means are put side by side.")
    if not moment.beat.step and summary == "last position":
        return Caption(
            "The two states at the last position are put side by side.",
            "The forward layer has read everything by then, but the backward one only that step.",
        )
    if not moment.beat.step:
        return Caption(
            "The two directions’ last states are put side by side.",
            "Each has read the whole input: one ends at its last step, and the other at its first.",
        )
    return Caption(
        f"The two states of {subject(moment)} are put side by side.",
        "One has read up to here from the start, and the other back to here from the end.",
    )


def _average_caption(moment: Moment) -> Caption:
    run = moment.story.run
    padded = run.stretch.count if run.stretch else 0
    detail = "Each step counts equally, so an early one need not be remembered to the end."
    if padded:
        detail = f"Each step counts equally, and the padding is {padded:,} of them."
    return Caption(f"The states of {count(run.steps + padded, 'step')} are averaged.", detail)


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
    if story.run.pass_of(x.layer) and x.name != BOTH:
        return row(moment, [grid(moment, x, sizes(moment)[0], now=True)])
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
    "split", _split_caption, lambda m: row(m, [_chips(m, m.story.run.given, marked=False)])
)
STOP = Phase("stop", _stop_caption, lambda m: row(m, [_chips(m, m.story.run.tokens, marked=True)]))
VOCABULARY = Phase("vocabulary", _vocabulary_caption, _vocabulary)
ENCODE = Phase("encode", _encode_caption, _input)
RISE = Phase("rise", _rise_caption, _input)
JOIN = Phase("join", _join_caption, _input)
AVERAGE = Phase("average", _average_caption, lambda m: row(m, fitted(m, m.values[0], [])))
COUNT = Phase("count", _count_caption, _input)
