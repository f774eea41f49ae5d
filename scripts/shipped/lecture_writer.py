"""The five-word writer: small enough, and rounded enough, to check by hand."""

from scripts.shipped import writers
from scripts.shipped.lecture import WORDS
from scripts.shipped.networks import build, round_weights
from webapp.engine.network import Network
from webapp.engine.training import Adam
from webapp.models.model import END, Lexicon, Model

# How often each phrase is said, out of 20. What follows "food", "good" and "bad" depends on the
# word before, so the network needs its memory.
PHRASES = {
    "the food good": 6,
    "the food bad": 3,
    "the food not bad": 3,
    "the food not good": 2,
    "good food": 3,
    "bad food": 1,
    "not bad": 1,
    "not good": 1,
}
LEXICON = Lexicon([*WORDS, END], end_mark=END)
UNITS, EPOCHS, RATE, DECAY, LARGEST = 3, 1500, 0.03, 0.02, 4.9


def train(seeds: int) -> Model:
    """The seed whose rounded weights fit the phrases best."""
    texts = _texts()
    networks = [_trial(texts, seed) for seed in range(seeds)]
    return Model(min(networks, key=lambda network: writers.mean_loss(network, texts)), LEXICON)


def _texts() -> list[writers.Marked]:
    return writers.marked(LEXICON, (text for text, times in PHRASES.items() for _ in range(times)))


def _trial(texts: list[writers.Marked], seed: int) -> Network:
    words = len(LEXICON.vocabulary)
    layers = [("rnn", UNITS, "tanh"), ("dense", words, "softmax")]
    network = build(layers, words, seed, every_step=True)
    optimiser = Adam(RATE, clip=1.0, decay=DECAY)
    for epoch in range(EPOCHS):
        optimiser.rate = RATE * (1 - epoch / EPOCHS)
        run, loss = writers.read(network, texts)
        optimiser.update(network, run.backward(loss))
        for layer in network.layers:
            for array in layer.arrays.values():
                array.clip(-LARGEST, LARGEST, out=array)
    round_weights(network, 1)
    return network


def chance_of(model: Model, phrase: str) -> float:
    """The probability that the model writes exactly this."""
    (text,) = writers.marked(model.lexicon, [phrase])
    outputs = model.network.read([text[:-1]]).outputs
    return float(outputs[range(len(outputs)), text[1:]].prod())


def report(model: Model) -> None:
    """Print the figures that docs/models.md quotes."""
    chances = {phrase: chance_of(model, phrase) for phrase in PHRASES}
    for phrase, times in PHRASES.items():
        print(f"  {phrase}: {chances[phrase]:.1%}, taught {times / sum(PHRASES.values()):.0%}")
    print(f"  anything else: {1 - sum(chances.values()):.1%}")
    writers.print_samples(model)
