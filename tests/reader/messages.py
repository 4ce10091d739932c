"""Messages, columns, streams and numbers, as docs/trace-format.md describes them."""

import math
import struct
from collections.abc import Iterable, Sequence
from typing import Generic, TypeVar

Item = TypeVar("Item")
Value = tuple[float, ...]  # A double alone, or the x and y of a vector


class TraceError(Exception):
    """The trace cannot be read, or has no answer to the question."""


def require(condition: bool, damage: str) -> None:
    """Report damage unless the condition holds."""
    if not condition:
        raise TraceError(f"the trace is damaged: {damage}")


def signed(u: int) -> int:
    """Map 0, 1, 2, 3, ... to 0, -1, 1, -2, ..."""
    return -(u + 1) // 2 if u % 2 else u // 2


class Struct:
    """The struct that the pointer at byte `at` points to; by default, the root."""

    def __init__(self, message: bytes, at: int | None = 0) -> None:
        self.message = message
        self.start, rest = self._follow(at, 0)
        self.data_size = 8 * (rest & 0xFFFF)
        self.pointers = rest >> 16
        self._bytes(self.start, self.data_size + 8 * self.pointers)

    def _bytes(self, start: int, size: int) -> bytes:
        require(0 <= start <= len(self.message) - size, "a pointer leaves its message")
        return self.message[start : start + size]

    def _follow(self, at: int | None, kind: int) -> tuple[int, int]:
        """Where the target of a pointer begins, and the pointer's bits 32 to 63."""
        if at is None:
            return 0, 0
        low, rest = struct.unpack("<iI", self._bytes(at, 8))
        require(low == rest == 0 or low & 3 == kind, "a pointer is of the wrong kind")
        return at + 8 * (1 + (low >> 2)), rest

    def _pointer(self, number: int) -> int | None:
        at = self.start + self.data_size + 8 * number
        return at if number < self.pointers else None

    def _data(self, at: int | None) -> bytes:
        start, rest = self._follow(at, 1)
        return self._bytes(start, rest >> 3)

    def _field(self, byte: int, size: int) -> bytes:
        if byte + size > self.data_size:
            return bytes(size)
        return self._bytes(self.start + byte, size)

    def unsigned(self, byte: int, size: int) -> int:
        """The integer of `size` bytes at that byte of the data."""
        return int.from_bytes(self._field(byte, size), "little")

    def double(self, byte: int) -> float:
        """The f64 at that byte of the data."""
        return float(struct.unpack("<d", self._field(byte, 8))[0])

    def child(self, number: int) -> "Struct":
        """The struct at that pointer."""
        return Struct(self.message, self._pointer(number))

    def data(self, number: int) -> bytes:
        """The Data at that pointer."""
        return self._data(self._pointer(number))

    def data_list(self, number: int) -> list[bytes]:
        """The list of Data at that pointer."""
        start, rest = self._follow(self._pointer(number), 1)
        return [self._data(start + 8 * i) for i in range(rest >> 3)]

    def _column(self, number: int, n: int) -> bytearray:
        column = self.child(number)
        planes, stored = column.data(0), column.unsigned(0, 1)
        require(n < 2**26, "a column is too long")
        require(len(planes) == n * stored.bit_count(), "a column has the wrong size")
        values = bytearray(column._field(8, 8) * n)
        for j, k in enumerate(k for k in range(8) if stored >> k & 1):
            values[k::8] = planes[j * n : (j + 1) * n]
        return values

    def integers(self, number: int, n: int) -> list[int]:
        """The Column of n integers at that pointer."""
        return list(struct.unpack(f"<{n}Q", self._column(number, n)))

    def doubles(self, number: int, n: int) -> list[float]:
        """The Column of n doubles at that pointer."""
        return list(struct.unpack(f"<{n}d", self._column(number, n)))

    def vectors(self, number: int, n: int, axes: int = 2) -> list[Value]:
        """The n Vectors at that pointer; with one axis, only their x."""
        vectors = self.child(number)
        return list(zip(*(vectors.doubles(axis, n) for axis in range(axes))))


class Stream(Generic[Item]):
    """A field from which the records take their values in turn."""

    def __init__(self, name: str, items: Iterable[Item]) -> None:
        self.name = name
        self.items = iter(items)

    def next(self) -> Item:
        """The next value."""
        for item in self.items:
            return item
        raise TraceError(f"the trace is damaged: a stretch runs out of {self.name}")


class Varints(Stream[int]):
    """A stream of bytes that may also be read as varints."""

    def varint(self) -> int:
        """The next varint."""
        value = 0
        for shift in (0, 7, 14, 21):
            byte = self.next()
            value |= (byte & 0x7F) << shift
            if byte < 0x80:
                return value
        raise TraceError(f"the trace is damaged: a varint of {self.name} is too long")


class Numbers:
    """A field of series of values, each stored against a prediction."""

    def __init__(self, name: str, field: Struct, axes: int) -> None:
        self.zero: Value = (0.0,) * axes
        self.heads = Varints(f"{name}.heads", field.data(0))
        self.slopes = Varints(f"{name}.slopes", field.data(1))
        widths = field.data_list(2) + [b""] * 4
        self.widths = [Varints(f"{name}.widths", data) for data in widths[:4]]
        bits = (byte >> k & 1 for byte in field.data(3) for k in range(8))
        self.bits = Stream(f"{name}.bits", bits)
        exact = field.vectors(4, field.unsigned(0, 4), axes)
        self.exact = Stream(f"{name}.exact", exact)
        self.exponent = self.slope = 0
        self.last: list[Value] = []

    def double(self, predicted: float = 0.0) -> float:
        """Take one double."""
        return self.take(1, [(predicted,)])[0][0]

    def vector(self, predicted: Value = (0.0, 0.0)) -> Value:
        """Take one vector."""
        return self.take(1, [predicted])[0]

    def take(self, n: int, predicted: Sequence[Value]) -> list[Value]:
        """Take a series of n values."""
        if n == 0:
            return []
        head = self.heads.varint()
        if head < 3:
            return self._padded((predicted, [], self.last)[head], n)
        if head == 3:
            self.last = [self.exact.next() for _ in range(n)]
        else:
            self.exponent += signed(head - 4)
            self.last = self._multiples(self._padded(predicted, n))
        return list(self.last)

    def _padded(self, values: Sequence[Value], n: int) -> list[Value]:
        return [*values, *[self.zero] * n][:n]

    def _multiples(self, predicted: list[Value]) -> list[Value]:
        values = list(predicted)
        width = 0
        for k, prediction in enumerate(predicted):
            if k == 1:
                self.slope += signed(self.slopes.varint())
                require(abs(self.slope) <= 2**15, "a slope is out of range")
            code = self.widths[min(k, 3)].varint()
            width = code // 2 if k == 0 else width + signed(code // 2)
            e = self.exponent + k * self.slope // 8
            require(0 <= width <= 64, "a width is out of range")
            require(-1022 <= e <= 1022, "an exponent is out of range")
            values[k] = tuple(self._multiple(part, width, e) for part in prediction)
            if code % 2:
                break
        return values

    def _multiple(self, predicted: float, width: int, e: int) -> float:
        guess = predicted * math.ldexp(1, -e)
        whole = round(guess) if abs(guess) < 2**62 else 0
        field = sum(self.bits.next() << k for k in range(width))
        return float(whole + signed(field)) * math.ldexp(1, e)
