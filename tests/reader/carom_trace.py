"""A reader of version 2 of the trace format, written from docs/trace-format.md alone.

    states = Trace(Path("gas.carom")).states_at(2.5)

It needs the standard library and the `zstd` program. It checks each stretch's digest,
but no checksum (XXH3), so damage that moves no event may go unnoticed. It finds the
chunks by a scan, reads a cut trace up to its last whole chunk, and refuses one with a
bad head instead of searching for the next.
"""

import copy
import math
import struct
import subprocess
from collections import deque
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from messages import (
    Numbers,
    Stream,
    Struct,
    TraceError,
    Value,
    Varints,
    require,
    signed,
)
from replay import (
    ZERO,
    Axis,
    Body,
    Turn,
    Wall,
    World,
    add,
    bounce,
    divide,
    implied_push,
    read_bodies,
    round_down,
    round_up,
)

VERSION = 2
HEAD = struct.Struct("<4sIQQQd48x")
HEADER, KEYFRAME, STRETCH, INDEX = range(4)

BOUNCE, REFLECT, IMPACT, HOP, KICK, RUN, JUMP, WRAP = range(8)
RENEW, JOINT_IMPACT, EPOCH = 13, 15, 31
VELOCITY, ADD, REMOVE, VANISH, ENTER, LEAVE = range(16, 22)
IMPACTS = (IMPACT, HOP, JOINT_IMPACT)
PARTNERED = (BOUNCE, REFLECT, WRAP, ENTER, LEAVE, *IMPACTS)
STRIDED = range(8, 15)
MOST_TERMS = 23


class State(NamedTuple):
    """A body at some time."""

    x: float
    y: float
    vx: float
    vy: float
    angle: float
    spin: float


class Frame(NamedTuple):
    """A payload, with what replay needs of its head."""

    kind: int
    covers: float
    message_size: int
    payload: bytes

    def root(self) -> Struct:
        """Decompress the message."""
        zstd = subprocess.run(
            ["zstd", "-dcq"], input=self.payload, capture_output=True, check=False
        )
        require(zstd.returncode == 0, "zstd refuses a payload")
        require(len(zstd.stdout) == self.message_size, "a message has the wrong size")
        return Struct(zstd.stdout)


def version_of(file: bytes) -> int:
    """The format version that the preamble gives."""
    if len(file) < 16 or not file.startswith(b"\x89carom\r\n"):
        raise TraceError("this is not a carom trace")
    version, inverted = struct.unpack_from("<II", file, 8)
    require(version ^ inverted == 0xFFFFFFFF, "the preamble's two versions disagree")
    return int(version)


def scan(file: bytes) -> Iterator[Frame]:
    """The header and the chunks, up to the index or a cut."""
    at, count = 16, 0
    while at + HEAD.size <= len(file):
        mark, kind, number, size, message_size, covers = HEAD.unpack_from(file, at)
        kinds = (KEYFRAME, STRETCH, INDEX) if count > 1 else ((HEADER, KEYFRAME)[count],)
        good = mark == b"\xcafrm" and kind in kinds and number == max(count - 1, 0)
        require(good, f"the head at byte {at} is bad")
        at += HEAD.size + size
        if kind == INDEX or at > len(file):
            return
        yield Frame(kind, covers, message_size, file[at - size : at])
        count += 1


class Stretch:
    """The streams of a stretch, and the state that begins anew with it."""

    def __init__(self, root: Struct) -> None:
        self.forms, partners = root.data(0), root.data(3)
        firsts = sum(f != EPOCH and f & 31 not in STRIDED for f in self.forms)
        self.firsts = Stream("firsts", root.integers(1, firsts))
        self.strides = Varints("strides", root.data(2))
        self.partners = Stream("partners", partners)
        self.strangers = Stream("strangers", root.integers(4, partners.count(8)))
        self.counts = Varints("counts", root.data(5))
        self.ticks = Varints("ticks", root.data(6))
        self.offsets = Numbers("offsets", root.child(7), axes=1)
        self.lengths = Numbers("lengths", root.child(8), axes=1)
        self.starts = Numbers("starts", root.child(9), axes=2)
        self.kicks = Numbers("kicks", root.child(10), axes=2)
        self.terms = Numbers("terms", root.child(11), axes=2)
        self.velocities = Numbers("velocities", root.child(12), axes=2)
        self.pushes = Numbers("pushes", root.child(13), axes=1)
        self.changes = Numbers("changes", root.child(14), axes=2)
        self.spins = Numbers("spins", root.child(15), axes=1)
        self.first = 0
        self.span: float | None = None
        self.digest = 0


class Replay:
    """The history from one keyframe up to the next."""

    def __init__(self, world: World, bodies: list[Body], keyframe: Struct) -> None:
        self.world = world
        self.bodies = copy.deepcopy(bodies)
        self.first_roster = max((i + 1 for i, body in enumerate(bodies) if body.present), default=0)
        n = self.first_roster + keyframe.unsigned(20, 4)
        self.start = keyframe.double(0), keyframe.double(8)
        self.at_keyframe = True
        self.compensated = False
        self.now = 0.0
        self.recent = [deque([0] * 8, maxlen=8) for _ in bodies]
        self.last_kick: list[Value] = [ZERO] * len(bodies)

        marks = keyframe.integers(7, n) + [2] * (len(bodies) - n)
        for body, mark in zip(self.bodies, marks):
            body.place(mark != 2)
        changed = [body for body, mark in zip(self.bodies, marks) if mark == 0]
        columns = (keyframe.vectors(k, len(changed)) for k in (0, 1, 2))
        for body, position, residue, velocity in zip(changed, *columns):
            body.axes = [Axis(position[i], velocity[i], residue[i]) for i in (0, 1)]
        for body, velocity_residue in zip(self.bodies, keyframe.vectors(4, n)):
            for axis, part in zip(body.axes, velocity_residue):
                axis.velocity_residue = part
        turns = map(Turn, keyframe.doubles(5, n), keyframe.doubles(6, n))
        for body, turn in zip(self.bodies, turns):
            body.turn = turn

    def states(self, time: float) -> list[State | None]:
        """Every body's state, if no further record comes by that time."""
        high, low = self.start
        offset = max(0.0, round_down(add((time, 0.0), (-high, -low))))
        states: list[State | None] = []
        for body in copy.deepcopy(self.bodies):
            body.advance(offset, self.compensated)
            x, y = body.position
            vx, vy = body.velocity
            state = State(x, y, vx, vy, *body.turn.rotation(offset))
            states.append(state if body.present else None)
        return states

    def records(self, root: Struct) -> Iterator[float]:
        """Apply a stretch, and yield each record's time before it changes any body."""
        stretch = Stretch(root)
        self.start = root.double(0), root.double(8)
        for form in stretch.forms:
            if form == EPOCH:
                yield from self._epoch(stretch)
            else:
                yield from self._event(stretch, form)
        require(stretch.digest == root.unsigned(16, 8), "a stretch's digest differs")

    def _epoch(self, stretch: Stretch) -> Iterator[float]:
        traits = stretch.counts.next()
        n, compensated, has_kicks = traits & 31, bool(traits & 64), bool(traits & 128)
        require(n <= MOST_TERMS, "an epoch has too many terms")
        roster = self.first_roster + (stretch.counts.varint() if traits & 32 else 0)
        elapsed = stretch.lengths.double(self.now)
        guess = self.start if self.at_keyframe else add(self.start, (elapsed, 0.0))
        high, low = stretch.starts.vector(guess)
        yield round_up((high, low))

        for i, body in enumerate(self.bodies):
            if not self.at_keyframe:
                body.advance(elapsed, self.compensated)
                body.turn.restart(elapsed)
            body.since = body.turn.since = 0.0
            if not compensated:
                for axis in body.axes:
                    axis.velocity_residue = 0.0
            if has_kicks and i < roster:
                kick = self.last_kick[i] = stretch.kicks.vector(self.last_kick[i])
                if compensated:
                    for axis, part in zip(body.axes, kick):
                        axis.boost((part, 0.0))
                else:
                    body.add_velocity(kick)
            body.set_terms(stretch.terms.take(n if i < roster else 0, body.terms))
        self.start, self.compensated = (high, low), compensated
        self.now, self.at_keyframe, stretch.span = 0.0, False, None

    def _event(self, stretch: Stretch, form: int) -> Iterator[float]:
        kind, timing, implied = form & 31, form >> 5 & 3, bool(form & 128)
        require(kind <= LEAVE and timing < 3, f"{form} is not a form")
        require(not self.at_keyframe, "no epoch follows a keyframe")
        if kind in STRIDED:
            stretch.first += signed(stretch.strides.varint())
        else:
            stretch.first = stretch.firsts.next()
        a = self._body(stretch.first)
        b = self._partner(stretch) if kind in PARTNERED else None
        if timing == 2:
            offset = self._implied_offset(stretch, a, b)
        else:
            offset = self.now if timing else stretch.offsets.double(self.now)
        require(self.now <= offset < math.inf, "an offset falls or is not finite")
        bits = int.from_bytes(struct.pack("<d", offset), "little")
        stretch.digest = (stretch.digest * 0x9E3779B97F4A7C15 + bits) % 2**64
        yield round_up(add(self.start, (offset, 0.0)))

        self.now = offset
        a.advance(offset, self.compensated)
        if isinstance(b, Body) and not b.fixed:
            b.advance(offset, self.compensated)
        if kind == BOUNCE and isinstance(b, Body) and not b.fixed:
            push = implied_push(a, b)
            bounce(a, b, push if implied else stretch.pushes.double(push))
        elif kind == REFLECT and isinstance(b, Wall):
            self.world.reflect(a, b)
        elif kind == WRAP and isinstance(b, Wall):
            self.world.wrap(a, b)
        elif kind in IMPACTS and b is not None:
            self._impact(stretch, kind, implied, a, b)
        elif kind in STRIDED:
            self._new_arc(stretch, kind, a)
        elif kind == VELOCITY:
            a.set_velocity(stretch.velocities.vector(a.velocity))
        elif kind in (ADD, REMOVE, VANISH):
            a.place(kind == ADD)
        elif kind not in (ENTER, LEAVE):
            require(kind in (KICK, RUN, JUMP), "an event has the wrong kind of partner")
            if kind == RUN:
                stretch.counts.varint()  # The direction plays no part in replay.
            a.add_velocity(stretch.changes.vector())

    def _body(self, index: int) -> Body:
        require(0 <= index < len(self.bodies), "an index is out of range")
        return self.bodies[index]

    def _partner(self, stretch: Stretch) -> Body | Wall:
        byte, recent = stretch.partners.next(), self.recent[stretch.first]
        require(byte <= 12, f"{byte} is not a partner")
        if byte < 8:
            return self._body(recent[byte])
        if byte == 8:
            recent.appendleft(stretch.first + signed(stretch.strangers.next()))
            return self._body(recent[0])
        return Wall(axis=(byte - 9) // 2, far=(byte - 9) % 2 == 1)

    def _implied_offset(self, stretch: Stretch, a: Body, b: Body | Wall | None) -> float:
        if b is None:
            raise TraceError("the trace is damaged: timing 2 without a partner")
        if stretch.span is None:
            exponent = signed(stretch.ticks.varint()) + 52
            require(exponent < 1024, "a tick is out of range")
            stretch.span = math.ldexp(1, exponent)
        world = self.world
        when = world.crossing(a, b) if isinstance(b, Wall) else world.meeting(a, b)
        offset = (when + stretch.span) - stretch.span
        require(offset > self.now, "an implied offset is not above the one before")
        return offset

    def _spin_count(self, stretch: Stretch) -> int:
        return stretch.counts.varint() if self.world.rotation else 0

    def _impact(self, stretch: Stretch, kind: int, implied: bool, a: Body, b: Body | Wall) -> None:
        count = self._spin_count(stretch)
        require(count in (0, 2), "an impact has a bad spin count")
        change, s = self.world.implied_impact(a, b, self.now) if kind == IMPACT else (ZERO, ZERO)
        if not implied:
            change = stretch.changes.vector(change)
            s = tuple(stretch.spins.double(gain) for gain in s[:count])
        a.add_velocity(change)
        if isinstance(b, Body) and not b.fixed:
            b.add_velocity(change, -divide(a.m, b.m))
        for body, gain in zip((a, b), s[:count]):
            if isinstance(body, Body):
                body.turn.restart(self.now)
                body.turn.spin += gain

    def _new_arc(self, stretch: Stretch, kind: int, a: Body) -> None:
        if kind != RENEW:
            count = self._spin_count(stretch)
            require(count <= MOST_TERMS + 1, "an arc has a bad spin count")
            a.set_velocity(stretch.velocities.vector(a.velocity))
            if count:
                a.turn.restart(self.now)
                a.turn.spin = stretch.spins.double(a.turn.spin)
                a.turn.terms = [term for (term,) in stretch.spins.take(count - 1, [])]
        n = len(a.terms) + signed(stretch.counts.varint())
        require(0 <= n <= MOST_TERMS, "an arc has a bad number of terms")
        a.set_terms(stretch.terms.take(n, a.terms))


class Trace:
    """A trace of version 2. What cannot be read or answered raises TraceError."""

    def __init__(self, path: Path) -> None:
        file = path.read_bytes()
        version = version_of(file)
        if version != VERSION:
            raise TraceError(f"the trace is of format version {version}, not {VERSION}")
        frames = list(scan(file))
        require(len(frames) > 1, "it is cut before the end of its first keyframe")
        header = frames[0].root()
        self.chunks = frames[1:]
        self.world = World(header.child(0).child(0))
        self.bodies = read_bodies(header.child(0).child(1))
        for chunk in self.chunks:
            if chunk.kind == STRETCH and header.unsigned(8, 1) & 1:
                self.bodies += read_bodies(chunk.root().child(17))
        self.rotation = self.world.rotation
        self.end = self.chunks[-1].covers

    def verify(self) -> None:
        """Replay every stretch, and so check every digest."""
        for chunk in self.chunks:
            if chunk.kind == KEYFRAME:
                replay = Replay(self.world, self.bodies, chunk.root())
            else:
                for _ in replay.records(chunk.root()):
                    pass

    def states_at(self, time: float) -> list[State | None]:
        """Every body's state at that time, or None if it is not in the world."""
        if not 0 <= time <= self.end:
            raise TraceError(f"{time} is outside the trace, which ends at {self.end}")
        keyframes = [i for i, c in enumerate(self.chunks) if c.kind == KEYFRAME and c.covers < time]
        require(bool(keyframes), "its first keyframe is not at time 0")
        replay = Replay(self.world, self.bodies, self.chunks[keyframes[-1]].root())
        states = None
        for chunk in self.chunks[keyframes[-1] + 1 :]:
            if chunk.kind == STRETCH:
                # The stretch is replayed to its end, since only the digest vouches for it.
                for when in replay.records(chunk.root()):
                    if states is None and when > time:
                        states = replay.states(time)
            if states is not None or chunk.covers >= time:
                break
        return replay.states(time) if states is None else states
