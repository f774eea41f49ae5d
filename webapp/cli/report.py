"""A trace laid out for a terminal."""

from webapp.models.catalogue import choose
from webapp.models.model import Model
from webapp.runs.trace import Trace, TraceRequest

# Eight units fit in 80 columns beside a word. A wider state goes on over more lines.
UNITS_PER_LINE = 8
NOTES = {"known": "", "unknown": " (unknown)", "stop": " (stop word)"}


def report(request: TraceRequest, trace: Trace) -> str:
    """The model, the words with the state after each, the output and the verdict."""
    model, name, reason = choose(request.model, request.sentence)
    title = f"{name or model.name or 'from a file'}, {trace.parameters:,} parameters"
    words = " ".join(token.word + NOTES[token.status] for token in trace.tokens)
    lines = [f"Model    {title}"]
    if reason:
        lines.append(f"         {reason}")
    lines.append(f"Words    {words}")
    if trace.states:
        lines += ["", *_states(trace), ""]
    lines += [f"Output   {_output(model, trace.outputs[0])}", f"Verdict  {_verdict(trace)}"]
    return "\n".join(lines)


def _states(trace: Trace) -> list[str]:
    words = [token.word for token in trace.tokens if token.status != "stop"]
    width = max(map(len, ["word", *words]))
    lines = [f"  t  {'word':<{width}}  memory h after the word"]
    for step, (word, state) in enumerate(zip(words, trace.states, strict=True), 1):
        margin = f"{step:>3}  {word:<{width}}"
        for start in range(0, len(state), UNITS_PER_LINE):
            numbers = state[start : start + UNITS_PER_LINE]
            lines.append(margin + "".join(f"  {number:+.3f}" for number in numbers))
            margin = " " * len(margin)
    return lines


def _output(model: Model, output: list[float]) -> str:
    activation = model.network.layers[-1].activation
    if activation == "sigmoid" and len(output) == 1:
        return f"P({model.class_name(1)}) = {output[0]:.3f}"
    if activation == "softmax":
        return ", ".join(f"P({model.class_name(k)}) = {p:.3f}" for k, p in enumerate(output))
    return "  ".join(f"{number:+.3f}" for number in output)


def _verdict(trace: Trace) -> str:
    if trace.label is not None:
        return trace.label
    if any(token.status == "known" for token in trace.tokens):
        return "none: the last layer does not give probabilities of classes"
    return "none: the model knows none of these words"
