"""The charts of three cells, over one shared axis of words."""

import numpy as np

from webapp.compare.lane import Lane, quantity
from webapp.drawing.charts import Figure, chart, label
from webapp.drawing.palette import tone
from webapp.drawing.plot import CLOSEST_POINTS, LAST_POINT, POINT, Plot
from webapp.drawing.wording import fit, signed, text_width
from webapp.explain.answers import answer_plot
from webapp.explain.working.reach import LOG_AXIS
from webapp.runs.predictions import LEANS_ABOVE, LEANS_BELOW, outputs_so_far

# A model is told by its dashes, which compare.css draws beside the pickers too.
DASHES = ["solid", "dash", "dot"]
LEFT, RIGHT = 62, 8
# When only some words are named, they are this far apart at least, and at round numbers.
NAME_ROOM, STRIDES = 76, (1, 2, 5, 10, 20, 50, 100, 200)
MARKED_PITCH = 20


def word_ticks(names: list[str], width: int) -> Figure:
    """An axis with all the words if they fit, and otherwise some of them, with their numbers."""
    pitch = (width - LEFT - RIGHT) / len(names)
    places, room = list(range(len(names))), pitch - 2
    if pitch < min(44, 4 + max(text_width(name, 13) for name in names)):
        stride = next((n for n in STRIDES if n * pitch >= NAME_ROOM), STRIDES[-1])
        places = [
            place
            for place in places[stride - 1 :: stride]
            if (len(names) - place - 0.5) * pitch + RIGHT >= NAME_ROOM / 2
        ]
        places = [0, *(place for place in places if place * pitch >= NAME_ROOM * 0.8)]
        room = NAME_ROOM - 4
        names = [f"{place + 1} {name}" for place, name in enumerate(names)]
    return {
        "range": [-0.5, len(names) - 0.5],
        "tickvals": places,
        "ticktext": [label(fit(names[place], room, 13)[0]) for place in places],
        "tickangle": 0,
        "showgrid": False,
        "zeroline": False,
    }


class WordAxis:
    """Every word of the sentence has one place in all charts, whichever models drop it."""

    def __init__(self, lanes: list[Lane], width: int) -> None:
        self.lanes = lanes
        tokens = max((lane.run.tokens for lane in lanes), key=len)
        self._across = word_ticks([token.word for token in tokens], width)
        self.pitch = (width - LEFT - RIGHT) / len(tokens)
        self.scale = max(0.02, *(float(np.abs(lane.influence).max()) for lane in lanes))

    def _line(self, place: int, values: list[float], colour: str) -> Figure:
        return {
            "x": self.lanes[place].run.places,
            "y": values,
            "mode": "lines+markers" if self.pitch >= MARKED_PITCH else "lines",
            "line": {"color": f"var(--{colour})", "dash": DASHES[place], "width": 2},
            "cliponaxis": False,
        }

    def course(self, place: int) -> str:
        """The verdict after each word, above a strip of the words' influence."""
        lane = self.lanes[place]
        run = lane.run
        upward: Figure = {"domain": [0.27, 1], "zeroline": False, "nticks": 3}
        shapes = []
        if run.classes:
            upward |= {"range": [-0.08, 1.08], "tickformat": ".0%", "tickvals": [0, 0.5, 1]}
        plot = answer_plot(run, outputs_so_far(run))
        if run.classes > run.outputs.shape[1]:
            top, _, bottom = (_tick(*each) for each in plot.labels)
            upward["ticktext"] = [bottom, "50%", top]
            band = {"xref": "paper", "x0": 0, "x1": 1, "y0": LEANS_BELOW, "y1": LEANS_ABOVE}
            shapes = [band | {"fillcolor": "var(--wash)", "layer": "below", "line": {"width": 0}}]
        changes = list(zip(lane.run.places, lane.influence.tolist(), strict=True))
        numbered = self.pitch >= 40
        shade = (lambda name: name) if numbered else (lambda name: f"h{name}")
        shown = [(x, change) for x, change in changes if tone(change, self.scale) != "paper"]
        strip = {
            "type": "bar",
            "x": [x for x, _ in shown],
            "y": [1] * len(shown),
            "width": max(0.96, 4 / self.pitch),
            "marker": {"color": [f"var(--{shade(tone(c, self.scale))})" for _, c in shown]},
            "yaxis": "y2",
        }
        notes = [(x, signed(change)) for x, change in changes] if numbered else []
        layout = {
            "xaxis": self._across | {"anchor": "y2", "showline": True},
            "yaxis": upward,
            "yaxis2": {"domain": [0, 0.22], "range": [0, 1], "showgrid": False, "zeroline": False}
            | {"tickvals": [0.5], "ticktext": ["effect"]},
            "shapes": shapes,
            "annotations": [
                {"x": x, "y": 0.5, "yref": "y2", "text": text, "showarrow": False}
                for x, text in notes
            ],
            "margin": {"l": LEFT, "r": RIGHT, "t": 6, "b": 20},
        }
        words = f"{lane.title}: {quantity(run)} after each word, and each word’s effect on it"
        line = self._line(place, lane.course.tolist(), "ink") | self._points(lane, plot)
        return chart([line, strip], layout, words, height=7)

    def _points(self, lane: Lane, plot: Plot) -> Figure:
        """In the verdict's colours: at every word if they have room, and at the last."""
        # Of several classes, the line follows one, whose points are grey while another leads.
        followed = np.isclose(lane.course, plot.heights).tolist()
        colours = [
            own if same else "line" for own, same in zip(plot.colours, followed, strict=True)
        ]
        sizes = [POINT.width if self.pitch >= CLOSEST_POINTS else 0] * (len(colours) - 1)
        marker = {
            "color": [f"var(--{colour})" for colour in colours],
            "size": [*sizes, LAST_POINT.width],
            "opacity": 1,
            "line": {"color": "var(--paper)", "width": 1},
        }
        return {"mode": "lines+markers", "marker": marker}

    def gradients(self) -> str:
        """All three gradients on one log scale."""
        lines = [
            self._line(k, lane.gradients.tolist(), "gpos") for k, lane in enumerate(self.lanes)
        ]
        sizes = np.concatenate([[1.0], *(lane.gradients for lane in self.lanes)])
        powers = np.log10(sizes[np.isfinite(sizes) & (sizes > 0)])
        low, high = min(float(np.floor(powers.min())), -1), float(powers.max())
        # Whole powers of ten only: Plotly labels the ticks between them with a bare digit.
        scale = {"dtick": int(np.ceil((high - low) / 3)), "range": [low, high + (high - low) / 20]}
        layout = {
            "xaxis": self._across,
            "yaxis": LOG_AXIS | scale | {"automargin": False},
            "margin": {"l": LEFT, "r": RIGHT, "t": 8, "b": 20},
        }
        words = "The size of each model’s gradient at each word, on a log scale"
        return chart(lines, layout, words, height=8)


def _tick(text: str, colour: str) -> str:
    """A class's name at its end of the axis, in its verdict's colour."""
    name = label(fit(text, LEFT - 4, 13, bold=True)[0])
    return f'<span style="color:var(--{colour})"><b>{name}</b></span>'
