"""What a link shows, as numbers that a claim can be tested against."""

import re
from functools import cached_property
from urllib.parse import parse_qsl

import msgspec
import numpy as np

from tests.frames import story_of
from webapp.explain.chances import chances
from webapp.explain.moment import Moment
from webapp.explain.recipe import Viewport
from webapp.explain.storyboard import frame, picking
from webapp.explain.update import descend
from webapp.memory.flow import Flow
from webapp.memory.race import whole_race
from webapp.memory.task import Task
from webapp.runs.influence import gradient_sizes

# The stage beside a lesson, with the arithmetic open.
BESIDE_A_LESSON = Viewport(876, 292)


def answer(model, sentence, **recipe):
    return story_of(model=model, sentence=sentence, **recipe).run.outputs[0, 0]


def text_of(story):
    """The tokens that a writer has read, after its start mark."""
    return [token.word for token in story.words[1:]]


def tags_of(story):
    return [story.run.model.label(row.argmax()) for row in story.run.outputs]


class Shown:
    def __init__(self, page, fragment):
        self.page, self.link = (
            page,
            dict(parse_qsl(fragment.removeprefix("#"), keep_blank_values=True)),
        )

    def run_with(self, **changes):
        link = self.link
        recipe = {
            name: link[name]
            for name in ("sentence", "numbers", "model", "notation")
            if name in link
        }
        amounts, flags = ("rate", "clip", "temperature"), ("cut", "backward", "write")
        recipe |= {name: float(link[name]) for name in amounts if name in link}
        recipe |= {name: link[name] == "1" for name in flags if name in link}
        recipe |= {"draw": int(link["draw"])} if "draw" in link else {}
        recipe |= {"edits": [link["edits"]]} if "edits" in link else {}
        recipe |= {"target": [int(link["target"])]} if "target" in link else {}
        return story_of(page=self.page, **recipe | changes)

    @cached_property
    def story(self):
        return self.run_with()

    @cached_property
    def moment(self):
        moment = Moment(self.story, int(self.link["beat"]), BESIDE_A_LESSON)
        return picking(moment, self.link.get("select"))

    @cached_property
    def frame(self):
        return frame(self.moment)

    @property
    def said(self):
        return f"{self.frame.caption} {self.frame.detail}"

    @property
    def output(self):
        return self.story.run.outputs[0, 0]

    @property
    def loss(self):
        return self.story.loss.data.item()

    @property
    def bars(self):
        """Each class's share at the beat's step, by name."""
        shares = chances(self.story, self.moment.beat.step)
        return {self.story.run.model.class_name(k): share for k, share in enumerate(shares)}

    def __getitem__(self, address):
        """The numbers of `layer.name.step`."""
        layer, name, step = address.split(".")
        return self.story.get(int(layer), name, int(step)).matrix()

    def prints(self, address):
        """How many of a value's numbers the arithmetic writes out."""
        return len(
            set(re.findall(rf'data-address="{re.escape(address)}(\.[\d.]+)"', self.frame.working))
        )

    @property
    def factors(self):
        """What the gradient is multiplied by at each step back."""
        sizes = gradient_sizes(self.story.run)
        return sizes[:-1] / sizes[1:]

    @cached_property
    def updated(self):
        return descend(self.story).model

    @property
    def loss_after(self):
        return self.story.run.again(self.updated).checked_loss(self.story.targets).data.item()

    @property
    def largest_change(self):
        pairs = zip(self.story.layers, self.updated.network.layers, strict=True)
        return max(
            np.abs(new.arrays[key] - old.arrays[key]).max()
            for old, new in pairs
            for key in old.arrays
        )

    @property
    def task(self):
        return msgspec.convert(self.link, Task, strict=False)

    @property
    def fates(self):
        """Of the RNN's gradient, the GRU's and the LSTM's."""
        return [Flow.of(start, self.task.sentence, 0).fate.value for start in self.task.starts]

    @property
    def learners(self):
        return [runner.learned_at is not None for runner in whole_race(self.task).runners]
