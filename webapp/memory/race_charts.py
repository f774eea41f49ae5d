"""The race as charts: who learns, and how each runner reads two contrary sentences."""

from webapp.compare.cell_charts import LEFT, RIGHT, word_ticks
from webapp.drawing.charts import Figure, chart, label
from webapp.engine.values import Array
from webapp.memory.colours import COLOURS
from webapp.memory.race import STEPS, TESTED_EVERY, Race
from webapp.memory.task import CELLS, OPINIONS

# Runners that score the same lie on one another, so the upper one is dashed.
DASHES = {"rnn": "solid", "gru": "solid", "lstm": "dash"}
LINE_WIDTH, HEAD = 4, 12
PERCENT: Figure = {"tickformat": ".0%", "zeroline": False}


def learning_curves(race: Race) -> str:
    """Each runner's accuracy, test by test."""
    lines = [
        {
            "x": [test * TESTED_EVERY for test in range(len(runner.accuracy))],
            "y": runner.accuracy,
            "name": title,
            "mode": "lines+markers",
            "line": {"color": f"var(--{COLOURS[kind]})", "width": LINE_WIDTH, "dash": DASHES[kind]},
            "marker": {"size": [*[0] * (len(runner.accuracy) - 1), HEAD], "opacity": 1}
            | {"line": {"width": 0}},
            "cliponaxis": False,
        }
        for (kind, title), runner in zip(CELLS.items(), race.runners, strict=True)
    ]
    lowest = min(0.35, *(min(runner.accuracy) for runner in race.runners))
    scale = {"tickvals": [0.5, 0.75, 1], "ticktext": ["50%<br>guessing", "75%", "100%<br>right"]}
    layout = {
        "xaxis": {"range": [0, STEPS], "dtick": 50, "showgrid": False, "zeroline": False}
        | {"title": {"text": "steps of training", "standoff": 4}},
        "yaxis": PERCENT | scale | {"range": [lowest, 1.04]},
        "showlegend": True,
        "legend": {"orientation": "h", "x": 0, "y": 1, "yanchor": "bottom"},
        "margin": {"l": 64, "r": 16, "t": 28, "b": 42},
    }
    return chart(lines, layout, "Each cell’s accuracy as it learns", height=12)


def readings(courses: dict[str, Array], places: list[int], words: list[str], width: int) -> str:
    """The answer so far after each of two opinions, of which the first is the page's own."""
    lines = [
        {
            "x": places,
            "y": course.tolist(),
            "name": label(opinion),
            "mode": "lines" if len(places) > 1 else "markers",
            "line": {"color": _colour(opinion), "width": 3, "dash": "dot" if k else "solid"},
        }
        for k, (opinion, course) in enumerate(courses.items())
    ]
    layout: Figure = {
        "xaxis": word_ticks(words, width),
        "yaxis": {"zeroline": False, "nticks": 3},
        "margin": {"l": LEFT, "r": RIGHT, "t": 6, "b": 20},
    }
    if all(((course >= 0) & (course <= 1)).all() for course in courses.values()):
        layout["yaxis"] = PERCENT | {"range": [-0.08, 1.08], "tickvals": [0, 0.5, 1]}
    return chart(lines, layout, "The answer after each word, for two contrary opinions", height=5)


def _colour(opinion: str) -> str:
    return "var(--yes)" if opinion in OPINIONS[1] else "var(--no)"
