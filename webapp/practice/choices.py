"""Questions with answers to choose from. Every wrong one is a common error, with its cure."""

from dataclasses import replace

from webapp.practice.dice import Dice
from webapp.practice.question import Mistake, Question
from webapp.practice.scene import Scene, at_output, dense, typed
from webapp.practice.sizes import feedforward, looped

TASKS = [
    ("says whether a review is positive or negative", 2),
    ("says whether an email is spam or not", 2),
    ("says whether a review is positive, neutral or negative", 3),
    ("files a news story under one of four topics", 4),
    ("says which of five languages a sentence is in", 5),
]


def _choice(
    dice: Dice, scene: Scene, title: str, text: str, right: tuple[str, str], wrong: dict[str, str]
) -> Question:
    """`right` is the answer and its reason; `wrong` maps each other answer to its advice."""
    choices = dice.shuffled([right[0], *wrong])
    return Question(
        title=title,
        text=text,
        form="choice",
        choices=choices,
        answer=[choices.index(right[0])],
        mistakes=[Mistake([choices.index(choice)], advice) for choice, advice in wrong.items()],
        hint="Pick one of the answers.",
        reason=right[1],
        scene=scene,
    )


def _layer_symbols(k: int) -> tuple[str, str, str, str, str]:
    """W, b, Z and A of layer k, then its input, in the notation of Andrew Ng's courses."""
    W, b, Z, A = (f"{letter}^{{[{k}]}}" for letter in "WbZA")
    return W, b, Z, A, f"A^{{[{k - 1}]}}"


def dense_formula(dice: Dice) -> Question:
    """The vectorised step of a layer."""
    k = dice.pick((2, 3))
    sizes, scene = feedforward(dice, ("score", k, 0))
    W, b, Z, A, before = _layer_symbols(k)
    numbers = typed(dice.matrix(3, sizes[0], (-1, 1, 2)))
    return _choice(
        dice,
        replace(scene, notation="ng", numbers=numbers),
        "Many examples at once",
        f"In Andrew Ng’s notation, examples are columns and ${W}$ has a row for each unit of "
        f"layer {k}. Which formula gives ${Z}$ for all the examples at once?",
        (
            f"${Z} = {W}{before} + {b}$",
            "A layer weighs the previous layer’s activations and adds its bias to each column.",
        ),
        {
            f"${Z} = {W}{A} + {b}$": f"${A}$ is made from ${Z}$, so it does not exist yet.",
            f"${Z} = {before}{W} + {b}$": "That order is for examples in rows. Check the shapes.",
            f"${Z} = {W}X + {b}$": "Only layer 1 reads $X$. The others read the layer before.",
        },
    )


def recurrent_formula(dice: Dice) -> Question:
    """The step of a simple RNN."""
    *_, t, scene = looped(dice, "state")
    now, before, x = f"o_{{{t}}}", f"o_{{{t - 1}}}", f"x_{{{t}}}"
    return _choice(
        dice,
        scene,
        "The formula of the loop",
        f"A simple RNN reads word {t} of a sentence, the row vector ${x}$. "
        "Which formula gives its new state?",
        (
            f"${now} = f({x}W + {before}W′ + b)$",
            "The new word and the previous state go through the same weights at every step.",
        ),
        {
            f"${now} = f({x}W + x_{{{t - 1}}}W′ + b)$": (
                "The loop carries the previous state, not the previous word."
            ),
            f"${now} = f({x}W_{{{t}}} + {before}W′_{{{t}}} + b_{{{t}}})$": (
                "A time step has no weights of its own: it is the same layer again."
            ),
            f"${now} = f({x}W + b) + {before}W′$": "The memory joins the sum before $f$ acts.",
        },
    )


def backward_needs(dice: Dice) -> Question:
    """What one step of the backward pass reads."""
    W, b, Z, A, before = _layer_symbols(2)
    uses = {
        before: f"It gives the weights’ gradient, $d{W}$.",
        W: f"It carries the gradient to the layer before, as $d{before}$.",
        Z: f"It gives the activation’s slope, which turns $d{A}$ into $d{Z}$.",
        b: "The bias is only added, so its value is in none of these products.",
    }
    phase, have, want, needed, formula = dice.pick(
        [
            ("weights", Z, W, before, f"d{Z}A^{{[1]⊤}}"),
            ("onward", Z, before, W, f"W^{{[2]⊤}}d{Z}"),
            ("slope", A, Z, Z, f"d{A} ⊙ g′({Z})"),
        ]
    )
    _, scene = feedforward(dice, (phase, 2, 0))
    return _choice(
        dice,
        replace(scene, notation="ng", backward=True),
        "What the backward pass needs",
        f"Layer 2 computed ${Z} = {W}{before} + {b}$ and ${A} = g({Z})$ for one example. Going "
        f"backward, you have the gradient $d{have}$ and want $d{want}$. What else do you need?",
        (f"${needed}$", f"$d{want} = {formula}$, so ${needed}$ must still be at hand."),
        {
            f"${v}$": f"This step does not use ${v}$. {use}"
            for v, use in uses.items()
            if v != needed
        },
    )


def output_layer(dice: Dice) -> Question:
    """Sigmoid or softmax."""
    task, classes = dice.pick(TASKS)
    wide = max(classes, 3)
    one, softmax = "One unit with a sigmoid", f"{wide} units with a softmax"
    wrong = {
        "One unit with a softmax": "A softmax adds up to 1, so a lone unit always says 1.",
        f"{classes} units, each with a sigmoid": "Separate sigmoids need not add up to 1.",
    }
    if classes == 2:
        last = dense(dice, 3, 1, "sigmoid")
        right = one, "Two classes need one sigmoid: it gives $p$, and the other class gets $1 - p$."
        wrong[softmax] = "That would give three probabilities, and there are only two classes."
    else:
        last = dense(dice, 3, classes, "softmax")
        right = softmax, f"A softmax turns {classes} scores into probabilities that add up to 1."
        wrong[one] = f"One sigmoid tells two classes apart, and here there are {classes}."
    return _choice(
        dice,
        at_output([dense(dice, 2, 3, "tanh"), last], "1 2"),
        "Sigmoid or softmax?",
        f"A network {task}. Which output layer gives every class a probability, "
        "so that they add up to 1?",
        right,
        wrong,
    )
