"""Requests that get past validation and are awkward once inside, drawn from a seed."""

from random import Random

import numpy as np

from webapp.engine.activations import ACTIVATIONS
from webapp.engine.cells import CELLS
from webapp.engine.network import LAYER_TYPES
from webapp.models.catalogue import TITLES

MARKUP = ["<img src=x onerror=alert(1)>", "</script><blink>x", '"><blink a="', "<a href='//x'>y"]
NAMES = [*MARKUP, "=1+1", "@SUM(A1)", "$x^{2$", "{0}_{", "%{y}%s", "\\", "'''\n", " ", "", "\0"]
NAMES += ["w" * 200, "שלום", "no", "&lt;"]
WORDS = ["good", "bad", "food", "not", "the", "café", "3.5", "😀", "好", "w" * 90, "o'clock"]
SCALES = [1, 1, 1, 1, 0, 5e-324, 1e-160, 1e-8, 40, 1e4, 1e30, 1e74, 1e100, 1e149, 1e307]
NUMBERS = [0, 1, -1, 0.5, -0.0, 5e-324, 1e-9, 1e9, 9e149, 1.7e308, -1.7e308]


def model(dice: Random, *, words: bool = True) -> dict:
    vocabulary = WORDS[: dice.choice([1, 2, 5, 11])] + dice.sample(MARKUP, 1) if words else []
    kinds = [*dice.choice([[], ["embedding"]]), *dice.choice([[], *([cell] for cell in CELLS)])]
    kinds += ["dense"] * dice.choice([0, 1, 1, 1, 2, 5] if kinds else [1, 2, 8])
    width, layers = len(vocabulary) or dice.choice([1, 2, 3, 20]), []
    rng, usual = np.random.default_rng(dice.getrandbits(32)), dice.choice([1, dice.choice(SCALES)])
    for kind in kinds:
        units = dice.choice([1, 1, 2, 3, 3, 9, 20])
        layer = {"type": kind, "activation": dice.choice(list(ACTIVATIONS))}
        if len(layers) == len(kinds) - 1 and dice.random() < 0.7:
            layer["activation"] = "sigmoid" if units == 1 else "softmax"
        if kind == "embedding":
            del layer["activation"]
        for key, shapes in LAYER_TYPES[kind].shapes(width, units).items():
            scale = dice.choice(SCALES) if dice.random() < 0.2 else usual
            layer[key] = (rng.uniform(-1, 1, dice.choice(list(shapes))) * scale).tolist()
        layers.append(layer)
        width = units
    return {
        "format": 1,
        "name": dice.choice(NAMES),
        "untrained": dice.random() < 0.1,
        "vocabulary": vocabulary,
        "stop_words": dice.choice([[], ["is"]]),
        "labels": dice.choice([[], dice.choices(NAMES, k=max(2, width))]),
        "layers": layers,
    }


def shaped_model(dice: Random, *, words: bool = True) -> dict:
    """Format 2: a stack, both directions, an output at every step, or a writer."""
    writes = words and dice.random() < 0.5
    vocabulary = WORDS[: dice.choice([1, 2, 5, 11])] + dice.sample(MARKUP, 1) if words else []
    rng, usual = np.random.default_rng(dice.getrandbits(32)), dice.choice([1, dice.choice(SCALES)])

    def layer(kind, width, units, activation=None):
        made = {"type": kind, "activation": activation or dice.choice(list(ACTIVATIONS))}
        for key, shapes in LAYER_TYPES[kind].shapes(width, units).items():
            scale = dice.choice(SCALES) if dice.random() < 0.05 else usual
            made[key] = (rng.uniform(-1, 1, dice.choice(shapes)) * scale).tolist()
        return made

    width, layers = len(vocabulary) or dice.choice([1, 3]), []
    if dice.random() < 0.5:
        layers.append(layer("embedding", width, 2, "linear"))
        width = 2
    for kind in dice.choices(list(CELLS), k=dice.choice([1, 2, 3])):
        units, both_ways = dice.choice([1, 2, 9]), not writes and dice.random() < 0.5
        layers.append(layer(kind, width, units))
        if both_ways:
            layers.append(layer(kind, width, units) | {"direction": "backward"})
        width = 2 * units if both_ways else units
    if writes or dice.random() < 0.8:
        units = len(vocabulary) if writes else dice.choice([1, 2, 3, 70])
        layers.append(layer("dense", width, units, "softmax" if units > 1 else "sigmoid"))
    return {
        "format": 2,
        "vocabulary": vocabulary,
        "tokeniser": dice.choice(["words", "words and punctuation", "letters"]),
        "split_unspaced": dice.random() < 0.2,
        "output": "every step" if writes else dice.choice(["last step", "every step"]),
        "end_mark": dice.choice(vocabulary) if writes else "",
        "layers": layers,
    }


def trace_request(dice: Random) -> dict:
    own = shaped_model(dice, words=dice.random() < 0.8)
    text = dice.choice([sentence(dice)] * 5 + [""])
    made = {"model": own}
    if not own["vocabulary"] or dice.random() < 0.1:
        width = len(own["layers"][0]["W"])
        made["inputs"] = [dice.choices(NUMBERS[:8], k=width) for _ in range(dice.choice([1, 3]))]
    elif dice.random() < 0.5:
        made["sentence"] = text
    else:
        made["words"] = text.split() + dice.sample(NAMES, dice.randrange(2))
    if dice.random() < (0.7 if own["end_mark"] else 0.05):
        made["write"] = {
            "tokens": dice.choice([0, 1, 5, 40]),
            "temperature": dice.choice([0, 5e-324, 0.5, 1, 100]),
            "seed": dice.choice([0, 1, 2**63 - 1]),
        }
    if dice.random() < 0.4:
        made["target"] = dice.choice([0, 0, 1, [0], dice.choices([-1, 0, 1], k=3)])
    if dice.random() < 0.2:
        units = [len(layer["U"]) for layer in own["layers"] if "U" in layer][-1]
        made["initial_state"] = {dice.choice("hhc"): dice.choices(NUMBERS, k=units)}
    return made


def sentence(dice: Random) -> str:
    pool = [*WORDS[:3] * 6, *WORDS, "is", *MARKUP, "=1+1"]
    return " ".join(dice.choices(pool, k=dice.choice([1, 1, 2, 3, 5, 14])))


def matrix(dice: Random, rows: int, columns: int) -> str:
    pool = dice.choice([NUMBERS[:4], NUMBERS])
    return ";".join(" ".join(map(str, dice.choices(pool, k=columns))) for _ in range(rows))


def edit(dice: Random) -> str:
    layer = dice.choice([1, 1, 2])
    if dice.random() < 0.3:
        return f"{layer}.activation:{dice.choice(list(ACTIVATIONS))}"
    return f"{layer}.{dice.choice('WWWbU')}.0.0.0:{dice.choice(NUMBERS)}"


def recipe(dice: Random) -> dict:
    words = dice.random() < 0.7
    own = model(dice, words=words)
    made = {
        "model": dice.choice(list(TITLES)) if words and dice.random() < 0.2 else own,
        "sentence": sentence(dice),
        "backward": dice.random() < 0.6,
        "notation": dice.choice(["rows", "goodfellow", "ng", "d2l"]),
    }
    if not words or dice.random() < 0.1:
        made["numbers"] = matrix(dice, dice.choice([0, 1, 2, 7]), len(own["layers"][0]["W"]))
    extras = {
        "edits": [edit(dice)],
        "cut": True,
        "target": [dice.choice([0, 1, 2])],
        "rate": dice.choice([5e-324, 1, 1000]),
        "clip": dice.choice([5e-324, 1, 1e6]),
        "first_state": matrix(dice, 1, len(own["layers"][0].get("U", "1"))),
        "pinned": [f"{dice.randrange(4)}.{dice.choice('ahxW')}.1.0.{dice.choice([0, 8, 999])}"],
    }
    return made | {key: value for key, value in extras.items() if dice.random() < 0.15}


def viewport(dice: Random) -> dict:
    width, height = dice.choice([(280, 230), (366, 336), (1232, 346), (4000, 230), (280, 2000)])
    view = dice.choice(["folded", "unrolled"])
    return {"width": width, "height": height, "view": view, "projected": dice.random() < 0.3}


def design(dice: Random, before: dict) -> dict:
    activations = list(ACTIVATIONS)
    changes = {
        "source": dice.choice(["lecture", "typed", "numbers"]),
        "sentences": sentence(dice),
        "stop_words": sentence(dice),
        "encoding": dice.choice(["one-hot", "embedding"]),
        "cell": dice.choice(["", *CELLS]),
        "hidden": [[dice.choice([1, 9]), dice.choice(activations)]] * dice.randrange(3),
        "output": dice.choice(["two", "several", "numbers", "state"]),
        "pair": ",".join(dice.sample(NAMES, 2)),
        "classes": ",".join(dice.sample(NAMES, 4)),
        "activation": dice.choice(activations),
    }
    for key in ("width", "embedding", "variant", "outputs", "seed"):
        changes[key] = dice.choice([-1, 0, 1, 2, 64, 2**62])
    return before | {key: value for key, value in changes.items() if dice.random() < 0.2}


def damaged(dice: Random, value):
    """The same JSON with one part changed, and still of the same type."""
    if isinstance(value, dict) and value:
        key = dice.choice(list(value))
        return value | {key: damaged(dice, value[key])}
    if isinstance(value, list) and value:
        k = dice.randrange(len(value))
        changed = [*value[:k], damaged(dice, value[k]), *value[k + 1 :]]
        return dice.choice([changed, changed, changed, [], value[1:], value * 2])
    if isinstance(value, str):
        return dice.choice([*NAMES, *CELLS, "embedding", "relu", value[4:], "/" * len(value)])
    if isinstance(value, bool):
        return not value
    if isinstance(value, int):
        return dice.choice([-2, -1, 0, 1, value + 1, 64, 49_000, 10**6, 2**63, 10**30])
    return dice.choice(NUMBERS) if isinstance(value, float) else value
