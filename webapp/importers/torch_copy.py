"""A copy of a module that can be run freely: on the CPU, in evaluation mode, and quietly."""

import copy
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

import torch
from torch.overrides import TorchFunctionMode

from webapp.errors import Refusal


def copy_of(module: Any) -> Any:
    """Running a module can change it, as `max_norm` and a stored state do."""
    while isinstance(module, torch.nn.DataParallel) or hasattr(module, "_orig_mod"):
        module = next(module.children())
    copies: dict[int, Any] = {}
    for part in module.modules():
        if isinstance(part, torch.jit.ScriptModule):
            raise Refusal(
                "This model is compiled with TorchScript, which hides its operations. "
                "Load the module that it was made from."
            )
        for tensor in tensors_in(list(vars(part).values())):
            if id(tensor) not in copies:
                copies[id(tensor)] = _on_cpu(tensor)
    try:
        twin = copy.deepcopy(module, copies)
    except Exception as error:
        raise Refusal(
            f"This model holds something that cannot be copied ({error}). "
            "Keep files, locks and the like outside the module."
        ) from error
    for part in twin.modules():
        if isinstance(vars(part).get("batch_size"), int):
            part.batch_size = 1
    twin.eval()
    return twin


def _on_cpu(tensor: Any) -> Any:
    if torch.nn.parameter.is_lazy(tensor) or tensor.is_meta:
        raise Refusal("This model has no weights yet. Train it, or load its weights, first.")
    is_short = tensor.dtype in (torch.float16, torch.bfloat16)
    twin = tensor.detach().to("cpu", torch.float32 if is_short else tensor.dtype, copy=True)
    is_parameter = isinstance(tensor, torch.nn.Parameter)
    return torch.nn.Parameter(twin, requires_grad=False) if is_parameter else twin


def tensors_in(value: Any) -> Iterator[Any]:
    """However deep they lie in lists, tuples and dicts."""
    if isinstance(value, torch.Tensor):
        yield value
    elif isinstance(value, list | tuple | dict):
        for item in value.values() if isinstance(value, dict) else value:
            yield from tensors_in(item)


@contextmanager
def quietly() -> Iterator[None]:
    """With no gradients and no warnings, and with the random generator put back afterwards."""
    with torch.no_grad(), torch.random.fork_rng(devices=[]), warnings.catch_warnings():
        warnings.simplefilter("ignore")
        yield


class OnCpu(TorchFunctionMode):  # type: ignore[misc]
    """Sees every operation, and keeps a `forward` that names a device on the CPU."""

    def __torch_function__(
        self, func: Any, types: Any, args: Any = (), kwargs: dict[str, Any] | None = None
    ) -> Any:
        name, kwargs = func.__name__, dict(kwargs or {})
        if name == "__get__":
            name = func.__self__.__name__
        if name == "cuda":
            return args[0]
        if name == "to":
            args = ["cpu" if isinstance(arg, str | int | torch.device) else arg for arg in args]
        if "device" in kwargs:
            kwargs["device"] = "cpu"
        return self.apply(name, func, list(args), kwargs)

    def apply(
        self,
        name: str,  # noqa: ARG002
        func: Callable[..., Any],
        args: list[Any],
        kwargs: dict[str, Any],
    ) -> Any:
        """Carry out one operation."""
        return func(*args, **kwargs)
