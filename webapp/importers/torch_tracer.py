"""Following the input through a module's `forward`, while PyTorch really runs it."""

import inspect
import operator
from collections.abc import Callable
from functools import cache
from typing import Any

import numpy as np
import torch

from webapp.errors import Refusal
from webapp.importers.torch_copy import OnCpu, tensors_in
from webapp.importers.torch_rules import RULES
from webapp.importers.tracing import refusals
from webapp.importers.tracing.graph import Graph
from webapp.importers.tracing.nodes import Numbers, Tensor, Traced

# These tell of a tensor's shape or kind, or only print it.
_DESCRIBING = {
    *("shape", "size", "dim", "ndim", "ndimension", "numel", "nelement", "len", "stride", "hash"),
    *("dtype", "device", "layout", "is_cuda", "is_cpu", "is_nested", "is_contiguous", "is_complex"),
    *("is_floating_point", "requires_grad", "grad_fn", "repr", "format"),
    *("zeros_like", "ones_like", "empty_like", "full_like"),
    *("new_zeros", "new_ones", "new_empty", "new_full", "new"),
}
# These only move their first argument's numbers about.
_MOVING = {
    *("view", "view_as", "reshape", "reshape_as", "flatten", "unflatten", "ravel", "contiguous"),
    *("squeeze", "unsqueeze", "permute", "transpose", "swapaxes", "movedim", "t", "T", "mT"),
    *("getitem", "select", "narrow", "index_select", "gather", "take_along_dim", "flip", "roll"),
    *("cat", "concat", "concatenate", "stack", "hstack", "vstack", "split", "chunk", "unbind"),
    *("expand", "expand_as", "repeat", "tile", "clone", "detach", "data", "cpu", "iter"),
    *("pack_padded_sequence", "pad_packed_sequence"),
}
_CONVERTING = {"to", "type", "type_as", "float", "double", "long", "int", "bool", "as_tensor"}
_DROPOUT = {"dropout", "dropout1d", "dropout2d", "dropout3d", "alpha_dropout"}
_RANDOM = {"rand", "randn", "rand_like", "randn_like", "normal", "uniform", "bernoulli"}
# PyTorch takes NumPy's names for these too.
_SYNONYMS = {"axis": "dim", "keepdims": "keepdim"}
_signature = cache(inspect.signature)


class Tracer(OnCpu):
    """Beside the storage of each tensor that depends on the input lies one of its codes.

    So a view sees the same codes as what it views, and writing into either works as it should.
    """

    def __init__(self, graph: Graph) -> None:
        super().__init__()
        self._graph = graph
        # By address. The storage is kept, so that no other can be given the same one.
        self._codes: dict[int, tuple[Any, Any]] = {}
        # So that the same weights are the same array at every step.
        self._constants: dict[tuple[object, ...], Numbers] = {}
        # The first, in case the module catches it.
        self.refusal: Refusal | None = None

    def mark(self, tensor: Any, traced: Traced) -> None:
        """Say what a tensor now holds."""
        codes = torch.tensor(traced.codes.copy()).reshape(tensor.shape)
        self._taken_in(tensor, is_replaced=True).copy_(codes)

    def seen(self, tensor: Any) -> Tensor:
        """A tensor as the graph takes it."""
        if self._is_traced(tensor):
            return Traced(self._shadow(tensor).numpy().copy())
        place = (tensor.data_ptr(), tensor.shape, tensor.stride(), tensor.dtype)
        return self._constants.setdefault(place, tensor.detach().numpy())

    def apply(
        self, name: str, func: Callable[..., Any], args: list[Any], kwargs: dict[str, Any]
    ) -> Any:
        """Carry out one operation, and record it if the input has a part in it."""
        try:
            return self._apply(name, func, args, kwargs)
        except Refusal as refusal:
            self.refusal = self.refusal or refusal
            raise

    def _apply(
        self, name: str, func: Callable[..., Any], args: list[Any], kwargs: dict[str, Any]
    ) -> Any:
        # `bool(x)` decides a branch, unlike `x.bool()`.
        plain = name if name in ("__bool__", "__int__", "__float__") else name.strip("_")
        if plain in _RANDOM:
            raise refusals.cannot(
                f"draws random numbers with “{plain}”",
                "Start from a state of zeros, and add noise only `if self.training`.",
            )
        if not args and (first := next((k for k in ("input", "tensors") if k in kwargs), None)):
            args = [kwargs.pop(first)]
        if plain in _DESCRIBING or not any(map(self._is_traced, tensors_in([args, kwargs]))):
            return func(*args, **kwargs)
        return self._recorded(plain, func, args, kwargs)

    def _recorded(
        self, plain: str, func: Callable[..., Any], args: list[Any], kwargs: dict[str, Any]
    ) -> Any:
        if plain in _DROPOUT:
            if kwargs.get("training", True) and kwargs.get("p", 1):
                raise refusals.cannot(
                    "uses dropout even when it is not training",
                    "Use nn.Dropout, or give F.dropout `training=self.training`.",
                )
            return args[0]
        if plain in _CONVERTING:
            return self._converted(plain, args[0], func(*args, **kwargs))
        if plain == "getitem" and not self._is_traced(args[0]) and torch.is_tensor(args[1]):
            return self._computed("embedding", lambda x, table: table[x], args[::-1], {})
        if plain in _MOVING or plain in ("setitem", "copy"):
            return self._moved(plain, func, args, kwargs)
        if plain not in RULES:
            raise refusals.unknown_operation(plain)
        if plain == "where" and func is torch.Tensor.where and len(args) > 1:
            func, args = torch.where, [args[1], args[0], *args[2:]]
        return self._computed(plain, func, args, kwargs)

    def _computed(
        self, name: str, func: Callable[..., Any], args: list[Any], kwargs: dict[str, Any]
    ) -> Any:
        if name == "embedding" and kwargs.get("max_norm") is not None:
            # PyTorch shortens each row that it looks up, for good.
            func(torch.arange(len(args[1])), *args[1:], **kwargs)
        given = self._replaced(args, self.seen)
        named = {_SYNONYMS.get(k, k): self._replaced(v, self.seen) for k, v in kwargs.items()}
        try:
            _signature(RULES[name]).bind(self._graph, *given, **named)
        except TypeError:
            raise refusals.unknown_operation(f"{name}({', '.join(kwargs)}=…)") from None
        # First, as an operation in place would change a constant that the rule is to read.
        made = RULES[name](self._graph, *given, **named)
        result = func(*args, **kwargs)
        if isinstance(made, np.ndarray):
            return torch.tensor(made.copy())
        parts = made if isinstance(made, list) else [made]
        for tensor, traced in zip(tensors_in(result), parts, strict=True):
            self.mark(tensor, traced)
        return result

    def _moved(
        self, name: str, func: Callable[..., Any], args: list[Any], kwargs: dict[str, Any]
    ) -> Any:
        """The same is done to the codes."""
        writes = name in ("setitem", "copy")
        others = [] if name.endswith("_as") else args[1 : -1 if writes else None]
        if any(map(self._is_traced, tensors_in([others, kwargs]))):
            raise refusals.cannot(f"picks places by its own results, with “{name}”")
        if writes:
            value = self._shadow(torch.as_tensor(args[-1]))
            func(self._taken_in(args[0]), *others, value, **kwargs)
            return func(*args, **kwargs)
        result = func(*args, **kwargs)
        if all(map(self._is_traced, tensors_in(result))):
            return result
        if not any(map(self._is_traced, tensors_in(args[0]))):
            return result
        args = [self._replaced(args[0], self._shadow), *args[1:]]
        if name == "pad_packed_sequence":
            args[3] = float(self._graph.codes(np.array(args[3])))
        pairs = list(zip(tensors_in(result), tensors_in(func(*args, **kwargs)), strict=True))
        # Packing also gives sizes.
        for tensor, codes in pairs[:1] if name.endswith("sequence") else pairs:
            self._graph.spend(codes.numel())
            self.mark(tensor, Traced(codes.numpy()))
        return result

    def _converted(self, name: str, source: Any, result: Any) -> Any:
        if not torch.is_tensor(result) or not torch.is_tensor(source):
            if torch.is_tensor(result):
                raise refusals.unknown_operation(name)
            return result
        traced = self.seen(source)
        if not isinstance(traced, Traced) or result is source:
            return result
        if result.dtype == torch.bool:
            return torch.tensor(self._graph.compare(name, operator.ne, traced, np.zeros(())).copy())
        if result.dtype not in (torch.float32, torch.float64, torch.int32, torch.int64):
            raise refusals.unknown_operation(f"{name}({result.dtype})")
        if source.is_floating_point() and not result.is_floating_point():
            self._graph.as_whole_numbers(traced, f"{name}({result.dtype})")
        self.mark(result, traced)
        return result

    def _replaced(self, value: Any, replace: Callable[[Any], Any]) -> Any:
        if isinstance(value, list | tuple):
            return [self._replaced(item, replace) for item in value]
        return replace(value) if torch.is_tensor(value) else value

    def _is_traced(self, tensor: Any) -> bool:
        return tensor.untyped_storage().data_ptr() in self._codes

    def _shadow(self, tensor: Any) -> Any:
        """A tensor's codes. Those of a traced one are a view, and can be written to."""
        if not self._is_traced(tensor):
            return torch.tensor(self._graph.codes(tensor.detach().numpy()))
        _, codes = self._codes[tensor.untyped_storage().data_ptr()]
        return codes.as_strided(tensor.shape, tensor.stride(), tensor.storage_offset())

    def _taken_in(self, tensor: Any, *, is_replaced: bool = False) -> Any:
        """The codes of a tensor that is to be written to, and so is traced from now on."""
        storage = tensor.untyped_storage()
        if tensor.numel() and not self._is_traced(tensor):
            whole = tensor.as_strided([storage.nbytes() // tensor.element_size()], [1], 0)
            if is_replaced and len(whole) == tensor.numel():
                codes = torch.empty(len(whole), dtype=torch.int64)
            else:
                codes = self._shadow(whole)
            self._codes[storage.data_ptr()] = storage, codes
        return self._shadow(tensor)
