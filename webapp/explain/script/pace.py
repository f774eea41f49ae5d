"""How long Play stays on each beat, and what there is time to read."""

from webapp.explain.caption import Caption
from webapp.explain.moment import Moment
from webapp.explain.recipe import Viewport
from webapp.explain.script.forward import SHORT
from webapp.explain.story import Story

WORDS_A_SECOND = 3


def seconds(story: Story) -> list[float]:
    """Each beat's own time, or the time to read its headline if Play waits for that."""
    found = [beat.seconds for beat in story.beats]
    teaching = [index for index, beat in enumerate(story.beats) if beat.teaches]
    for index in [*teaching, *_words_read(story)]:
        moment = Moment(story, index, Viewport())
        found[index] = max(found[index], _reading(moment.beat.phase.caption(moment)))
    return found


def while_playing(moment: Moment, caption: Caption) -> str:
    """The caption's brief form, if Play leaves the beat before its headline can be read."""
    waits = moment.beat.teaches or moment.index in _words_read(moment.story)
    return "" if waits or _reading(caption) <= moment.beat.seconds else caption.brief


def _reading(caption: Caption) -> float:
    return round(len(caption.headline.split()) / WORDS_A_SECOND, 1)


def _words_read(story: Story) -> list[int]:
    """The last beat of each word of a short sentence, or else of the word that decides."""
    if not story.run.recurrent:
        return []
    states = story.run.states
    if len(states) > SHORT:
        step = story.course.decisive_step
        states = [states[step - 1]] if step else []
    return [story.script.beat_of(state) or 0 for state in states]
