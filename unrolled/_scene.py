"""What `show` opens: a page, and the state of its link."""

from typing import Any, NamedTuple

from unrolled._inputs import plain, rows_read, understood
from unrolled._loading import held
from unrolled._tracing import ask
from webapp.drawing.wording import one_line, quote
from webapp.errors import Refusal
from webapp.explain.links import fragment_of
from webapp.explain.recipe import Page
from webapp.models.held import Held
from webapp.models.model import Lexicon

# To type in the place of a mark for unknown words, such as “<unk>”, which would lose its brackets.
UNKNOWN_WORDS = ("unknown", "unk", "oov", "xxxx", "□")


class Scene(NamedTuple):
    """A run that the stage can draw. Its model stays in memory for as long as this is kept."""

    held: Held
    page: Page
    # The fields that a link and a recipe have in common.
    state: dict[str, Any]
    verdict_beat: int

    @property
    def fragment(self) -> str:
        return fragment_of(
            {
                name: ",".join(map(str, value)) if isinstance(value, list) else value
                for name, value in self.state.items()
            }
        )


def scene_of(source: object, given: object, target: object) -> Scene:
    """Anything that the page would refuse is refused here, where the caller sees it."""
    model = held(source)
    page: Page = "recurrent" if model.model.network.cell else "feedforward"
    sentence, words, rows = understood(given, model.model)
    state: dict[str, Any] = {"model": model.key}
    if rows is not None:
        ask("/api/trace", {"model": model.key, "inputs": rows})
        state["numbers"] = one_line(rows)
    else:
        state["sentence"] = sentence if words is None else _typed(words, model.model.lexicon)
        if not model.model.lexicon.vocabulary:
            raise Refusal("This model has no vocabulary, so it cannot read words. Give it numbers.")
    if (classes := plain(target)) is not None:
        state["target"] = classes if isinstance(classes, list) else [classes]
    outline = ask("/api/storyboard", state | {"page": page})["outline"]
    return Scene(model, page, state, outline["verdict_beat"])


def _typed(words: list[str], lexicon: Lexicon) -> str:
    """A sentence that is read as just these words, since the page has a box for text."""
    wanted = rows_read(lexicon.listed(words))
    spellings = [_spelling(word, lexicon) for word in words]
    sentence = ("" if lexicon.tokeniser == "letters" else " ").join(spellings)
    if rows_read(lexicon.tokens(sentence)) != wanted:
        raise Refusal(
            "The page reads a sentence, and no sentence is split into just these words. "
            "Give it a sentence, or run the words with `trace`."
        )
    return sentence


def _spelling(word: str, lexicon: Lexicon) -> str:
    wanted = rows_read(lexicon.listed([word]))
    for spelling in (word, *UNKNOWN_WORDS):
        if rows_read(lexicon.tokens(spelling)) == wanted:
            return spelling
    raise Refusal(
        f"The page reads a sentence, where {quote(word)} would be dropped or split. "
        "Leave it out, or run the words with `trace`."
    )
