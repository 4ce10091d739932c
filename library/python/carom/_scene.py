"""Scenes: what is simulated."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from . import _native, _values
from ._convert import Path, checked_array, keys_of, path_bytes, warn_of
from ._values import Boundary, Quantity


class Scene:
    """A valid scene, which never changes. `load`, `parse`, `build`, `from_arrays` or `gas` makes one.

    What is odd about it, such as discs that overlap, raises a `CaromWarning`.
    """

    Body: TypeAlias = _values.Body

    def __init__(self, native: _native.Scene) -> None:
        if not isinstance(native, _native.Scene):
            raise TypeError("a Scene comes from Scene.load, parse, build, from_arrays or gas")
        self._native = native
        warn_of(native.warnings(), depth=2)

    @staticmethod
    def load(path: Path) -> Scene:
        """From a file in any format that the `carom` command reads."""
        return Scene(_native.Scene.load(path_bytes(path)))

    @staticmethod
    def parse(text: str | bytes, name: str = "scene") -> Scene:
        """From the contents of such a file. `name` stands in messages."""
        return Scene(_native.Scene.parse(text, name))

    @staticmethod
    def build(bodies: Iterable[_values.Body] = (), **settings: Any) -> Scene:
        """From bodies. `settings` are the keys of `[world]`, such as `size`, and `player`."""
        return Scene(_native.Scene.build(settings, [keys_of(body) for body in bodies]))

    @staticmethod
    def from_arrays(
        positions: ArrayLike,
        velocities: ArrayLike,
        radii: ArrayLike,
        masses: ArrayLike | None = None,
        **settings: Any,
    ) -> Scene:
        """N discs, with `settings` as for `build`.

        `positions` and `velocities` have the shape (N, 2). `radii` and `masses` have the shape (N,),
        or are one number for all. Without `masses`, a disc's mass is its area.
        """
        columns = [checked_array("positions", positions, (None, 2))]
        count = len(columns[0])
        columns.append(checked_array("velocities", velocities, (count, 2)))
        columns.append(np.broadcast_to(checked_array("radii", radii, (count,), ()), count))
        if masses is not None:
            columns.append(np.broadcast_to(checked_array("masses", masses, (count,), ()), count))
        rows = np.ascontiguousarray(np.column_stack(columns))
        return Scene(_native.Scene.of_discs(settings, rows))

    @staticmethod
    def gas(
        count: int = 1000,
        area_fraction: float = 0.3,
        *,
        boundary: Boundary = "walls",
        restitution: float = 1,
        radius_spread: float = 1,
        giant: float = 0,
        occupied: float = 1,
        seed: int = 1,
    ) -> Scene:
        """The gas of `carom generate gas`: discs of diameter 1 and mass 1 at kT = 1, no gravity."""
        options = {
            "count": count,
            "area_fraction": area_fraction,
            "boundary": boundary,
            "restitution": restitution,
            "radius_spread": radius_spread,
            "giant": giant,
            "occupied": occupied,
            "seed": seed,
        }
        return Scene(_native.Scene.gas(options))

    def body_count(self) -> int:
        """How many bodies it has, those that appear later included."""
        return self._native.body_count()

    def warnings(self) -> list[str]:
        """What was odd about it."""
        return self._native.warnings()

    def record(self, path: Path, until: float, max_work: float | None = None) -> None:
        """Simulates up to and with the time `until`, into a trace at `path`.

        A file there that is not a trace is never replaced. A run that would take more than
        `max_work`, in units of about one collision, is refused; the default is about a day's
        computing. After Ctrl-C the trace is good up to where it stopped.
        """
        self._native.record(path_bytes(path), until, max_work)

    def measure(
        self,
        what: Quantity,
        *,
        from_: float = 0,
        until: float | None = None,
        every: float | None = None,
        bins: int | None = None,
        range: float | None = None,
        max_work: float | None = None,
    ) -> dict[str, Any]:
        """Simulates and measures, with no trace and in fixed memory.

        The options are those of `carom measure`, and the result has the keys of its JSON: numbers,
        such as "compressibility" and "compressibility_error", and arrays, such as "r" and "g". What
        is not known is nan. A run that is too short for an honest error raises a `CaromWarning`.
        """
        options = {"from_": from_, "until": until, "every": every, "bins": bins, "range": range}
        found, doubts = self._native.measure(what, {**options, "max_work": max_work})
        warn_of(doubts)
        return found
