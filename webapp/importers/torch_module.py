"""Reading a live `torch.nn.Module`. PyTorch is imported only once there is one to read."""

from importlib import import_module

from webapp.importers.found import Found


def read(module: object) -> Found:
    """The network that the module's `forward` computes. The module is left as it was."""
    found: Found = import_module("webapp.importers.torch_reading").read(module)
    return found
