"""The verdict in words, with what it rests on."""

from webapp.drawing.wording import count, listing, number, percent, quote
from webapp.explain.caption import Caption
from webapp.explain.moment import Moment
from webapp.explain.script.padding import moved_by_padding
from webapp.explain.script.phrases import chance, class_name, standing_at, word_at
from webapp.explain.script.unread import did_you_mean, dropped_faces, in_their_place
from webapp.explain.story import Story
from webapp.runs.course import NOTICEABLE
from webapp.runs.influence import LEFT_OUT_UP_TO, influence, is_quick
from webapp.runs.predictions import Standing
from webapp.runs.spellings import answer_to

LONE_SOFTMAX = Caption(
    "A softmax over one unit is always 1, whatever the input.", "Two classes take a sigmoid."
)


def verdict_caption(moment: Moment) -> Caption:
    """The answer, and then the first that applies: what went unread, what counted most, how."""
    story = moment.story
    if story.run.knows_nothing:
        words = listing([token.word for token in story.words], 2)
        return Caption(
            "No verdict: this network knows none of these words.",
            f"For {words} it saw only {in_their_place(story)}. {did_you_mean(story)}".strip(),
        )
    if story.run.classes == 1:
        return LONE_SOFTMAX
    if story.run.model.untrained:
        return Caption(
            "This network is untrained, so its output is no judgement.", "Its weights are random."
        )
    return Caption(_headline(story), _unread(story) or f"{_how(story)} {_resting(story)}".strip())


def _headline(story: Story) -> str:
    prediction = story.prediction
    name = class_name(story, prediction.favoured)
    p = percent(prediction.probabilities[prediction.favoured])
    if prediction.standing is Standing.SURE:
        return f"The verdict is {name}, at {p}."
    if prediction.leans:
        return f"The verdict leans {name}, at {p}."
    if prediction.is_binary:
        return f"The verdict is unsure: {standing_at(story, prediction)} is too near a half."
    return f"The verdict is unsure: no class gets over half, and {name} leads with {p}."


def _how(story: Story) -> str:
    if not story.prediction.is_binary:
        return "Softmax turns the scores into shares of 100%."
    score = story.run.output.inputs[0].data[story.focus.example, 0]
    return f"The sigmoid turns {number(score)} into {standing_at(story, story.prediction)}."


def _unread(story: Story) -> str:
    """Unknown words and typed faces, if the verdict is weak or reading them would change it."""
    prediction = story.prediction
    if story.corrected:
        better = answer_to(story.run, story.corrected)
        if better.is_judgement and not better.agrees_with(prediction):
            typed, meant = list(story.spellings), listing([*story.spellings.values()])
            unread = listing(typed) if len(typed) == 1 else count(len(typed), "word")
            answer = chance(story, better.favoured, better.probabilities[better.favoured])
            return f"It could not read {unread}. With {meant}, it would say {answer}."
    if prediction.standing is Standing.SURE:
        return ""
    if unknown := [token.word for token in story.words if token.status == "unknown"]:
        saw = f"It does not know {listing(unknown, 2)}, and saw {in_their_place(story)}."
        return f"{saw} {did_you_mean(story)}".strip()
    return dropped_faces(story)


def _resting(story: Story) -> str:
    if moved := moved_by_padding(story):
        return moved
    if 1 < len(story.words) <= LEFT_OUT_UP_TO and is_quick(story.run):
        return _without_a_word(story)
    step = story.course.decisive_step
    if step is None:
        return ""
    return f"Its biggest step that way came on {word_at(story, step)}."


def _without_a_word(story: Story) -> str:
    prediction = story.prediction
    lost = influence(story.run)
    support = lost if prediction.favoured == prediction.followed else -lost
    if prediction.side is None:
        support = abs(lost)
    place = int(support.argmax())
    if support[place] < NOTICEABLE:
        return "No single word is needed for that."
    word = story.words[place].word
    without = min(max(prediction.probabilities[prediction.followed] - lost[place], 0.0), 1.0)
    answer = chance(story, prediction.followed, without)
    one = "one " if sum(token.word == word for token in story.words) > 1 else ""
    needed = f"{one}{quote(word, 16)} it would be {answer}."
    step = story.course.decisive_step
    if step is None or story.words[step - 1].word == word:
        return f"Without {needed}"
    return f"It moved most on {word_at(story, step)}, but without {needed}"
