"""How long Play stays on each beat."""

from webapp.explain.moment import Moment
from webapp.explain.recipe import Viewport
from webapp.explain.story import Story

WORDS_A_SECOND = 3


def seconds(story: Story) -> list[float]:
    """Each beat's own time, or the time to read its headline if it teaches or decides."""
    run = story.run
    found: list[float] = []
    read: list[int] = []
    for first, passage in story.script.passages():
        found += passage.seconds
        read += [first + place for place in passage.teaching]
    if run.recurrent and (step := story.course.decisive_step):
        read.append(story.script.beat_of(run.states[step - 1]) or 0)
    for index in read:
        moment = Moment(story, index, Viewport())
        words = len(moment.beat.phase.caption(moment).headline.split())
        found[index] = max(found[index], round(words / WORDS_A_SECOND, 1))
    return found
