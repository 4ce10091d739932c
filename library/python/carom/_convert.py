"""Between the public values and the plain ones of the extension module."""

import os
import warnings
from collections.abc import Callable, Iterable
from dataclasses import fields
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from ._errors import CaromWarning, InputError
from ._values import Body, Event, Floats, Vector

Path: TypeAlias = str | os.PathLike[str]
Visit: TypeAlias = Callable[[Event], bool | None]


def path_bytes(path: Path) -> bytes:
    name = os.fsencode(path)
    if b"\0" in name:
        raise InputError(f"found the path {path!r}, expected one without a zero byte")
    return name


def keys_of(body: Body) -> dict[str, Any]:
    return {field.name: getattr(body, field.name) for field in fields(body)}


def native_visit(visit: Visit) -> Callable[..., bool]:
    """`visit` goes on unless it returns something false other than None."""

    def call(*members: Any) -> bool:
        *plain, point, impulse = members
        answer = visit(Event._make([*plain, Vector(*point), Vector(*impulse)]))
        return answer is None or bool(answer)

    return call


def warn_of(messages: Iterable[str], depth: int = 1) -> None:
    """Blames the caller of the public function, which is `depth` calls above this one."""
    for message in messages:
        warnings.warn(message, CaromWarning, stacklevel=depth + 2)


def checked_array(name: str, given: ArrayLike, *shapes: tuple[int | None, ...]) -> Floats:
    """Finite doubles in one of the shapes, where None stands for any length."""
    try:
        array = np.asarray(given)
    except ValueError as error:
        raise InputError(f"{name}: found rows of different lengths") from error
    if array.dtype.kind not in "iuf":
        raise InputError(f"{name}: found an array of {array.dtype}, expected real numbers")
    if not any(
        len(shape) == array.ndim
        and all(want in (None, have) for want, have in zip(shape, array.shape, strict=True))
        for shape in shapes
    ):
        wanted = " or ".join(str(shape).replace("None", "N") for shape in shapes)
        raise InputError(f"{name}: found the shape {array.shape}, expected {wanted}")
    numbers = array.astype(np.float64)
    if isinstance(given, np.ma.MaskedArray):
        numbers[given.mask] = np.nan
    for place in np.argwhere(~np.isfinite(numbers))[:1].tolist():
        raise InputError(
            f"{name}{place or ''}: found {numbers[tuple(place)]}, expected a finite number"
        )
    return numbers
