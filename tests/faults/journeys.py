"""What the pages ask in turn, with generated input. Every reply is checked on the way."""

import ast
import csv
import io
import json
import re
from random import Random
from xml.etree import ElementTree

from bs4 import BeautifulSoup

from tests.faults import generate
from tests.models import upload
from webapp.engine.cells import CELLS
from webapp.panels import PANELS

NOT_A_NUMBER = re.compile(r".{0,60}(?<![\w+/])(nan|inf|NaN|Infinity)(?![\w+/=]).{0,20}")
LIVE_MARKUP = re.compile(r".{0,60}(<img src=x|<blink|<a href='//x).{0,20}")
ADDRESS = re.compile(r"\b\d\.[^\s.\"]+\.\d+\.\d+\.\d+")
# Fields that the pages insert as HTML. They show all others as text.
HTML = {"working", "html", "chart"}
# JSON has no NaN: it is written as null, which these lists must not hold.
HOLE = re.compile(r'"(?:W|U|b|states|outputs|overview|values|seconds)":[-\d.,e\[\]]*null')


def check(value, key=""):
    if isinstance(value, dict):
        for name, part in value.items():
            check(part, name)
    elif isinstance(value, list):
        for part in value:
            check(part, key)
    elif isinstance(value, str) and key not in {"memory", "vocabulary", "sentences"}:
        found = re.search("nan|inf|NaN|Inf", value) and NOT_A_NUMBER.search(value)
        assert not found, f"not a number in {key}: {found[0]}"
        if key in HTML or value.lstrip().startswith(("<svg", "<section")):
            assert not (found := LIVE_MARKUP.search(value)), f"markup in {key}: {found[0]}"


def names_in(program):
    return {node.id for node in ast.walk(ast.parse(program)) if isinstance(node, ast.Name)}


def ask(client, route, body):
    """The reply, or None for a refusal."""
    response = client.post(f"/api/{route}", json=body)
    reply = json.loads(response.data)
    if response.status_code != 200:
        assert response.status_code in {400, 404, 413}
        assert reply["error"]
        return None
    assert not (found := HOLE.search(response.text)), f"null in {found[0][:12]}"
    check(reply)
    return reply


def look_and_export(post, recipe, beats):
    for name in PANELS:
        panel = post(f"panel/{name}", recipe)
        if name == "code" and panel:
            listings = BeautifulSoup(panel["html"], "html.parser").select("pre")
            assert listings
            for listing in listings:
                assert "alert" not in names_in(listing.text)
    if table := post("export/csv", recipe):
        cells = (cell for row in csv.reader(io.StringIO(table["text"])) for cell in row)
        assert not [cell for cell in cells if cell.startswith(("=", "@"))]
    for beat in beats:
        if picture := post("export/svg", recipe | {"beats": [beat]}):
            assert ElementTree.fromstring(picture["text"]).tag.endswith("svg")


def watch(post, dice: Random):
    recipe = generate.recipe(dice)
    staged = recipe | {"viewport": generate.viewport(dice)}
    if not (board := post("storyboard", staged)):
        return
    count = len(board["outline"]["seconds"])
    beats = [count - 1, *dice.sample(range(count), min(count, 11))]
    addresses = ADDRESS.findall(str(post("storyboard", staged | {"beats": beats})))
    for address in dice.sample(addresses, min(len(addresses), 5)):
        post("storyboard", staged | {"beats": [dice.choice(beats)], "select": address})
    look_and_export(post, staged, [dice.choice(beats), board["outline"]["verdict_beat"]])
    if count < 12:
        post("export/slides", recipe | {"start": dice.randrange(count + 2)})
        text = recipe.get("numbers") or recipe.get("sentence") or ""
        post("export/replay/outlines", recipe | {"inputs": [text], "start": dice.randrange(3)})
        post("export/replay/shots", recipe | {"text": text, "start": dice.randrange(6 * count)})
    if update := post("update", recipe):
        post("storyboard", staged | update | {"beats": [count]})
    post("storyboard", generate.damaged(dice, staged | {"beats": beats[:2]}))


def customise(post, dice: Random):
    recipe = generate.recipe(dice)
    post("customise/open", {"file": upload(generate.damaged(dice, recipe["model"]))})
    if not (settings := post("customise/settings", recipe)):
        return
    post("customise/save", recipe)
    place, title = dice.choice(settings["matrices"])
    rows, columns = map(int, title.rpartition(" ")[2].split("×"))
    text = generate.matrix(dice, min(rows, 80), min(columns, 80))
    post("customise/paste", {"recipe": recipe, "place": place, "text": text})
    before = settings["design"]
    forms = {"before": before, "after": generate.design(dice, before)}
    if change := post("customise/design", {"recipe": recipe, **forms}):
        changed = {key: value for key, value in change.items() if value is not None}
        post("storyboard", recipe | changed | {"beats": [0, 3, 9999]})


def compare(post, dice: Random):
    sentences = [generate.sentence(dice), generate.sentence(dice)]
    models = [dice.choice(["auto", generate.model(dice)]) for _ in range(3)]
    post(
        "compare",
        {"sentences": sentences, "models": models[:2], "viewport": generate.viewport(dice)},
    )
    post("compare/cells", {"sentence": sentences[0], "models": models})
    task = {
        "opinion": dice.choice(["awful", "great", sentences[0]]),
        "gap": dice.choice([0, 1, 3, 7, 2**62]),
        "loop": dice.choice([0.25, 1, 3, 3, -1]),
        "bias": dice.choice([-2, 0, 6, 6, 1e300]),
    }
    post("memory/flow", task | {"viewport": generate.viewport(dice)})
    if lined_up := post("memory/race", task | {"models": models}):
        race = lined_up["race"] | dice.choice([{}, {}, {"step": 200}, {"step": 3}])
        post("memory/race", task | {"race": race})
    target = dice.choice([None, 0, 1, [0], -1])
    post("trace", {"sentence": sentences[0], "model": models[2], "target": target})


def trace(post, dice: Random):
    for _ in range(10):
        request = generate.trace_request(dice)
        if reply := post("trace", request):
            assert len(reply["outputs"]) == len(reply["row_labels"]) > 0
            assert ("written" in reply) == ("write" in request)
            assert reply.get("loss", 0) >= 0
        post("trace", generate.damaged(dice, request))


def train(post, dice: Random):
    labels = dice.sample([*generate.MARKUP[:2], "=1+1", "up", "0"], dice.choice([2, 2, 3]))
    rows = [f"{generate.sentence(dice)}\t{label}" for label in labels * dice.choice([1, 2, 12])]
    table = post("train/read", {"text": "\n".join(rows)})
    if not table or not (data := table["data"]):
        return
    split = table["split"]
    order = split["training"] + split["held_out"]
    texts = [data["texts"][row] for row in order]
    survey = {
        "classes": data["classes"],
        "training": len(split["training"]),
        "held_out": len(split["held_out"]),
        "counts": dict(post("train/count", {"texts": texts})),
        "sample": [[data["texts"][row], data["targets"][row]] for row in split["sample"]],
    }
    choices = {
        "cell": dice.choice([*CELLS, "feedforward"]),
        "network": dice.choice([None, {"model": generate.model(dice)}]),
        "random": dice.random() < 0.5,
        "optimiser": dice.choice(["adam", "sgd"]),
        "rate": dice.choice([None, 1e-300, 100]),
        "epochs": 2,
    }
    setup = {"choices": choices, "survey": survey}
    post("train/start", generate.damaged(dice, setup))
    if not (run := post("train/start", setup)):
        return
    encoded = post("train/encode", {"texts": texts, **run})
    examples = {k: [encoded[k], run["units"][data["targets"][row]]] for k, row in enumerate(order)}
    for _ in range(2):
        turn = {key: run[key] for key in ("plan", "progress", "shown")}
        turn |= {"examples": examples, "steps": 5, "classes": data["classes"]}
        turn["viewport"] = generate.viewport(dice)
        for _ in range(6):
            post("train/advance", generate.damaged(dice, turn))
        if taken := post("train/advance", turn):
            run["progress"] = taken["piece"]["progress"]
    checked = {"classes": run["classes"], "answers": [[0, 1], [1, 1]], "held_out": True}
    for body in (checked, generate.damaged(dice, checked)):
        post("train/result", body)
    ending = {"run": run, "name": "trained"}
    for body in (ending, *(generate.damaged(dice, ending) for _ in range(4))):
        post("train/finish", body)


def train_writer(post, dice: Random):
    text = dice.choice(["\n", ", ", ". "]).join(generate.sentence(dice) for _ in range(12))
    source = {"text": text, "task": "write", "layout": {"by": dice.choice(["letters", "words"])}}
    post("train/read", generate.damaged(dice, source))
    post("train/suited", {"model": generate.model(dice)})
    if not (table := post("train/read", source)):
        return
    split, by = table["split"], table["data"]["by"]
    texts = [table["data"]["texts"][row] for row in split["training"] + split["held_out"]]
    training = len(split["training"])
    survey = {"classes": [], "by": by, "training": training, "held_out": len(texts) - training}
    survey["counts"] = dict(post("train/count", {"texts": texts[:training], "by": by}))
    survey["sample"] = [[texts[0], 0]]
    choices = {"cell": dice.choice(list(CELLS)), "rate": dice.choice([None, 100]), "epochs": 1}
    setup = {"choices": choices, "survey": survey}
    post("train/start", generate.damaged(dice, setup))
    if not (run := post("train/start", setup)):
        return
    lines = post("train/encode", {"texts": texts, **run})
    turn = run | {"examples": {k: [line, 0] for k, line in enumerate(lines)}, "steps": 5}
    turn["viewport"] = generate.viewport(dice)
    for _ in range(6):
        post("train/advance", generate.damaged(dice, turn))
    if not (taken := post("train/advance", turn)):
        return
    written = {"writing": run["plan"]["writing"], "measurements": taken["piece"]["measurements"]}
    written |= {"training": lines[:training], "held_out": lines[training:]}
    for route, body in (("written", written), ("finish", {"run": run, "name": "trained"})):
        for attempt in (body, *(generate.damaged(dice, body) for _ in range(3))):
            post(f"train/{route}", attempt)


def practise(post, dice: Random):
    attempt = {"seed": dice.randrange(9999), "question": dice.randint(1, 10)}
    post("practice/question", attempt)
    pool = [*generate.NAMES, *map(str, generate.NUMBERS), "1/0", "9" * 5000, "1e999", "²", "3×5"]
    for boxes in range(5):
        post("practice/check", attempt | {"typed": dice.choices(pool, k=boxes)})
    post("lesson", {"name": dice.choice([*generate.NAMES, "../shipped/1-feedforward"])})
    page = dice.choice(
        ["http://localhost:1/", "http://[", "https://a:99999", "http://", "http://é"]
    )
    post("share", {"page": page, "fragment": dice.choice(generate.NAMES)})


def under(folder, names):
    return {f"{folder}/{name}" for name in names}


# The routes that must answer each journey at least once, since a refusal checks little.
JOURNEYS = {
    watch: {
        "storyboard",
        "update",
        *under("panel", PANELS),
        *under("export", ["csv", "svg", "slides", "replay/outlines", "replay/shots"]),
    },
    customise: {"storyboard", *under("customise", ["open", "settings", "save", "paste", "design"])},
    compare: {"compare", "compare/cells", "memory/flow", "memory/race", "trace"},
    trace: {"trace"},
    train: under("train", ["read", "count", "start", "encode", "advance", "result", "finish"]),
    train_writer: under(
        "train", ["suited", "read", "count", "start", "encode", "advance", "written", "finish"]
    ),
    practise: {"practice/question", "practice/check", "share"},
}
