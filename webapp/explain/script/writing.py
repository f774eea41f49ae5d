"""A writer's beats: its guess at the next token, the token that comes, and the whole text."""

from webapp.drawing.wording import capitalised, count, number, percent, precise, quote
from webapp.engine.sampling import lot
from webapp.explain.caption import Caption
from webapp.explain.chances import NEXT_TOKEN, chances, is_tempered, place_written
from webapp.explain.moment import Moment
from webapp.explain.script import dense, step_losses
from webapp.explain.script.phrases import RECENT, class_name, quoted_steps, word_at
from webapp.explain.script.tagging import output_working
from webapp.explain.story import Phase, Story
from webapp.explain.working.bars import BARS, DOWN, class_bars
from webapp.explain.working.chips import Chip, chips
from webapp.explain.working.pieces import DIVIDER, boxed, row, row_width
from webapp.runs.writing import Origin

# A text of more characters than the first goes on the second line.
LONGEST_HEADLINE, LONGEST_QUOTED = 74, 260
# The working has room for a second column of bars from this width.
TWO_COLUMNS = 760


def _guess_caption(moment: Moment) -> Caption:
    story, step = moment.story, moment.beat.step
    if not story.words:
        return Caption(f"Row {step} gives each token a probability.")
    p, noun = chances(story, step), story.noun
    best = int(p.argmax())
    past = quoted_steps(story, range(1, step + 1), RECENT[noun])
    guess = f"{class_name(story, best)}, at {percent(p[best])}"
    headline = f"After {past}, the likeliest next {noun} is {guess}."
    if step == 1:
        headline = f"The bars are its guesses: the likeliest first {noun} is {guess}."
    detail = f"Softmax turns {count(len(p), 'score')} into shares of 100%, one for each token."
    temperature = story.recipe.temperature
    if is_tempered(story, step):
        effect = "sharpens" if temperature < 1 else "flattens"
        own = percent(story.run.answers[step - 1].data[0, best])
        detail = (
            f"Dividing the scores by the temperature, {temperature:g}, {effect} the bars. "
            f"At 1 it would get {own}."
        )
    return Caption(headline, detail, f"Likeliest: {class_name(story, best)}")


def _next_caption(moment: Moment) -> Caption:
    story, step = moment.story, moment.beat.step
    place, origin = story.run.following[step - 1]
    if origin is Origin.TYPED:
        return _typed_caption(story, step)
    name, p = class_name(story, place), percent(chances(story, step)[place])
    headline = f"The network gives {name} {p}, and the draw lands on it."
    if origin is Origin.CHOSEN:
        headline = f"{capitalised(name)} is chosen, not drawn. The network gives it {p}."
    elif not story.recipe.temperature:
        headline = f"At temperature 0 nothing is drawn: it takes the likeliest, {name}."
    detail = f"That {story.noun} comes round as the next input: it is fed its own output."
    if place == story.run.model.lexicon.end:
        detail = "That ends the text. When to stop is one more thing that it guesses."
    elif origin is Origin.CHOSEN:
        detail = "It goes in as the next input, and the network draws on from there."
    if not moment.viewport.fixed:
        detail += " Click a bar to choose another."
    return Caption(headline, detail, f"{capitalised(name)}: {p}")


def _typed_caption(story: Story, step: int) -> Caption:
    place, loss = story.run.following[step - 1].place, story.step_loss(step)
    if loss is None:
        word = word_at(story, step + 1)
        return Caption(
            f"Next you typed {word}, which the network does not know.",
            "It has no bar for that, so this step is left out of the loss.",
            f"{capitalised(word)} is unknown.",
        )
    name, surprise = class_name(story, place), number(loss.data.item())
    p = percent(chances(story, step)[place])
    headline = f"You typed {name}. The network gave it {p}: a surprise of {surprise}."
    detail = (
        f"The true {story.noun} goes in next, whatever the network expected. "
        "Training feeds it so too, which is called teacher forcing."
    )
    if place == story.run.model.lexicon.end:
        headline = f"Your text ends here. The network gave that {p}: a surprise of {surprise}."
        detail = "Surprise is this step’s loss: the less it gave to what came, the larger."
    return Caption(headline, detail, f"{capitalised(name)}: {p}, surprise {surprise}")


def _next(moment: Moment) -> str:
    story, step = moment.story, moment.beat.step
    p, written = chances(story, step), place_written(story, step)
    if written is None and (loss := story.step_loss(step)):
        return step_losses.step_working(moment, loss)
    most = BARS if row_width(moment) >= TWO_COLUMNS else DOWN
    bars = class_bars(moment, p, most=most, choosing=written)
    place, origin = story.run.following[step - 1]
    if origin is not Origin.DRAWN or not story.recipe.temperature:
        return row(moment, [bars])
    start, drawn = float(p[:place].sum()), lot(story.recipe.draw, step)
    said = (
        f"All {len(p):,} chances lie end to end from 0 to 1, in the vocabulary’s order. That of "
        f"{class_name(story, place)} runs from {precise(start)} to {precise(start + p[place])}."
    )
    return row(moment, [bars, DIVIDER, boxed("", precise(drawn), "a random number", "paper")], said)


def _text_caption(moment: Moment) -> Caption:
    story, run = moment.story, moment.story.run
    lexicon = run.model.lexicon
    noun = "token" if lexicon.tokeniser == "words and punctuation" else story.noun
    written = count(run.steps - 1 - run.typed, noun)
    text = lexicon.joined(token.word for token in story.words[1:])
    if len(text) > LONGEST_HEADLINE:
        ending = "and was stopped" if len(run.following) < run.steps else "and then the end mark"
        start = "…" if len(text) > LONGEST_QUOTED else ""
        shown = quote(start + text[-LONGEST_QUOTED:], LONGEST_QUOTED + 1)
        return Caption(f"It wrote {written}, {ending}.", shown)
    if run.steps == 1:
        return Caption("It ended at once, and wrote nothing.", "Draw again, or type a beginning.")
    detail = f"It added {written} to yours, each from its own guesses."
    if not run.typed:
        detail = f"That is {written}, each from its own guesses."
    if run.steps - 1 == run.typed:
        detail = "It added nothing: the end mark came straight after yours."
    if len(run.following) < run.steps:
        detail = f"It was stopped after {written}, as no end mark had come."
    if run.model.untrained:
        detail += " Its weights are random, so this is noise."
    elif not story.recipe.temperature:
        detail += " Always taking the likeliest gives the same text every time."
    stop = "" if text.endswith((".", "!", "?")) else "."
    return Caption(f"It wrote {quote(text, LONGEST_HEADLINE)}{stop}", detail)


def _text(moment: Moment) -> str:
    story = moment.story
    shown = []
    for step, (place, origin) in enumerate(story.run.following, 1):
        if place < 0:
            shown.append(Chip(story.words[step].word, "unknown", "unknown"))
        else:
            look = "known" if origin is Origin.TYPED else "written"
            name = story.run.model.class_name(place)
            shown.append(Chip(name, percent(chances(story, step)[place]), look))
    return row(moment, [chips(moment, shown)], "Beside each: the chance that it had.")


GUESS = Phase("guess", _guess_caption, output_working, dense.ACTIVATE.computes)
NEXT = Phase(NEXT_TOKEN, _next_caption, _next)
TEXT = Phase("text", _text_caption, _text)
