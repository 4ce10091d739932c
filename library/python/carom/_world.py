"""Worlds: live runs."""

from typing import Self

from . import _native
from ._convert import Path, Visit, keys_of, native_visit, path_bytes
from ._scene import Scene
from ._values import Body, Floats, Hit, Pair, Rotation, State, Vector


class World:
    """A live run of a scene, from time 0. Given a path, it is also recorded there.

    How its time is cut into frames never changes it. A call that raises, for whatever reason but a
    failed write, leaves the world as it was. Inputs act now, and the collisions that they set off
    come with the next `advance`. As a context manager, it closes itself.
    """

    def __init__(self, scene: Scene, path: Path | None = None) -> None:
        if not isinstance(scene, Scene):
            raise TypeError(f"found {type(scene).__name__}, expected a Scene")
        self._native = _native.World(scene._native, None if path is None else path_bytes(path))

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def advance(self, until: float, visit: Visit | None = None) -> None:
        """Runs up to and with the time `until`.

        `visit` is called with each event but for your own inputs. The world then stands at the
        event's instant: `visit` may read it, give inputs, and return False to stop there. What it
        raises undoes this whole call, and so does Ctrl-C.
        """
        self._native.advance(until, None if visit is None else native_visit(visit))

    def time(self) -> float:
        """The time that it has come to."""
        return self._native.time()

    def body_count(self) -> int:
        """A body keeps its index for good, so this counts those that are gone or to come too."""
        return self._native.body_count()

    def contains(self, body: int) -> bool:
        """Whether the body is in the world now."""
        return self._native.contains(body)

    def body(self, body: int) -> Body:
        """A body as it was when it joined the world, or will be, with its defaults filled in."""
        return Body(**self._native.body(body))

    def state(self, body: int) -> State:
        """Of a body that is in the world."""
        return State(*self._native.state(body))

    def states(self) -> Floats:
        """A row x, y, vx, vy for each body. That of one which is not in the world is nan."""
        return self._native.states()

    def rotation(self, body: int) -> Rotation:
        """Both are 0 for a body that cannot turn."""
        return Rotation(*self._native.rotation(body))

    def cast_ray(self, from_: Pair, to: Pair) -> Hit | None:
        """The first solid body or wall on the way. A body that holds `from_` does not count."""
        found = self._native.cast_ray(from_, to)
        if found is None:
            return None
        body, wall, point, normal, distance = found
        return Hit(body, wall, Vector(*point), Vector(*normal), distance)

    def add(self, body: Body) -> int:
        """Returns its index. Its place must be free."""
        return self._native.add(keys_of(body))

    def remove(self, body: int) -> None:
        """Takes the body out of the world for good."""
        self._native.remove(body)

    def set_velocity(self, body: int, velocity: Pair) -> None:
        """Of any body that is not fixed."""
        self._native.set_velocity(body, velocity)

    def kick(self, body: int, change_of_velocity: Pair) -> None:
        """Adds to the body's velocity."""
        self._native.kick(body, change_of_velocity)

    def run(self, body: int, direction: int) -> None:
        """Holds `direction`, -1, 0 or 1, from now on."""
        self._native.run(body, direction)

    def jump(self, body: int) -> None:
        """Does nothing unless the body stands on something."""
        self._native.jump(body)

    def snapshot(self) -> _native.Snapshot:
        """All of the world at this moment. It may be restored any number of times."""
        return self._native.snapshot()

    def restore(self, snapshot: _native.Snapshot) -> None:
        """Goes back, or forward, to a snapshot of this world. Not from within `visit`."""
        self._native.restore(snapshot)

    def close(self) -> None:
        """Ends the run and finishes its trace. The world can still be looked at."""
        self._native.close()
