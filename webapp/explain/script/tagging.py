"""The beats of a network that gives each step a class of its own."""

from webapp.drawing.wording import capitalised, count, percent
from webapp.explain.caption import Caption
from webapp.explain.chances import chances, is_tempered
from webapp.explain.moment import Moment
from webapp.explain.script import dense
from webapp.explain.script.phrases import class_name, subject, word_at
from webapp.explain.story import Phase, Story
from webapp.explain.working.bars import DOWN, class_bars
from webapp.explain.working.chips import Chip, chips
from webapp.explain.working.equations import fitted
from webapp.explain.working.pieces import DIVIDER, row
from webapp.runs.prominence import largest

# Universal Dependencies' parts of speech, where the name does not say it.
PARTS_OF_SPEECH = {
    "ADJ": "an adjective",
    "ADP": "a preposition",
    "ADV": "an adverb",
    "AUX": "a helping verb",
    "CCONJ": "a joining word",
    "DET": "a determiner",
    "INTJ": "an interjection",
    "NUM": "a number",
    "PART": "a particle",
    "PRON": "a pronoun",
    "PROPN": "a name",
    "PUNCT": "punctuation",
    "SCONJ": "a word that opens a clause",
    "SYM": "a symbol",
    "X": "none of the others",
}
GUESSABLE = ("ADJ", "ADV", "NUM", "PUNCT")
KEY_IN_CAPTION, KEY_IN_WORKING = 3, 6
# A second class is worth naming from this probability.
RIVAL = 0.05


def _tag_caption(moment: Moment) -> Caption:
    story, step, word = moment.story, moment.beat.step, capitalised(subject(moment))
    p = chances(story, step)
    best, *others = largest(p, 2)
    name = class_name(story, best)
    if story.run.model.untrained:
        return Caption(f"{word} gets an output of its own.", "The weights are random.", word)
    meaning = PARTS_OF_SPEECH.get(story.run.model.label(best))
    headline = f"{word} is tagged {name}{f', {meaning},' if meaning else ''} at {percent(p[best])}."
    rivals = [
        f"Its second guess is {class_name(story, k)}, at {percent(p[k])}."
        for k in others
        if p[k] >= RIVAL
    ]
    return Caption(headline, " ".join([*rivals, _what_it_saw(moment)]), f"{word}: {name}")


def _what_it_saw(moment: Moment) -> str:
    run, noun = moment.story.run, moment.story.noun
    if moment.word and moment.word.status == "unknown":
        return f"It does not know this {noun}, so it goes by the others alone."
    if run.both_ways:
        return "It has read the whole input, on both sides."
    if moment.beat.step == run.steps:
        return "It has now read the whole input."
    return f"It has read no later {noun}, and cannot change its mind when it does."


def output_working(moment: Moment) -> str:
    """A step's activation, beside its likeliest classes."""
    story, step = moment.story, moment.beat.step
    lone = story.run.output.data.shape[1] < story.run.classes
    said = foot = ""
    if is_tempered(story, step):
        temperature = f"{story.recipe.temperature:g}"
        foot = f"at temperature {temperature}"
        said = f"ŷ is at temperature 1. For the bars, each score is first divided by {temperature}."
    bars = class_bars(moment, chances(story, step), lone=lone, most=DOWN, foot=foot)
    return row(moment, fitted(moment, moment.value("a"), [DIVIDER, bars]), said)


def least_sure(story: Story) -> int:
    """The step whose likeliest class is the least likely."""
    return min(story.run.steps_of(0), key=lambda step: chances(story, step).max())


def _tags_caption(moment: Moment) -> Caption:
    story = moment.story
    steps = count(story.run.steps, story.noun)
    if story.run.classes < 2:
        return Caption(f"For {steps}, there are as many outputs.", "One layer made them all.")
    if story.run.model.untrained:
        return Caption(
            "This network is untrained, so its tags mean nothing.", "Its weights are random."
        )
    step = least_sure(story)
    p = chances(story, step)
    name = class_name(story, int(p.argmax()))
    how = "reading both ways" if story.run.both_ways else "reading forward only"
    return Caption(
        f"Each {story.noun} has its own tag, from {how}.",
        f"It is least sure of {word_at(story, step)}: {name}, at {percent(p.max())}. "
        f"{_key(story, KEY_IN_CAPTION)}".strip(),
    )


def _key(story: Story, most: int) -> str:
    """What the tags on the stage stand for, where their names do not say."""
    given = (story.run.model.label(int(chances(story, k).argmax())) for k in story.run.steps_of(0))
    tags = [tag for tag in dict.fromkeys(given) if tag in PARTS_OF_SPEECH and tag not in GUESSABLE]
    key = "; ".join(f"{tag} is {PARTS_OF_SPEECH[tag]}" for tag in tags[:most])
    return key and f"{key}."


def _tags(moment: Moment) -> str:
    story = moment.story
    names = [token.word for token in story.words] or [f"row {k}" for k in story.run.steps_of(0)]
    tags = [
        story.run.model.class_name(int(chances(story, step).argmax())) if story.run.classes else ""
        for step in story.run.steps_of(0)
    ]
    shown = chips(moment, [Chip(*pair) for pair in zip(names, tags, strict=True)])
    return row(moment, [shown], _key(story, KEY_IN_WORKING) if story.run.classes else "")


TAG = Phase("tag", _tag_caption, output_working, dense.ACTIVATE.computes)
TAGS = Phase("tags", _tags_caption, _tags)
