"""What a run gives for the named blanks of a step."""

from webapp.drawing.wording import number, percent
from webapp.explain.chances import chances
from webapp.explain.story import Story
from webapp.explain.verdicts import verdict
from webapp.panels import ledger
from webapp.runs.predictions import perplexity


def facts_of(story: Story, step: int) -> dict[str, str]:
    """`step` is the time step of the beat that is shown, or 0 for a beat outside time."""
    run, counts = story.run, ledger.context(story)
    facts = {
        "parameters": counts["total"],
        "parameter sum": counts["sum"],
        "pytorch parameters": counts["torch"],
        "steps": str(run.steps),
        "vocabulary": f"{len(run.model.lexicon.vocabulary):,}",
    }
    if story.loss:
        facts["loss"] = number(story.loss.data.item())
    if not run.every_step:
        facts |= _one_answer(story)
    elif step and run.classes:
        facts |= _bars(story, step)
    if run.following:
        facts |= _text(story)
    return facts


def _one_answer(story: Story) -> dict[str, str]:
    output = story.run.outputs[story.focus.example, 0]
    return {
        "output": number(output),
        "1 - output": number(1 - output),
        "verdict": verdict(story.prediction),
    }


def _bars(story: Story, step: int) -> dict[str, str]:
    run, p = story.run, chances(story, step)
    facts = {
        "likeliest": run.model.class_name(int(p.argmax())),
        "likeliest share": percent(p.max()),
    }
    if step <= len(run.following) and (place := run.following[step - 1].place) >= 0:
        facts |= {"next token": run.model.class_name(place), "next share": percent(p[place])}
    return facts


def _text(story: Story) -> dict[str, str]:
    # The first step reads the start mark, which is no part of the text.
    facts = {"written": story.run.model.lexicon.joined(token.word for token in story.words[1:])}
    if story.loss:
        facts["perplexity"] = number(perplexity(story.loss.data.item()), 1)
    return facts
