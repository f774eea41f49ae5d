"""Contrast, by the formula of WCAG 2: 7:1 for text and 3:1 for lines."""

import pytest

from tests.frames import frames
from webapp.drawing.palette import THEMES, colours
from webapp.explain.recipe import Viewport

GROUNDS = ["page", "paper", "glow", "wash"]


def contrast(front, ground, opacity=1.0):
    def luminance(channels):
        linear = [c / 12.92 if c <= 0.04045 else ((c + 0.055) / 1.055) ** 2.4 for c in channels]
        return 0.2126 * linear[0] + 0.7152 * linear[1] + 0.0722 * linear[2] + 0.05

    over, under = ([byte / 255 for byte in bytes.fromhex(c[1:])] for c in (front, ground))
    mixed = [opacity * a + (1 - opacity) * b for a, b in zip(over, under, strict=True)]
    darker, lighter = sorted(map(luminance, (mixed, under)))
    return lighter / darker


@pytest.mark.parametrize("theme", THEMES)
def test_text_stands_out_on_every_ground(theme):
    colour = colours(theme)
    pairs = [(text, ground) for text in ("ink", "muted", "now", "alarm") for ground in GROUNDS]
    pairs += [
        ("ink", "p5"),
        ("ink", "n5"),
        ("ink", "gp5"),
        ("ink", "gn5"),
        ("paper", "yes"),
        ("paper", "no"),
        ("muted", "p1"),
        ("muted", "n1"),
        ("paper", "now"),
    ]
    assert not [pair for pair in pairs if contrast(*map(colour.get, pair)) < 7]


@pytest.mark.parametrize("theme", THEMES)
@pytest.mark.parametrize("model", ["lecture", "reviews-rnn", "lecture-feedforward"])
def test_projected_wires_stand_out(theme, model):
    colour = colours(theme)
    shown = frames([Viewport(900, 280, projected=True)], model=model, sentence="not good food")
    styles = {(w.colour, w.opacity) for each in shown for w in each.picture.wires}
    assert min(contrast(colour[name], colour["glow"], opacity) for name, opacity in styles) >= 3
