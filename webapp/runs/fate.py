"""What becomes of a gradient on its way from the last step back to the first."""

from enum import Enum

# It holds while it changes by less than the first factor, and is lost beyond the second.
STEADY, LOST = 10, 100


class Fate(Enum):
    """Each is the verb that pages use."""

    VANISHES = "vanishes"
    FADES = "fades"
    HOLDS = "holds"
    GROWS = "grows"
    EXPLODES = "explodes"

    @classmethod
    def of(cls, factor: float) -> Fate:
        """`factor` is the gradient's length at the first step over that at the last."""
        if factor < 1 / STEADY:
            return cls.VANISHES if factor < 1 / LOST else cls.FADES
        if factor <= STEADY:
            return cls.HOLDS
        return cls.GROWS if factor <= LOST else cls.EXPLODES
