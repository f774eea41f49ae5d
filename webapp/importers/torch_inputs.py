"""Guessing how a module is called: PyTorch does not say what `forward` takes."""

import dis
import inspect
import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import product
from types import CodeType
from typing import Any

import torch

from webapp import limits
from webapp.errors import Refusal
from webapp.importers.torch_copy import tensors_in
from webapp.importers.tracing.probing import SEVERAL, Layout

# What an argument is for, by its name.
_ROLES = {
    "mask": re.compile(r"mask"),
    "lengths": re.compile(r"len(gth)?s?($|_)|^l$"),
    "state": re.compile(r"hid|state|cell|prev|memory|^[hc][0xc]?($|_)"),
    "examples": re.compile(r"^(batch_?size|bs)$"),
}
_STARTERS = re.compile(
    r"_?(init|initial|zero|begin|get_init)[a-z]*_?(hidden|state|h)\w*", re.IGNORECASE
)


@dataclass(frozen=True)
class Convention:
    """One way to call a module."""

    layout: Layout
    takes_indices: bool
    # Those of the arguments after the first that are given, each with its role.
    roles: dict[str, str]
    # Which of `first_states` is given.
    state: int = 0
    mask_type: Any = torch.bool
    # Whether `forward` takes one step, and its caller hands the state on.
    by_step: bool = False

    def input_type(self, module: Any) -> Any:
        """The type of the input's numbers."""
        return torch.int64 if self.takes_indices else number_type(module)

    def output(self, module: Any, x: Any, words: int) -> Any:
        """The module's output for one input, in which padding follows so many words."""
        axes = self.layout.axes
        steps = x.shape[axes.index("t")] if "t" in axes else 1
        is_word = (torch.arange(steps) < words).to(self.mask_type)
        values = {
            "lengths": torch.tensor([words]),
            "mask": is_word.reshape(
                self.layout._replace(axes=axes.strip("d"), examples=1).shape(steps)
            ),
            "examples": 1,
        }
        given = {name: values[role] for name, role in self.roles.items() if role in values}
        names = [name for name, role in self.roles.items() if role == "state"]
        state = list(first_states(module))[self.state] if names else None
        for step in x if self.by_step else [x]:
            parts = [state] if len(names) == 1 else state or ()
            result = module(step, **given, **dict(zip(names, parts, strict=True)))
            if self.by_step:
                state = result[1] if len(result) == 2 else result[1:]
        for tensor in tensors_in(result):
            return tensor
        raise TypeError(f"`forward` returns a {type(result).__name__}, and no tensor")


def conventions(module: Any) -> Iterator[Convention]:
    """The ways that are worth a try, the likeliest first."""
    roles = _roles(module)
    has_state = "state" in roles.values()
    states = range(len(list(first_states(module))) if has_state else 1)
    masks = [torch.bool, torch.float32] if "mask" in roles.values() else [torch.bool]
    words = [Convention(Layout(axes), True, roles) for axes in ("nt", "tn", "t")]
    numbers = [
        Convention(Layout(axes, width, 1 if "t" in axes else SEVERAL), False, roles)
        for width in _widths(module)
        for axes in ("ntd", "tnd", "td", "nd", *(["nt"] if width == 1 else []))
    ]
    has_embedding = any(isinstance(part, torch.nn.Embedding) for part in module.modules())
    whole = words if has_embedding else numbers + words
    if has_state:
        whole = [each for each in whole if "t" in each.layout.axes]
    # A layer that takes the steps first makes it likely that the input comes that way.
    if any(getattr(part, "batch_first", True) is False for part in module.modules()):
        whole.sort(key=lambda each: (each.takes_indices, not each.layout.axes.startswith("tn")))
    fixed = [
        replace(each, layout=each.layout._replace(length=length))
        for length in _lengths(module)
        for each in whole
        if "t" in each.layout.axes
    ]
    by_step = [
        replace(each, by_step=True)
        for each in whole
        if has_state and each.layout.axes.startswith("t")
    ]
    for each, state, mask in product(whole + fixed + by_step, states, masks):
        yield replace(each, state=state, mask_type=mask)


def _roles(module: Any) -> dict[str, str]:
    roles = {}
    for name, argument in list(inspect.signature(module.forward).parameters.items())[1:]:
        if argument.kind in (argument.VAR_POSITIONAL, argument.VAR_KEYWORD):
            continue
        role = next((role for role, names in _ROLES.items() if names.search(name.lower())), None)
        if argument.default is argument.empty and role is None:
            raise Refusal(
                f"This model's `forward` needs the argument “{name}”, and Unrolled can give only "
                "the input, its lengths, a mask and a first state. Give it a default value."
            )
        # Lengths or a mask that may be left out were most likely given in training.
        is_wanted = argument.default is None and name.endswith(("lengths", "lens", "mask"))
        if role and (is_wanted or argument.default is argument.empty):
            roles[name] = role
    return roles


def first_states(module: Any) -> Iterator[Any]:
    """What the module's own `init_hidden` gives, if it has one; and else zeros of likely shapes."""
    own = []
    for name in filter(_STARTERS.fullmatch, dir(type(module))):
        for arguments in (1,), (), (1, "cpu"), ("cpu", 1):
            try:
                own.append(getattr(module, name)(*arguments))
            except Refusal:
                raise
            except Exception:  # noqa: BLE001
                continue
            break
    if own:
        yield from own
        return
    for part in module.modules():
        if isinstance(part, torch.nn.RNNBase):
            shape = [part.num_layers * (1 + part.bidirectional), 1, part.hidden_size]
        elif isinstance(part, torch.nn.RNNCellBase | torch.nn.Linear):
            shape = [1, getattr(part, "hidden_size", None) or part.out_features]
        else:
            continue
        h = torch.zeros(shape, dtype=number_type(module))
        yield (h, h.clone()) if isinstance(part, torch.nn.LSTM | torch.nn.LSTMCell) else h
    yield None


def number_type(module: Any) -> Any:
    """That of its weights."""
    return next((each.dtype for each in module.parameters()), torch.float32)


def _widths(module: Any) -> list[int]:
    """How many numbers a step might have. A layer may take the state beside them."""
    widths = []
    for matrix in (each for each in module.parameters() if each.ndim == 2):
        rows, columns = matrix.shape
        widths += [columns, columns - rows, rows]
    return [width for width in dict.fromkeys(widths) if width > 0][:8]


def _lengths(module: Any) -> list[int]:
    """Those that it may have been built for."""
    settings = (item for part in module.modules() for item in vars(part).items())
    named = [value for name, value in settings if re.search(r"len|steps|window", name)]
    lengths = [value for value in named if type(value) is int and 1 < value <= limits.PADDED_STEPS]
    return list(dict.fromkeys(lengths))


def thresholds(module: Any) -> set[int]:
    """The whole numbers in its own code and settings, with which it might compare a length."""
    values: list[object] = []
    for part in module.modules():
        if type(part).__module__.startswith("torch."):
            continue
        values += vars(part).values()
        for name, function in vars(type(part)).items():
            code = getattr(function, "__code__", None)
            if isinstance(code, CodeType) and name != "__init__":
                values += [step.argval for step in dis.get_instructions(code) if _loads(step)]
                values += [function.__globals__.get(name) for name in code.co_names]
    return {value for value in values if type(value) is int}


def _loads(instruction: dis.Instruction) -> bool:
    return instruction.opname in ("LOAD_CONST", "LOAD_SMALL_INT")
