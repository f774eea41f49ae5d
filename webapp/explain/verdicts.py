"""A prediction in a word or two."""

from webapp.runs.predictions import Prediction, Standing

_NO_VERDICT = "no verdict"
# Random weights pass no judgement.
_WORDS = {Standing.UNTRAINED: "untrained", Standing.ONE_CLASS: "always 1"}


def verdict(prediction: Prediction) -> str:
    """What stands under the output."""
    if prediction.leans:
        return f"leans {prediction.favoured_label}"
    if prediction.is_judgement:
        return prediction.label or _NO_VERDICT
    return _WORDS.get(prediction.standing, _NO_VERDICT)
