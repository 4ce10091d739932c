"""What carom raises and warns of."""


class Error(Exception):
    """The base of carom's errors. The message names the place and the cause."""


class InputError(Error, ValueError):
    """A bad scene or argument, a wedged run, or work past the limit."""


class IoError(Error, OSError):
    """A file could not be read or written."""


class DamageError(IoError):
    """A trace is cut or damaged where it was needed."""


class CaromWarning(UserWarning):
    """Something odd in a scene, or a reason to doubt a measurement."""
