"""Traces: recorded runs."""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _native
from ._convert import Path, Visit, native_visit, path_bytes, warn_of
from ._values import Floats, Quantity, Rotation, State


class Trace:
    """A recorded run, opened from its file.

    Times may come in any order, and rising ones are the cheapest. A time at which events happen
    gives the state after them. Threads that share a trace take turns.
    """

    def __init__(self, path: Path) -> None:
        self._native = _native.Trace(path_bytes(path))

    def body_count(self) -> int:
        """How many bodies are ever in the world."""
        return self._native.body_count()

    def event_count(self) -> int:
        """How many rows `events` has."""
        return self._native.event_count()

    def end_time(self) -> float:
        """The last time that has an answer."""
        return self._native.end_time()

    def finished(self) -> bool:
        """False for a trace that was cut, or was still being written when it was opened."""
        return self._native.finished()

    def contains(self, time: float, body: int) -> bool:
        """Whether the body is in the world at that time."""
        return self._native.contains(time, body)

    def state(self, time: float, body: int) -> State:
        """Of a body that is in the world at that time."""
        return State(*self._native.state(time, body))

    def states(self, time: float) -> Floats:
        """A row x, y, vx, vy for each body. That of one which is not in the world is nan."""
        return self._native.states(time)

    def rotation(self, time: float, body: int) -> Rotation:
        """Both are 0 for a body that cannot turn."""
        return Rotation(*self._native.rotation(time, body))

    def events(self, from_: float = 0, to: float = math.inf) -> NDArray[np.void]:
        """The events between two times, both included, as a structured array of 120 bytes a row.

        Its fields are number, time, kind, first, second, wall, x, y, impulse_x and impulse_y, as in
        `Event`. `second` is -1 where there is no second body.
        """
        return self._native.events(from_, to)

    def walk_events(self, visit: Visit, from_: float = 0, to: float = math.inf) -> None:
        """Calls `visit` with each of those events, until it returns False."""
        self._native.walk_events(native_visit(visit), from_, to)

    def measure(
        self,
        what: Quantity,
        *,
        from_: float = 0,
        until: float | None = None,
        every: float | None = None,
        bins: int | None = None,
        range: float | None = None,
    ) -> dict[str, Any]:
        """The same as `Scene.measure` of the scene that was recorded."""
        options = {"from_": from_, "until": until, "every": every, "bins": bins, "range": range}
        found, doubts = self._native.measure(what, options)
        warn_of(doubts)
        return found
