"""How an imported network gets its input: its words, their splitting, and padding."""

from dataclasses import dataclass, field
from typing import Literal

from msgspec.structs import replace

from webapp import limits
from webapp.engine.layers import Embedding
from webapp.engine.padding import Padding
from webapp.errors import Refusal
from webapp.importers import word_rows
from webapp.importers.found import Found
from webapp.importers.options import Options
from webapp.importers.splitting import Splitting, suggested
from webapp.importers.vocabulary import Vocabulary
from webapp.models.model import Lexicon
from webapp.models.preprocessing import Preprocessing

Side = Literal["before", "after"]


@dataclass
class Reading:
    """What comes before the first layer."""

    lexicon: Lexicon
    # What the notebook does, whether or not it changes any result.
    padding: Padding | None = None
    # Those that concern the input, as they were used.
    options: Options = field(default_factory=Options)
    notes: list[str] = field(default_factory=list)
    is_imdb: bool = False


def reading_of(found: Found, vocabulary: Vocabulary | None, options: Options, name: str) -> Reading:
    """Settle what the model leaves open, from the options or else by the usual practice."""
    network = found.network
    has_embedding = isinstance(network.layers[0], Embedding)
    if has_embedding and not network.cell:
        raise Refusal(
            "The model has an embedding but no recurrent layer, so there are no steps to show. "
            "Put a simple RNN, a GRU or an LSTM after the embedding."
        )
    if found.lexicon:
        return _own_words(found, found.lexicon, vocabulary)
    if has_embedding or vocabulary:
        return _given_words(found, vocabulary, options, name)
    return _numbers(found)


def padding_that_counts(found: Found, padding: Padding | None) -> Padding | None:
    """The padding, unless no output can depend on it."""
    if padding is None:
        return None
    if padding.side == "after" and found.network.every_step and not found.network.both_ways:
        return None
    if padding.row != found.mask:
        return padding
    return replace(padding, skipped_at_first=True) if found.mask_ends_early else None


def masking(found: Found, rules: Preprocessing) -> Preprocessing:
    """The rules, with the model's mask."""
    if found.mask_by_length and rules.unknown == found.mask:
        if found.mask_by_length == "told":
            found.notes.append(
                "Unknown words have the padding’s index. Within the sentence’s length, it is read "
                "like any other."
            )
            return rules
        raise Refusal(
            f"Unknown words have the padding’s index, {rules.unknown}, and the model counts its "
            "words by that index, so each unknown one would cut a word off the end. Give them an "
            "index of their own, or choose to have them dropped."
        )
    return replace(rules, mask=found.mask, mask_ends_early=found.mask_ends_early)


def _numbers(found: Found) -> Reading:
    notes = []
    if found.length and found.network.cell:
        notes.append(f"It was built for {found.length:,} rows at a time. Here any number is read.")
    if found.mask is None:
        return Reading(Lexicon(), notes=notes)
    notes.append(f"A row in which every number is {found.mask:g} is masked, and so skipped.")
    return Reading(Lexicon(preprocessing=masking(found, Preprocessing())), notes=notes)


def _own_words(found: Found, lexicon: Lexicon, unused: Vocabulary | None) -> Reading:
    notes = ["The model splits sentences itself, and has its own vocabulary."]
    if unused:
        notes.append("The vocabulary that was given is not used.")
    if found.padding:
        notes.append(_padding_note(found, found.padding, "first"))
        if padding_that_counts(found, found.padding):
            _check_length(found.padding.length, "Train it with shorter sequences.")
    return Reading(lexicon, found.padding, notes=notes)


def _given_words(
    found: Found, vocabulary: Vocabulary | None, options: Options, name: str
) -> Reading:
    count = found.network.layers[0].width
    limits.check(count, limits.LISTED_WORDS, "The model", "rows for words")
    has_embedding = isinstance(found.network.layers[0], Embedding)
    mask = found.mask if has_embedding else None
    declared = found.padding_row if mask is None else int(mask)
    if vocabulary:
        notes = [*vocabulary.notes, *([] if has_embedding else [_one_hot_note(found, vocabulary)])]
        rows = word_rows.placed(vocabulary, count, declared, options, name)
        splitting, how = _splitting(vocabulary, rows.words, options)
        notes += [how, *rows.notes]
    else:
        rows = word_rows.numbered(count, declared, options)
        splitting, _ = suggested([], options.split or "punctuation")
        notes = rows.notes
    used = Options(
        split=splitting.split,
        offset=rows.offset,
        unknown=rows.unknown,
        start="none" if rows.start is None else rows.start,
    )
    padding = None
    if found.network.cell:
        padding = _settle_padding(found, vocabulary, options, rows.padding, used)
        notes.append(_padding_note(found, padding, used.keep))
    rules = replace(splitting.rules, unknown=rows.unknown, start=rows.start)
    if has_embedding:
        rules = masking(found, rules)
    if padding and used.keep:
        rules = replace(rules, most=padding.length, keep=used.keep)
    return Reading(splitting.lexicon(rows.words, rules), padding, used, notes, rows.is_imdb)


def _one_hot_note(found: Found, vocabulary: Vocabulary) -> str:
    """Without an embedding, only the sizes can show that the model reads words at all."""
    width, highest = found.network.layers[0].width, max(vocabulary.indices.values())
    if width not in {highest + 1, len(vocabulary.indices)}:
        raise Refusal(
            f"The model has no embedding, and reads rows of {width:,} numbers, but the vocabulary "
            f"has {len(vocabulary.indices):,} entries. Leave the vocabulary out."
        )
    if found.network.cell:
        return "The model has no embedding, so each word goes in as a one-hot row."
    return "The model has no embedding, so a sentence goes in as a count of each word."


def _splitting(vocabulary: Vocabulary, words: list[str], options: Options) -> tuple[Splitting, str]:
    own = vocabulary.splitting
    if own and options.split in {None, own.split}:
        return own, "A sentence is split as the tokeniser does it."
    return suggested(words, options.split, is_vectorised=vocabulary.pads_after)


def _settle_padding(
    found: Found, vocabulary: Vocabulary | None, options: Options, row: int, used: Options
) -> Padding | None:
    """Also writes the length, the side and the end that is kept into `used`."""
    pads_after = vocabulary is not None and vocabulary.pads_after
    usual_side: Side = "after" if pads_after else "before"
    used.padding = options.padding or usual_side
    used.keep = options.keep or ("first" if pads_after else "last")
    length = options.length or (vocabulary and vocabulary.length) or found.length or "any"
    used.length = "any"
    if length == "any":
        return None
    padding = Padding(length, used.padding, row)
    if padding_that_counts(found, padding):
        _check_length(length, "Choose a shorter length, which may change its answers.")
    elif length > limits.PADDED_STEPS:
        return None
    used.length = length
    return padding


def _check_length(length: int, cure: str) -> None:
    if length > limits.PADDED_STEPS:
        raise Refusal(
            f"The model pads to {length:,} steps, and the limit is {limits.PADDED_STEPS:,}. {cure}"
        )


def _padding_note(found: Found, padding: Padding | None, keep: str | None) -> str:
    if padding is None and found.mask is not None and not found.mask_ends_early:
        return f"The index {found.mask:g} is masked, so padding with it changes nothing."
    if padding is None:
        return "A sentence is not padded. If your notebook pads, give the length that it pads to."
    side = "in front" if padding.side == "before" else "at the end"
    note = (
        f"A sentence is padded {side} with the index {padding.row:,} to {padding.length:,} steps, "
        f"and a longer one keeps its {keep} words."
    )
    if padding_that_counts(found, padding):
        return f"{note} Check the side: it changes the answer."
    reason = "is masked" if padding.row == found.mask else "comes after every output"
    return f"{note} The padding {reason}, so it is not shown."
