"""What an imported network's outputs mean: logits or plain numbers, and the names of classes."""

from dataclasses import dataclass, field, replace

from webapp import limits
from webapp.engine.layers import Dense, Layer
from webapp.importers.found import Found
from webapp.importers.options import Options
from webapp.importers.reading import Reading
from webapp.models.model import Returns

IMDB_LABELS = ["negative", "positive"]


@dataclass
class Classes:
    """The last layer as it is shown, and what goes with it."""

    last: Layer
    returns: Returns = "outputs"
    labels: list[str] = field(default_factory=list)
    # The two options as they were used. Labels that a user need not see in a form are left out.
    logits: bool | None = None
    named: list[str] | None = None
    notes: list[str] = field(default_factory=list)


def classes_of(found: Found, reading: Reading, options: Options) -> Classes:
    """Give a last layer of scores its sigmoid or softmax, and name its classes."""
    classes = Classes(found.network.layers[-1])
    if isinstance(classes.last, Dense) and classes.last.activation == "linear":
        is_likely = bool(reading.lexicon.vocabulary or options.labels)
        _settle_scores(classes, found, options, is_likely=is_likely)
    last, words = classes.last, reading.lexicon.vocabulary
    is_binary = last.activation == "sigmoid" and last.units == 1
    count = 2 if is_binary else last.units
    if options.labels:
        classes.labels = classes.named = list(options.labels)
    elif not last.backward and (is_binary or last.activation == "softmax"):
        classes.named = []
        if count == 2 and reading.is_imdb:
            classes.labels = classes.named = list(IMDB_LABELS)
            classes.notes.append("As in the IMDB reviews, class 0 is negative and 1 is positive.")
        elif count == len(words) > 2 and sum(map(len, words)) <= limits.LABEL_CHARACTERS:
            classes.labels = list(words)
            classes.notes.append("There is an output for each word, so the words are the classes.")
    return classes


def _settle_scores(classes: Classes, found: Found, options: Options, *, is_likely: bool) -> None:
    activation = "sigmoid" if classes.last.units == 1 else "softmax"
    if found.scores == "log-probabilities":
        classes.returns = "log-probabilities"
        note = "The model gives the logarithms of probabilities. The probabilities are shown."
    else:
        usual = is_likely if found.scores is None else found.scores == "logits"
        classes.logits = usual if options.logits is None else options.logits
        if not classes.logits:
            classes.notes.append("The outputs are taken as plain numbers, not scores of classes.")
            return
        classes.returns = "logits"
        are = "are" if found.scores == "logits" else "are taken to be"
        note = f"The outputs {are} logits, so a {activation} is added to show probabilities."
    classes.last = replace(classes.last, activation=activation)
    classes.notes.append(note)
