"""The network from Keras's layers, whose weights are laid out as ours are."""

from webapp.engine.layers import Cell, Embedding
from webapp.explain.cells import VIEWS
from webapp.explain.story import Story
from webapp.exports.code.listing import EMBEDDING, assemble, first_state, names

IMPORTS = ["import keras", "import numpy as np", "from keras import layers"]


def program(story: Story) -> str:
    """The source text."""
    shape = "(None, x.shape[1])" if story.run.recurrent else "x.shape[1:]"
    body, weights = [f"inputs = a = keras.Input({shape})"], []
    for number, layer in enumerate(story.layers, 1):
        weights += names(layer, number)
        arguments = [str(layer.units), f'activation="{layer.activation}"']
        if isinstance(layer, Embedding):
            body += [EMBEDDING, f"a = layers.Dense({layer.units}, use_bias=False)(a)"]
        elif isinstance(layer, Cell):
            code, call = VIEWS[layer.kind].code, "a"
            arguments += code.keras_options(layer)
            if given := first_state(story):
                body.append(f"first = [keras.Input(({layer.units},)) for _ in range({len(given)})]")
                body.append("inputs = [inputs, *first]")
                call = "a, initial_state=first"
            body.append(f"a = layers.{code.keras_class}({', '.join(arguments)})({call})")
        else:
            body.append(f"a = layers.Dense({', '.join(arguments)})(a)")
    batch = "x[None]" if story.run.recurrent else "x"
    if given := first_state(story):
        batch = f"[{', '.join(f'{name}[None]' for name in ['x', *given])}]"
    body += [
        "model = keras.Model(inputs, a)",
        f"model.set_weights([{', '.join(weights)}])",
        "# Keras computes in float32, so the last digit may differ.",
        f"return model.predict({batch}, verbose=0).astype(float)",
    ]
    return assemble(story, IMPORTS, [], body)
