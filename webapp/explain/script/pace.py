"""How long Play stays on each beat, and what there is time to read."""

from webapp.explain.caption import Caption
from webapp.explain.moment import Moment
from webapp.explain.recipe import Viewport
from webapp.explain.script.forward import SHORT
from webapp.explain.story import Story

WORDS_A_SECOND = 3


def seconds(story: Story) -> list[float]:
    """Each beat's own time, or the time to read its headline if Play waits for that."""
    found: list[float] = []
    read = _words_read(story)
    for first, passage in story.script.passages():
        found += passage.seconds
        read += [first + place for place in passage.teaching]
    for index in read:
        moment = Moment(story, index, Viewport())
        found[index] = max(found[index], _reading(moment.beat.phase.caption(moment).headline))
    return found


def while_playing(moment: Moment, caption: Caption) -> str:
    """The one line that there is time for, if Play leaves before the whole caption is read."""
    given = moment.beat.seconds
    if _reading(f"{caption.headline} {caption.detail}") <= given:
        return ""
    waits = moment.index in _words_read(moment.story)
    if waits or _reading(caption.headline) <= given or not caption.brief:
        return caption.headline
    return caption.brief


def _reading(text: str) -> float:
    return round(len(text.split()) / WORDS_A_SECOND, 1)


def _words_read(story: Story) -> list[int]:
    """The last beat of each word of a short sentence, or else of the word that decides."""
    if not story.run.recurrent or story.run.every_step or story.run.both_ways:
        return []
    states = story.run.states
    if len(states) > SHORT:
        step = story.course.decisive_step
        states = [states[step - 1]] if step else []
    return [story.script.beat_of(state) or 0 for state in states]
