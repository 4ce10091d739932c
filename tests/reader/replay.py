"""The arithmetic of docs/trace-format.md: the scene, arcs, turns and implied values."""

import math
from dataclasses import dataclass, field
from fractions import Fraction

from messages import Struct, Value, require

Wide = tuple[float, float]  # A double-double: high, then low
ZERO = (0.0, 0.0)


def divide(a: float, b: float) -> float:
    """a / b as in IEEE 754, where Python would raise for b = 0."""
    return a / b if b else a * math.copysign(math.inf, b)


def two_sum(a: float, b: float) -> Wide:
    s = a + b
    c = s - a
    return s, (a - (s - c)) + (b - c)


def two_product(a: float, b: float) -> Wide:
    """The product, and fma(a, b, -p) by rounding an exact fraction once."""
    p = a * b
    require(math.isfinite(p), "a path is not finite")
    return p, float(Fraction(a) * Fraction(b) - Fraction(p))


def add(a: Wide, b: Wide) -> Wide:
    high, low = two_sum(a[0], b[0])
    return two_sum(high, low + (a[1] + b[1]))


def round_up(a: Wide) -> float:
    return math.nextafter(a[0], math.inf) if a[1] > 0 else a[0]


def round_down(a: Wide) -> float:
    return math.nextafter(a[0], -math.inf) if a[1] < 0 else a[0]


def minus(u: Value, v: Value) -> Value:
    return u[0] - v[0], u[1] - v[1]


def dot(u: Value, v: Value) -> float:
    return u[0] * v[0] + u[1] * v[1]


def cross(u: Value, v: Value) -> float:
    return u[0] * v[1] - u[1] * v[0]


def limit(x: float, bound: float) -> float:
    return -bound if x < -bound else min(x, bound)


def horner(terms: list[float], t: float, lowest: int = 0) -> tuple[float, float]:
    """`bend` and `turn`, over the terms from the last down to number `lowest`."""
    bend = turn = 0.0
    for k in reversed(range(lowest, len(terms))):
        bend = (bend + terms[k]) * t
        turn = (turn + terms[k] * (k + 2)) * t
    return bend, turn


@dataclass
class Axis:
    """An arc along one axis."""

    position: float
    velocity: float
    residue: float = 0.0
    velocity_residue: float = 0.0
    terms: list[float] = field(default_factory=list)

    def shift(self, d: Wide) -> None:
        self.position, self.residue = add((self.position, self.residue), d)

    def boost(self, d: Wide) -> None:
        velocity = self.velocity, self.velocity_residue
        self.velocity, self.velocity_residue = add(velocity, d)

    def move(self, t: float) -> None:
        if not self.terms:
            self.shift(two_product(self.velocity, t))
            return
        bend, turn = horner(self.terms, t)
        self.shift(add(two_product(self.velocity, t), (bend * t, 0.0)))
        self.velocity += turn

    def move_compensated(self, t: float) -> None:
        lowest = self.terms[0] if self.terms else 0.0
        bend, turn = horner(self.terms, t, 1)
        bend = (bend + lowest) * t + self.velocity_residue
        self.shift(add(two_product(self.velocity, t), (bend * t, 0.0)))
        self.boost(add(two_product(2 * lowest, t), (turn * t, 0.0)))

    def restate_terms(self, t: float) -> None:
        for number in range(len(self.terms) + 1):
            for k in range(len(self.terms) - 1, max(number - 2, 0), -1):
                self.terms[k - 1] += self.terms[k] * t


@dataclass
class Turn:
    """A body's angle and spin."""

    angle: float = 0.0
    spin: float = 0.0
    since: float = 0.0
    terms: list[float] = field(default_factory=list)

    def rotation(self, offset: float) -> tuple[float, float]:
        t = offset - self.since
        bend, gain = horner(self.terms, t)
        return self.angle + (self.spin + bend) * t, self.spin + gain

    def restart(self, offset: float) -> None:
        self.angle, self.spin = self.rotation(offset)
        self.since, self.terms = offset, []


@dataclass
class Body:
    """What the scene says of a body, with its arc and its turn."""

    fixed: bool  # Or kinematic
    radius: float
    half: Value
    m: float
    inertia: float
    restitution: float
    friction: float
    axes: list[Axis]
    since: float = 0.0
    turn: Turn = field(default_factory=Turn)
    start: tuple[Value, Value, float] = (ZERO, ZERO, 0.0)  # Position, velocity and spin
    present: bool = True

    def place(self, present: bool) -> None:
        """Put it where the scene has it, in the world or out of it."""
        position, velocity, spin = self.start if present else (self.start[0], ZERO, 0.0)
        self.axes = [Axis(p, v) for p, v in zip(position, velocity)]
        self.turn, self.present = Turn(spin=spin, since=self.since), present

    def set_velocity(self, velocity: Value) -> None:
        for axis, part in zip(self.axes, velocity):
            axis.velocity, axis.velocity_residue = part, 0.0

    @property
    def position(self) -> Value:
        return tuple(axis.position for axis in self.axes)

    @property
    def velocity(self) -> Value:
        return tuple(axis.velocity for axis in self.axes)

    @property
    def terms(self) -> list[Value]:
        return list(zip(*(axis.terms for axis in self.axes)))

    def set_terms(self, terms: list[Value]) -> None:
        for i, axis in enumerate(self.axes):
            axis.terms = [term[i] for term in terms]

    def add_velocity(self, change: Value, factor: float = 1.0) -> None:
        """Add change * factor to the velocity, and leave its residue alone."""
        for axis, part in zip(self.axes, change):
            axis.velocity += part * factor

    def advance(self, offset: float, compensated: bool) -> None:
        """Restate the arc from a later offset."""
        if offset == self.since:
            return
        t = offset - self.since
        for axis in self.axes:
            if compensated:
                axis.move_compensated(t)
            else:
                axis.move(t)
            axis.restate_terms(t)
        self.since = offset


def read_bodies(bodies: Struct) -> list[Body]:
    """The bodies as the scene gives them."""
    traits = bodies.data(0)
    n = len(traits)
    positions, velocities, sizes = (bodies.vectors(k, n) for k in (1, 2, 5))
    radii, masses, restitutions, frictions, inertias = (
        bodies.doubles(k, n) for k in (3, 4, 8, 9, 13)
    )
    spins, roles = bodies.doubles(12, n), bodies.integers(14, n)
    return [
        Body(
            fixed=bool(traits[i] & 4 or roles[i] & 1),
            radius=radii[i],
            half=tuple(s / 2 if traits[i] & 3 else radii[i] for s in sizes[i]),
            m=masses[i],
            inertia=inertias[i],
            restitution=restitutions[i],
            friction=frictions[i],
            axes=[Axis(p, v) for p, v in zip(positions[i], velocities[i])],
            start=(positions[i], velocities[i], spins[i]),
            present=not roles[i] & 16,
        )
        for i in range(n)
    ]


@dataclass
class Wall:
    """A side of the world."""

    axis: int
    far: bool


class World:
    """The scene's world, and the formulas that depend on it."""

    def __init__(self, world: Struct) -> None:
        self.size = world.child(0).double(0), world.child(0).double(8)
        self.wrapped = world.unsigned(0, 1) == 1
        self.rotation = bool(world.unsigned(1, 1) & 1)
        self.soft_speed = world.double(40)
        self.wall = Body(  # What stands in for `b` in `implied_impact`
            fixed=True,
            radius=0.0,
            half=ZERO,
            m=0.0,
            inertia=0.0,
            restitution=world.double(32),
            friction=world.double(48),
            axes=[Axis(0.0, 0.0), Axis(0.0, 0.0)],
        )

    def reflect(self, a: Body, wall: Wall) -> None:
        axis, half = a.axes[wall.axis], a.half[wall.axis]
        high, low = two_sum(self.size[wall.axis], -half) if wall.far else (half, 0.0)
        axis.position, axis.residue = -axis.position, -axis.residue
        axis.shift((2 * high, 2 * low))
        axis.velocity, axis.velocity_residue = -axis.velocity, -axis.velocity_residue

    def wrap(self, a: Body, wall: Wall) -> None:
        size = self.size[wall.axis]
        a.axes[wall.axis].shift((-size if wall.far else size, 0.0))

    def nearest(self, vector: Value) -> Value:
        return tuple(
            v - math.copysign(size, v) if self.wrapped and 2 * abs(v) > size else v
            for v, size in zip(vector, self.size)
        )

    def meeting(self, a: Body, b: Body) -> float:
        """The offset at which two discs meet, before it is rounded by `span`."""
        term = a.terms[0] if a.terms else ZERO
        start = max(a.since, b.since)
        a_age, b_age = start - a.since, start - b.since
        between = self.nearest(minus(b.position, a.position))
        apart: Value = ()
        v: Value = ()
        for i, (va, vb) in enumerate(zip(a.velocity, b.velocity)):
            a_gain, b_gain = term[i] * a_age, term[i] * b_age
            apart += (between[i] + ((vb + b_gain) * b_age - (va + a_gain) * a_age),)
            v += ((vb + 2 * b_gain) - (va + 2 * a_gain),)
        reach, closing, miss = a.radius + b.radius, dot(apart, v), cross(apart, v)
        d = dot(v, v) * (reach * reach) - miss * miss
        require(closing < 0 and d > 0, "a pair never meets")
        return start + (dot(apart, apart) - reach * reach) / (math.sqrt(d) - closing)

    def crossing(self, a: Body, wall: Wall) -> float:
        """The offset at which a body gets to a wall, before it is rounded by `span`."""
        axis = a.axes[wall.axis]
        closing = axis.velocity > 0 if wall.far else axis.velocity < 0
        require(closing, "a body never gets to its wall")
        margin = 0.0 if self.wrapped else a.half[wall.axis]
        place = self.size[wall.axis] - margin if wall.far else margin
        return a.since + ((place - axis.position) - axis.residue) / axis.velocity

    def turning(self, body: Body, offset: float) -> tuple[float, float, float]:
        """A body's lever, spin and per_inertia. Its lever is above 0 if it turns."""
        if not self.rotation or body.fixed or body.radius <= 0:
            return 0.0, 0.0, 0.0
        inertia = body.inertia or body.m * body.radius * body.radius / 2
        return body.radius, body.turn.rotation(offset)[1], divide(1, inertia)

    def implied_impact(self, a: Body, partner: Body | Wall, offset: float) -> tuple[Value, Value]:
        """The change of an impact, and what it adds to the two spins."""
        if isinstance(partner, Wall):
            b, gap = self.wall, 0.0
            inward = -1.0 if partner.far else 1.0
            n = (0.0, inward) if partner.axis else (inward, 0.0)
        else:
            b = partner
            if not (a.radius > 0 and b.radius > 0):
                return ZERO, ZERO
            apart = self.nearest(minus(a.position, b.position))
            distance = math.sqrt(dot(apart, apart))
            n = divide(apart[0], distance), divide(apart[1], distance)
            gap = distance - (a.radius + b.radius)
        v = minus(a.velocity, b.velocity)
        approach, along = -dot(n, v), (-n[1], n[0])
        soft = approach < self.soft_speed
        softness = divide(approach, self.soft_speed) if soft else 1.0
        push = min(a.restitution, b.restitution) * approach * softness + approach
        grip = max(a.friction, b.friction) * push
        a_lever, a_spin, a_per_inertia = self.turning(a, offset)
        b_lever, b_spin, b_per_inertia = self.turning(b, offset)
        if not a_lever and not b_lever:
            rub, s = -limit(cross(n, v), grip), ZERO
        else:
            extra = gap / 2 if a_lever and b_lever else 0.0
            per_mass = divide(1, a.m) + (0.0 if b.fixed else divide(1, b.m))
            la, ta = a_lever + extra, divide(a_per_inertia, per_mass)
            lb, tb = b_lever + extra, divide(b_per_inertia, per_mass)
            slip = cross(n, v) - la * a_spin - lb * b_spin
            rub = -limit(divide(slip, 1 + la * la * ta + lb * lb * tb), grip)
            s = (0.0 - la * rub) * ta, (-0.0 - lb * rub) * tb
        share = 1.0 if b.fixed else divide(b.m, b.m + a.m)
        return tuple((n[i] * push + along[i] * rub) * share for i in (0, 1)), s


def implied_push(a: Body, b: Body) -> float:
    apart = minus(a.position, b.position)
    return divide(-2 * dot(apart, minus(a.velocity, b.velocity)), dot(apart, apart))


def bounce(a: Body, b: Body, push: float) -> None:
    apart, total = minus(b.position, a.position), a.m + b.m
    a.add_velocity(apart, -(push * divide(b.m, total)))
    b.add_velocity(apart, push * divide(a.m, total))
