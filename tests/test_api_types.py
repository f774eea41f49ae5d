"""The TypeScript declarations generated from Structs."""

from typing import Literal

import pytest
from msgspec import UNSET, Struct, UnsetType, defstruct

from scripts.api_types import Declarations


class Point(Struct, array_like=True, tag=True):
    x: float
    y: float = 0


class Shape(Struct, tag="shape", omit_defaults=True, rename="camel"):
    points: list[Point]
    line_style: Literal["dot", "solid"] = "solid"


class Drawing(Struct):
    parts: "dict[str, Shape | None]"
    inset: "Drawing | UnsetType" = UNSET
    size: tuple[int, int] = (1, 1)


def test_declarations_follow_what_is_sent():
    assert Declarations([Drawing]).bodies == {
        "Point": '[\n  type: "Point",\n  x: number,\n  y: number,\n]',
        "Shape": '{\n  "type": "shape",\n  "points": Array<Point>,\n'
        '  "lineStyle"?: "dot" | "solid",\n}',
        "Drawing": '{\n  "parts": Record<string, Shape | null>,\n  "inset"?: Drawing,\n'
        '  "size": [number, number],\n}',
    }


def test_two_structs_cannot_share_a_name():
    with pytest.raises(TypeError, match="Two Structs are called Point"):
        Declarations([Point, defstruct("Point", [])])
