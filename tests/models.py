"""Small model files for tests."""


def filled(rows, columns, value=0.0):
    return [[value] * columns for _ in range(rows)]


def dense(width, units, activation="linear", **changes):
    weights = {"W": filled(width, units), "b": [0.0] * units}
    return {"type": "dense", "activation": activation, **weights, **changes}


def rnn(width, units, activation="tanh", **changes):
    return dense(width, units, activation, type="rnn", U=filled(units, units)) | changes


def gated(kind, **changes):
    """The lecture's 5 inputs and 3 units."""
    columns = {"gru": 9, "lstm": 12}[kind]
    return dense(5, columns, "tanh", type=kind, U=filled(3, columns)) | changes


def model(*layers, **fields):
    return {"format": 1, "layers": list(layers), **fields}


# Its one unit adds 1 for each "good" and takes 1 off for each "bad": easy to follow by hand.
COUNTER = model(
    rnn(3, 1, "linear", W=[[0], [1], [-1]], U=[[1]]),
    dense(1, 1, "sigmoid", W=[[2]]),
    vocabulary=["food", "good", "bad"],
    stop_words=["is"],
    labels=["negative", "positive"],
)

# What the Train page knows of its rows when it starts a run.
SURVEY = {
    "classes": ["down", "up"],
    "training": 2,
    "held_out": 0,
    "counts": {"good": 1, "bad": 1, "food": 2},
    "sample": [["bad food", 0], ["good food", 1]],
}
