"""On the site, in place of ml_dtypes. onnx lists its number types, such as bfloat16, on import."""

import numpy as np


def __getattr__(name: str) -> np.dtype[np.void]:
    """A type that nothing can be computed with, so that a file which uses it is refused."""
    if name.startswith("_"):
        raise AttributeError(name)
    return np.dtype([(name, "V1")])
