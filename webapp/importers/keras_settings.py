"""A Keras layer's settings. Each is read, or known not to matter, or refused by name."""

from collections.abc import Collection, Mapping
from typing import Any

from webapp.engine.activations import ACTIVATIONS
from webapp.errors import Refusal
from webapp.importers.wording import damaged, quoted

Config = dict[str, Any]
LOG_SOFTMAX = "log_softmax"
_LIBRARIES = {"keras", "tf_keras", "tensorflow"}
# These only name a layer, or shape its training or its speed.
_IDLE = {
    "name", "trainable", "dtype", "autocast", "batch_input_shape", "input_shape", "input_dim",
    "input_length", "seed", "dropout", "recurrent_dropout", "unit_forget_bias", "unroll",
    "implementation", "use_cudnn", "zero_output_for_mask",
}  # fmt: skip
_IDLE_ENDINGS = ("_initializer", "_regularizer", "_constraint")
# Early versions give an embedding the type of its indices.
_FULL_PRECISION = (None, "float32", "float64", "int32")


def cannot_compute(what: str, cure: str) -> Refusal:
    return Refusal(f"{what}, which Unrolled cannot compute. {cure}")


def is_from_keras(module: object) -> bool:
    """Whether a class or function of this module is the library's, not a namesake."""
    return str(module).partition(".")[0] in _LIBRARIES


def check_settings(
    config: Config, title: str, read: Collection[str], fixed: Mapping[str, object]
) -> None:
    """Refuse a setting that is not `read`, unless it is idle or has its `fixed` value."""
    for key, value in config.items():
        if key in read or key in _IDLE or key.endswith(_IDLE_ENDINGS) or value is None:
            continue
        if key not in fixed:
            raise cannot_compute(f"{title} has the setting {quoted(key)}", "Train it without that.")
        if value != fixed[key]:
            raise cannot_compute(
                f"{title} has {key} set to {quoted(value)}", f"Train it with {key}={fixed[key]!r}."
            )


def check_precision(config: Config, title: str) -> None:
    """Fewer bits than float32's give other numbers than ours."""
    policy = config.get("dtype")
    if isinstance(policy, dict):
        inner = policy.get("config", {})
        policy = inner.get("mode") or inner.get("name") or policy.get("class_name")
    if policy not in _FULL_PRECISION:
        raise cannot_compute(
            f"{title} works in {quoted(policy)}",
            "Save it in float32, without quantising or mixed precision.",
        )


def count(config: Config, key: str, title: str) -> int:
    """A setting that is a whole number from 1 up."""
    value = config.get(key)
    if not isinstance(value, int) or value < 1:
        raise damaged(f"in {title[0].lower()}{title[1:]}, {key} is {quoted(value)}")
    return value


def function_name(written: object) -> str:
    """An activation's name. One that is not the library's own keeps its module in front."""
    if not isinstance(written, dict):
        return str(written or "linear").removesuffix("_v2")
    if written.get("class_name") != "function":
        return str(written.get("class_name"))
    name, module = function_name(written.get("config")), written.get("module")
    # Earlier versions of Keras 3 write “builtins” for any function, and load it by its name.
    return name if is_from_keras(module) or module == "builtins" else f"{module}.{name}"


def activation(config: Config, title: str, *, may_be_last: bool = False) -> str:
    """One of our activations, or a log-softmax where that may stand."""
    name = function_name(config.get("activation"))
    if name not in ACTIVATIONS and not (may_be_last and name == LOG_SOFTMAX):
        raise cannot_compute(
            f"{title} has the activation {quoted(name)}",
            f"Train it with one of: {', '.join(ACTIVATIONS)}.",
        )
    return name
