"""A picture that moves before any script has arrived, by the animations in `player.css`."""

from webapp.drawing.picture import Motion, Picture, with_motions
from webapp.drawing.svg import layer


def poster(picture: Picture) -> str:
    """An SVG element for each motion, which a browser can move even while it is busy with a script.

    Items slide and appear as they do on the stage. Pulses, and what leaves, are left out.
    """
    return "".join(
        layer(with_motions(picture, {place}), themed=True, style=_style(picture, motion))
        for place, motion in enumerate(picture.motions)
        if motion.leaves is None
    )


def _style(picture: Picture, motion: Motion) -> str:
    style = "" if motion.appears is None else f"--unseen:0;--appears:{motion.appears}s;"
    if slide := motion.slide:
        away = f"{slide.dx / picture.width:.1%} {slide.dy / picture.height:.1%}"
        style += f"--away:{away};--begins:{slide.begins}s;--takes:{slide.ends - slide.begins:.2f}s"
    return style
