"""The plain values that go into carom and come out of it."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

Floats: TypeAlias = NDArray[np.float64]
Pair: TypeAlias = Sequence[float] | Floats
Boundary: TypeAlias = Literal["walls", "wrap", "open"]
Quantity: TypeAlias = Literal["pressure", "temperature", "speeds", "rdf", "msd"]

EVENT_DTYPE = np.dtype(
    [
        ("number", "i8"),
        ("time", "f8"),
        ("kind", "U8"),
        ("first", "i8"),
        ("second", "i8"),
        ("wall", "U6"),
        ("x", "f8"),
        ("y", "f8"),
        ("impulse_x", "f8"),
        ("impulse_y", "f8"),
    ]
)


class Vector(NamedTuple):
    """A point or a direction. Any pair of numbers will do where carom takes one."""

    x: float
    y: float


class State(NamedTuple):
    """Where a body's centre is, and how it moves."""

    x: float
    y: float
    vx: float
    vy: float

    @property
    def position(self) -> Vector:
        """x and y."""
        return Vector(self.x, self.y)

    @property
    def velocity(self) -> Vector:
        """vx and vy."""
        return Vector(self.vx, self.vy)


class Rotation(NamedTuple):
    """The angle in radians since time 0, whole turns counted, and its rate. Both anticlockwise."""

    angle: float
    spin: float


class Event(NamedTuple):
    """A row of `carom events`.

    `second` is the other body if there is one, and `wall` is "left", "right", "bottom", "top" or
    empty. `point` is where the two touch, and `impulse` is the momentum that `first` gains.
    """

    number: int
    time: float
    kind: str
    first: int
    second: int | None
    wall: str
    point: Vector
    impulse: Vector


class Hit(NamedTuple):
    """What a ray meets first: a body, or else a wall. `normal` has length 1 and points out of it."""

    body: int | None
    wall: str
    point: Vector
    normal: Vector
    distance: float


class Player(NamedTuple):
    """The `[player]` of a scene. The speeds are those of every body that runs or jumps."""

    body: int = 0
    run_speed: float = 0
    jump_speed: float = 0


@dataclass(kw_only=True, slots=True)
class Body:
    """The keys of a `[[body]]`. Start from `disc`, `box` or `segment`.

    Left at None, the mass is the area, the inertia is that of a uniform disc, and restitution,
    friction and rolling resistance are the world's. The colour is 0xrrggbb.
    """

    shape: Literal["disc", "box", "segment"] = "disc"
    position: Pair = (0, 0)
    radius: float = 0
    size: Pair = (0, 0)
    from_: Pair = (0, 0)
    to: Pair = (0, 0)
    velocity: Pair = (0, 0)
    spin: float = 0
    mass: float | None = None
    inertia: float | None = None
    restitution: float | None = None
    friction: float | None = None
    rolling_resistance: float | None = None
    fixed: bool = False
    kinematic: bool = False
    one_way: bool = False
    sensor: bool = False
    removes: bool = False
    falls: bool = True
    collides: bool = True
    hits: int = 0
    color: int = 0x5A8CDC
    name: str = ""

    @staticmethod
    def disc(position: Pair, radius: float, **keys: Any) -> Body:
        """A disc, or with a radius of 0 a point mass. `keys` are any other fields."""
        return Body(position=position, radius=radius, **keys)

    @staticmethod
    def box(position: Pair, size: Pair, **keys: Any) -> Body:
        """A box about this centre, which stays aligned with the axes."""
        return Body(shape="box", position=position, size=size, **keys)

    @staticmethod
    def segment(from_: Pair, to: Pair, **keys: Any) -> Body:
        """A line between two ends. It is fixed unless it is kinematic."""
        return Body(shape="segment", from_=from_, to=to, **keys)
