"""Files that Keras wrote, against the outputs that it gave."""

import subprocess
import sys

import numpy as np
import pytest

from tests.keras_files import (
    EXPECTED,
    FOLDER,
    content_of,
    edited,
    entry,
    imported,
    parts_of,
    refusal_of,
    traced,
    zipped,
)
from webapp.errors import Refusal

# In these, Keras 3.16 masks the first recurrent layer and not the second.
PARTLY_MASKED = ["3-16-masked.keras", "3-16-masked.h5"]
TEXT, MASKED, NESTED = "3-16-text.keras", "3-10-masked.keras", "3-16-nested.keras"


def assert_as_keras(model, name):
    case = EXPECTED[name]
    assert len(case["inputs"]) > 1
    for given, outputs in zip(case["inputs"], case["outputs"], strict=True):
        # With an output at every step, Keras has rows for the padding in front too.
        expected = np.atleast_2d(outputs)[-len(given) :]
        np.testing.assert_allclose(traced(model, given).outputs, expected, atol=1e-6)


@pytest.mark.parametrize("name", [name for name in EXPECTED if name not in PARTLY_MASKED])
def test_a_file_gives_what_keras_gave(name):
    model, notes, options = imported(content_of(name), name)
    assert_as_keras(model, name)
    assert model.name == name.partition(".")[0]
    assert "not checked against Keras" in notes[-1]
    assert options.logits == {"masked": True, "numbers": False}.get(model.name[5:])


@pytest.mark.parametrize("name", PARTLY_MASKED)
def test_a_mask_that_reaches_only_the_first_layer_is_computed_for_padding(name):
    model, notes, _ = imported(content_of(name), name)
    assert "only the first one skips padding" in notes[0]
    for given, outputs in zip(EXPECTED[name]["inputs"], EXPECTED[name]["outputs"], strict=True):
        if 0 in given:
            with pytest.raises(Refusal, match="first recurrent layer only"):
                traced(model, given)
        else:
            np.testing.assert_allclose(traced(model, given).outputs, [outputs], atol=1e-6)


def test_a_missing_bias_is_noted():
    assert "has no bias" in imported(content_of(NESTED)).notes[0]


def test_masked_padding_is_left_out_but_still_cuts():
    model = imported(content_of(MASKED)).model
    assert (model.network.padding, model.lexicon.preprocessing.most) == (None, 6)


def test_the_content_decides_and_not_the_name():
    assert_as_keras(imported(content_of("2-15-simple.h5"), "a.keras").model, "2-15-simple.h5")


def test_words_saved_on_windows_are_the_same():
    parts = {
        name: content.replace(b"\n", b"\r\n") if name.endswith(".txt") else content
        for name, content in parts_of(TEXT).items()
    }
    assert_as_keras(imported(zipped(parts)).model, TEXT)


def test_the_description_of_an_early_version_is_read():
    def as_in_2017(description):
        del description["module"]
        description["config"] = description["config"]["layers"][1:]
        for layer in description["config"]:
            del layer["module"]
            layer["config"].pop("time_major", None)

    name = "2-15-numbers.keras"
    assert_as_keras(imported(edited(name, as_in_2017)).model, name)


@pytest.mark.parametrize(
    ("name", "kind", "settings", "named"),
    [
        (TEXT, "GRU", {"recurrent_activation": "hard_sigmoid"}, "“hard_sigmoid” gates"),
        (TEXT, "GRU", {"activation": "elu"}, "activation “elu”"),
        (TEXT, "GRU", {"go_backwards": True}, "go_backwards"),
        (TEXT, "GRU", {"stateful": True}, "stateful"),
        (TEXT, "GRU", {"time_major": True}, "time_major"),
        (TEXT, "GRU", {"peepholes": False}, "“peepholes”"),
        (TEXT, "GRU", {"dtype": "mixed_float16"}, "“mixed_float16”"),
        (TEXT, "GRU", {"units": 257}, "257 units, and the limit is 256"),
        (TEXT, "GRU", {"units": 4}, "do not fit its settings"),
        (TEXT, "GRU", {"reset_after": False}, "do not fit its settings"),
        (TEXT, "Dense", {"use_bias": False}, "do not fit its settings"),
        (TEXT, "Dense", {"lora_rank": 2}, "“lora_rank”"),
        (TEXT, "Dense", {"dtype": {"config": {"mode": "int8"}}}, "“int8”"),
        (TEXT, "Dense", {"activation": {"class_name": "LeakyReLU"}}, "“LeakyReLU”"),
        (TEXT, "TextVectorization", {"ngrams": 2}, "ngrams"),
        (TEXT, "TextVectorization", {"output_mode": "tf_idf"}, "“tf_idf”"),
        (TEXT, "TextVectorization", {"standardize": {"config": "own"}}, "own standardize"),
        (TEXT, "TextVectorization", {"output_sequence_length": 2001}, "2,001 steps"),
        (MASKED, "Bidirectional", {"merge_mode": "sum"}, "merge_mode"),
        (MASKED, "Bidirectional", {"merge_mode": None}, "merge_mode"),
        (MASKED, "GlobalAveragePooling1D", {"keepdims": True}, "keepdims"),
        (MASKED, "Embedding", {"mask_zero": False}, "a mask of your own"),
    ],
)
def test_a_setting_that_we_cannot_compute_is_named(name, kind, settings, named):
    content = edited(name, lambda model: entry(model, kind)["config"].update(settings))
    assert named in refusal_of(content)


@pytest.mark.parametrize(
    "kind", ["Lambda", "Conv1D", "BatchNormalization", "GlobalMaxPooling1D", "Flatten"]
)
def test_a_layer_that_we_cannot_compute_is_named(kind):
    layer = {"class_name": kind, "config": {"name": "extra"}}
    content = edited(TEXT, lambda model: model["config"]["layers"].insert(3, layer))
    assert f"“extra” ({kind})" in refusal_of(content)


def test_a_class_of_the_users_does_not_pass_for_its_namesake():
    content = edited(TEXT, lambda model: entry(model, "GRU").update(module=None))
    assert "(custom.GRU)" in refusal_of(content)


def test_a_model_of_its_own_class_is_sent_to_the_notebook():
    content = edited(TEXT, lambda model: model.update(class_name="Net", module=None))
    assert "unrolled.load(model, vocabulary)" in refusal_of(content)


@pytest.mark.parametrize(
    ("loss", "returns"),
    [
        (None, "logits"),
        ("mean_squared_error", "outputs"),
        ({"class_name": "Huber", "config": {}}, "outputs"),
        ({"class_name": "BinaryCrossentropy", "config": {"from_logits": True}}, "outputs"),
    ],
)
def test_the_loss_says_whether_three_outputs_are_classes(loss, returns):
    model = imported(
        edited(MASKED, lambda model: model.update(compile_config={"loss": loss}))
    ).model
    assert model.returns == returns
    assert_as_keras(model, MASKED)


def test_a_file_needs_no_framework_and_no_h5py():
    program = f"""
import sys
sys.modules.update(dict.fromkeys(["keras", "tensorflow", "torch", "h5py", "onnx"]))
from pathlib import Path
from webapp.importers.door import Options, from_file
print(from_file(Path({str(FOLDER / TEXT)!r}).read_bytes(), "a.keras", None, Options()).model.name)
"""
    assert subprocess.check_output([sys.executable, "-c", program], text=True) == "a\n"
