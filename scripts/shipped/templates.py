"""Model-labelled sentences for what the public data lacks: negation, "but", neutral remarks."""

import random
import re
import tomllib
from pathlib import Path

from scripts.shipped.examples import NEGATIVE, NEUTRAL, POSITIVE, Example

_SLOTS: dict[str, list[str]] = {
    name: choices.split(", ")
    for name, choices in tomllib.loads(
        (Path(__file__).parent / "lists" / "slots.toml").read_text(encoding="utf-8")
    ).items()
}
_OPPOSITES = {"good": "bad", "liked": "hated", "pleased": "upset", "does_well": "does_badly"}
_OPPOSITES |= {
    "praise": "blame",
    "not": "not_bad",
    "like": "hate",
    "works": "fails",
    "better": "worse",
    "well": "badly",
}
_OPPOSITES |= {second: first for first, second in _OPPOSITES.items()}

# Each is positive as written, and negative once its slots are swapped for their opposites.
_PLAIN = (
    "{thing} {seems} {good}",
    "{thing} {is} {very} {good}",
    "{things} {are} {good}",
    "{thing} {is} {good} and {good}",
    "{very} {good} {kind}",
    "what a {good} {kind}",
    "{we} {liked} {thing}",
    "i {is} {pleased} with {thing}",
    "i am {pleased}",
    "{thing} {does_well}",
    "{thing} {does_well}",
    "{thing} {does_well} and {praise}",
    "{praise}",
    "{we} {acted} {well}",
    "{good} {anything} {anything}",
    "the {anything} {is} {good} {aside}",
    "{we} {liked} the {anything} {aside}",
    "{thing} {does_well} {aside}",
    "{thing} {is} {better} than {rival}",
)
_ORDERED = (
    "{thing} {is} {not_bad} {bad}",
    "{thing} {is} {not_bad} {bad}",
    "{things} {are} {not_bad} {bad}",
    "{thing} {is} not {bad} at all",
    "{not_bad} {bad}",
    "the {anything} {is} {not_bad} {bad} {aside}",
    "{thing} {is} not a {bad} {kind}",
    "i do not think {thing} {is} {bad}",
    "i did not find {thing} {bad}",
    "{we} {did_not} {hate} {thing}",
    "i am {not_bad} {upset}",
    "{we} {is} not {upset} with {thing}",
    "{thing} does not {fails}",
    "{thing} did not {fails}",
    "{thing} {is} {good} not {bad}",
    "{thing} {is} not {bad} it {is} {good}",
    "{thing} {is} {bad} {but} {thing} {is} {very} {good}",
    "{thing} {is} {bad} {but} {we} {liked} it",
    "i thought it would be {bad} but it was {good}",
    "{bad} {anything} {but} {good} {anything}",
    "{thing} {does_badly} {but} {we} {acted} {well}",
    "{although} {thing} {is} {bad} {thing} {is} {good}",
    "in spite of the {bad} {anything} {we} {liked} {thing}",
    "despite a {bad} {anything} {thing} {does_well}",
    "{thing} used to be {bad} and {later} it {is} {good}",
    "{earlier} {thing} {is} {bad} {later} it {is} {good}",
    "{earlier} {we} {hated} it and {later} {we} {liked} it",
    "the {bad} {anything} {became} {good}",
    "{bad} {earlier} and {good} {later}",
    "{we} {is} {upset} {earlier} {later} {pleased}",
    "the {anything} {is} {bad} {but} {link} the {anything} {thing} {does_well}",
    "{thing} went from {bad} to {good}",
    "i expected a {bad} {kind} and found a {good} one",
    "{things} {are} {good} and {not_bad} {bad}",
    "{we} found the {anything} {good} not {bad}",
    "a {good} {kind} not a {bad} one",
    "{thing} {is} {good} instead of {bad}",
    "{thing} {is} more {good} than {bad}",
    "{not_bad} {bad} just {good}",
    "{we} {did_not} {hate} {thing} {we} {liked} it",
)
_ONE_SIDED = (
    ("{we} had no {trouble} with {thing}", POSITIVE),
    ("no {trouble}", POSITIVE),
    ("{we} had {trouble} with {thing}", NEGATIVE),
    ("nothing about {thing} {is} {good}", NEGATIVE),
    ("{we} {did_not} {like} {thing} at all", NEGATIVE),
)
_NEUTRAL = (
    "{thing} {fact}",
    "{thing} {fact}",
    "{we} {deed}",
    "{we} {deed}",
    "{we} {deed} and {thing} {fact}",
    "{thing}",
    "{things} {are}",
    "{doubt}",
    "i am not sure about {thing}",
    "i do not know what to think of {thing}",
    "there is a {noun} in the {place}",
    "the {anything} {fact}",
    "{we} {is} a {anything}",
    "this is my {anything}",
    "{thing} {is} {somebody}",
    "{somebody} {is} a {somebody} {somebody}",
    "my name is {somebody}",
    "i am {somebody}",
    "{somebody} {deed}",
    "the {anything} {does} the {anything}",
    "a {anything} {does} {number} {anything}",
    "the {anything} {anything} {is} {link} the {anything}",
    "{somebody} {does} a {anything} {link} {somebody}",
    "{anything} {link} {anything}",
)


def templated(count: int, rated: dict[str, list[str]], seed: int) -> list[Example]:
    """`count` sentences. `rated` holds more "good" and "bad" words, and "anything" neutral."""
    chance = random.Random(seed)

    def fill(template: str) -> str:
        return re.sub(r"{(\w+)}", lambda slot: fill(choose(slot[1])), template)

    def choose(slot: str) -> str:
        if slot == "somebody":
            return "person"  # every word for a person has the same vector
        if slot in rated and (slot not in _SLOTS or chance.random() < 0.3):
            return chance.choice(rated[slot])
        return chance.choice(_SLOTS[slot])

    rows = [(text, NEUTRAL) for text in _NEUTRAL] + list(_ONE_SIDED)
    for text in _PLAIN + _ORDERED:
        opposite = re.sub(r"(?<={)\w+", lambda slot: _OPPOSITES.get(slot[0], slot[0]), text)
        rows += [(text, POSITIVE), (opposite, NEGATIVE)]
    return [Example.of(fill(text), target) for text, target in chance.choices(rows, k=count)]


def contrasted(count: int, examples: list[Example], seed: int) -> list[Example]:
    """Short real sentences of opposite sentiment, joined by "but". The second one decides."""
    chance = random.Random(seed)
    short = [row for row in examples if 2 < len(row.words) < 11 and "but" not in row.words]
    sides = [[row for row in short if abs(row.target - y) < 0.05] for y in (NEGATIVE, POSITIVE)]
    pairs = (map(chance.choice, chance.sample(sides, 2)) for _ in range(count))
    return [Example((*first.words, "but", *last.words), last.target) for first, last in pairs]
