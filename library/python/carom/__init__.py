"""Exact, repeatable collisions in two dimensions.

Make a `Scene`, and then measure it, record it into a `Trace`, or run it live as a `World`. Units
are SI, the y axis points up, and bodies are numbered from 0. Calls release the interpreter's lock,
and Ctrl-C ends the long ones.
"""

from . import _native
from ._errors import CaromWarning, DamageError, Error, InputError, IoError
from ._native import Snapshot
from ._scene import Scene
from ._trace import Trace
from ._values import Body, Event, Hit, Player, Rotation, State, Vector
from ._world import World

__all__ = [
    "Body",
    "CaromWarning",
    "DamageError",
    "Error",
    "Event",
    "Hit",
    "InputError",
    "IoError",
    "Player",
    "Rotation",
    "Scene",
    "Snapshot",
    "State",
    "Trace",
    "Vector",
    "World",
]
__version__: str = _native.version
