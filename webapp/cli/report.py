"""A trace laid out for a terminal."""

import math
from heapq import nlargest

from msgspec import UNSET

from webapp import limits
from webapp.models.catalogue import choose
from webapp.models.model import START, Model, visible
from webapp.runs.trace import Trace, TraceRequest

# Eight units fit in 80 columns beside a word. A wider state goes on over more lines.
UNITS_PER_LINE = 8
# The most classes that are listed for one output, and for each of an output at every step.
LISTED, LISTED_PER_STEP = 8, 3
# A perplexity beyond e to this power is written as a power.
LARGEST_EXPONENT = 20
NOTES = {"known": "", "unknown": " (unknown)", "stop": " (stop word)"}


def report(request: TraceRequest, trace: Trace) -> str:
    """The model, the words with the state after each, and what comes out."""
    model, name, reason = choose(request.model, request.sentence)
    title = f"{name or model.name or 'from a file'}, {trace.parameters:,} parameters"
    notes = _notes(model)
    words = " ".join(visible(token.word) + notes[token.status] for token in trace.tokens)
    lines = [_field("Model", title)]
    if reason:
        lines.append(_field("", reason))
    lines.append(_field(f"{model.lexicon.noun.capitalize()}s", words or "none given"))
    if trace.padding is not UNSET and (padding := model.network.padding):
        steps = f"{trace.padding:,} step{'' if trace.padding == 1 else 's'}"
        where = f"{padding.side} the {model.lexicon.noun}s"
        lines.append(_field("Padding", f"{steps} of index {padding.row} {where}, not listed"))
    if trace.states:
        lines += ["", *_states(model, trace), ""]
    if model.writes:
        lines += [*_next_tokens(model, request, trace), "", _writers_result(model, trace)]
    elif model.network.every_step:
        lines += _step_outputs(model, trace)
    else:
        if model.network.summary == "mean of steps":
            lines.append(_field("Summary", "the mean of the memory over all steps"))
        if model.returns != "outputs":
            name = "Logits" if model.returns == "logits" else "Log P"
            lines.append(_field(name, _numbers(trace.outputs[0], LISTED)))
        lines.append(_field("Output", _output(model, _shown(trace)[0], LISTED)))
        lines.append(_field("Verdict", _verdict(trace)))
    return "\n".join(lines)


def _notes(model: Model) -> dict[str, str]:
    """An imported model has no stop words: what it drops is unknown, masked or cut off."""
    steps = model.lexicon.preprocessing
    if steps is None:
        return NOTES
    row = f", index {steps.unknown}" if isinstance(steps.unknown, int) else ""
    return NOTES | {"unknown": f" (unknown{row})", "stop": " (dropped)"}


def _shown(trace: Trace) -> list[list[float]]:
    """The last layer's values, also where the outputs are a framework's logits."""
    return trace.outputs if trace.probabilities is UNSET else trace.probabilities


def _field(name: str, text: str) -> str:
    return f"{name:<9}{text}"


def _written(trace: Trace) -> list[str]:
    return [] if trace.written is UNSET else trace.written


def _read(trace: Trace) -> list[str]:
    """The tokens that were given and reached the network, then those that it wrote."""
    return [token.word for token in trace.tokens if token.status != "stop"] + _written(trace)


def _margins(model: Model, trace: Trace) -> list[str]:
    """The first two columns of a table: their headings, then each step and its token."""
    tokens = [visible(token) for token in _read(trace)]
    if model.writes:
        tokens.insert(0, START)
    steps = ["t", *range(1, len(tokens) + 1)]
    column = _padded([model.lexicon.noun, *tokens])
    return [f"{step:>3}  {token}" for step, token in zip(steps, column, strict=True)]


def _padded(column: list[str]) -> list[str]:
    width = max(map(len, column))
    return [text.ljust(width) for text in column]


def _table(*columns: list[str]) -> list[str]:
    rows = zip(*map(_padded, columns), strict=True)
    return ["  ".join(row).rstrip() for row in rows]


def _states(model: Model, trace: Trace) -> list[str]:
    heading, *margins = _margins(model, trace)
    heading += f"  memory h after the {model.lexicon.noun}"
    if (cell := model.network.cell) and cell.backward:
        heading += f": {cell.units} forward, then {cell.units} backward"
    lines = [heading]
    for margin, state in zip(margins, trace.states, strict=True):
        for start in range(0, len(state), UNITS_PER_LINE):
            numbers = state[start : start + UNITS_PER_LINE]
            left = " " * len(margin) if start else margin
            lines.append(left + "".join(f"  {number:+.3f}" for number in numbers))
    return lines


def _step_outputs(model: Model, trace: Trace) -> list[str]:
    outputs = ["output", *(_output(model, row, LISTED_PER_STEP) for row in _shown(trace))]
    if trace.label is None:
        return _table(_margins(model, trace), outputs)
    return _table(_margins(model, trace), ["class", *map(str, trace.row_labels)], outputs)


def _next_tokens(model: Model, request: TraceRequest, trace: Trace) -> list[str]:
    """What the network expected at each step, and the chance that it gave to what came."""
    lexicon, came, chances = model.lexicon, ["next"], ["chance"]
    following = [lexicon.token(word) for word in [*_read(trace), lexicon.end_mark]]
    for token, row in zip(following, trace.outputs, strict=True):
        is_known = token.status == "known"
        came.append(model.class_name(token.index) if is_known else visible(token.word))
        chances.append(f"{row[token.index]:.3f}" if is_known else "unknown")
    if request.write and len(_written(trace)) == request.write.tokens:
        # It was stopped before the end mark came.
        came[-1] = chances[-1] = ""
    likeliest = ["likeliest"]
    for row in trace.outputs:
        places = _likeliest(row, LISTED_PER_STEP)
        likeliest.append("  ".join(f"{model.class_name(k)} {row[k]:.3f}" for k in places))
    return _table(_margins(model, trace), came, chances, likeliest)


def _writers_result(model: Model, trace: Trace) -> str:
    if trace.written is not UNSET or trace.loss is UNSET:
        return _field("Text", model.lexicon.joined(_read(trace)))
    loss, noun = trace.loss, model.lexicon.noun
    perplexity = f"{math.exp(loss):,.2f}" if loss < LARGEST_EXPONENT else f"e^{loss:.4g}"
    return _field("Loss", f"{loss:.3f} nats per {noun}, perplexity {perplexity}")


def _likeliest(output: list[float], count: int) -> list[int]:
    return nlargest(count, range(len(output)), key=output.__getitem__)


def _output(model: Model, output: list[float], most: int) -> str:
    last = model.network.layers[-1]
    if last.activation == "sigmoid" and len(output) == 1:
        return f"P({model.class_name(1)}) = {output[0]:.3f}"
    if last.activation != "softmax" or last.backward:
        return _numbers(output, limits.LISTED_UNITS)
    places = _likeliest(output, most) if len(output) > most else range(len(output))
    listed = ", ".join(f"P({model.class_name(k)}) = {output[k]:.3f}" for k in places)
    return listed + _more(len(output) - len(places))


def _numbers(output: list[float], most: int) -> str:
    return "  ".join(f"{number:+.3f}" for number in output[:most]) + _more(len(output) - most)


def _more(count: int) -> str:
    return f" and {count:,} more" if count > 0 else ""


def _verdict(trace: Trace) -> str:
    if trace.label is not None:
        return trace.label
    if any(token.status == "known" for token in trace.tokens):
        return "none: the last layer does not give probabilities of classes"
    return "none: the model knows none of these words"
