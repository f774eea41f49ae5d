"""The page that trains a network."""

from flask import Blueprint, render_template

from webapp import limits
from webapp.datasets import LISTS, SETS
from webapp.datasets.delimited import SEPARATORS
from webapp.datasets.files import ENCODINGS
from webapp.datasets.lists import WRITE_ADVICE
from webapp.explain.cells import VIEWS
from webapp.launch import TRAIN_ADVICE

RATES = (0.0003, 0.001, 0.003, 0.01, 0.03, 0.1, 0.3, 1, 3, 10, 100)

blueprint = Blueprint("train", __name__)


@blueprint.get("/train")
def page() -> str:
    return render_template(
        "train.html",
        page="train",
        sets={"label": SETS, "write": LISTS},
        write_advice=WRITE_ADVICE,
        cells=VIEWS,
        rates=RATES,
        separators=SEPARATORS,
        encodings=ENCODINGS,
        most_epochs=limits.EPOCHS,
        # Base64 makes a file a third larger.
        file_bytes=limits.REQUEST_BYTES * 3 // 4 - 1024,
        larger_files=TRAIN_ADVICE,
        characters=limits.CHARACTERS_AT_ONCE,
    )
