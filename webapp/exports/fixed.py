"""Frames for where no server is there to answer a click."""

import re

from webapp.explain.moment import Moment
from webapp.explain.storyboard import Frame, frame


def fixed_frame(moment: Moment) -> Frame:
    """A frame with its controls switched off."""
    drawn = frame(moment)
    drawn.working = re.sub(r"<(button|select)\b", r"<\1 disabled", drawn.working)
    return drawn
