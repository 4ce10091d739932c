"""Times REBOUND and heyoka for carom-bench, on the bodies that it gives on standard input.

    peers.py JOB NUMBER...

The first line of input is `side softening`, and each other `x y vx vy radius strength`, where the
strength is G times the mass. The output is the numbers that each job names. Starting Python and
importing the peer are not timed.
"""

import ctypes
import importlib
import itertools
import sys
import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, NamedTuple


class Body(NamedTuple):
    x: float
    y: float
    vx: float
    vy: float
    radius: float
    strength: float


@dataclass
class World:
    side: float
    softening: float
    bodies: list[Body]


def rebound_simulation(world: World) -> Any:
    simulation = importlib.import_module("rebound").Simulation()
    simulation.softening = world.softening
    for body in world.bodies:
        simulation.add(m=body.strength, x=body.x, y=body.y, vx=body.vx, vy=body.vy)
    return simulation


def rebound_ias15(world: World) -> Any:
    simulation = rebound_simulation(world)
    simulation.integrator = "ias15"
    return simulation


def rebound_orbit(world: World, until: float, epsilon: float, stops: float) -> list[float]:
    """Seconds for IAS15 to reach a time, then each x, y, vx and vy at evenly spaced stops."""
    simulation = rebound_ias15(world)
    simulation.integrator.epsilon = epsilon
    seconds = 0.0
    states: list[float] = []
    for stop in range(1, int(stops) + 1):
        started = time.perf_counter()
        simulation.integrate(until * (stop / stops))
        seconds += time.perf_counter() - started
        for body in simulation.particles:
            states += (body.x, body.y, body.vx, body.vy)
    return [seconds, *states]


def rebound_step(world: World, first_step: float) -> list[float]:
    """Seconds for the second step of IAS15, and the length of step that it then asks for."""
    simulation = rebound_ias15(world)
    simulation.dt = first_step
    simulation.steps(1)
    started = time.perf_counter()
    simulation.steps(1)
    return [time.perf_counter() - started, simulation.dt]


def rebound_tree(world: World, samples: float) -> list[float]:
    """Seconds to build the tree and sum the forces, then the first bodies' accelerations."""
    simulation = rebound_simulation(world)
    simulation.root_size = 2.01 * max(max(abs(body.x), abs(body.y)) for body in world.bodies)
    simulation.gravity = "tree"
    simulation.opening_angle2 = 0.5**2
    update = importlib.import_module("rebound").clibrebound.reb_simulation_update_acceleration
    times = []
    for _ in range(2):
        started = time.perf_counter()
        update(ctypes.byref(simulation))
        times.append(time.perf_counter() - started)
    simulation.process_messages()
    first = [simulation.particles[i] for i in range(int(samples))]
    return [min(times), *(part for body in first for part in (body.ax, body.ay))]


class HeyokaSystem:
    """Newton's equations in the plane. The state is x, y, vx and vy of each body in turn."""

    def __init__(self, world: World) -> None:
        self.heyoka = importlib.import_module("heyoka")
        # Compiled code that an earlier run kept would hide the cost of compiling.
        if hasattr(self.heyoka.llvm_state, "set_diskcache_enabled"):
            self.heyoka.llvm_state.set_diskcache_enabled(False)
        self.bodies = world.bodies
        self.pairs = list(itertools.combinations(range(len(world.bodies)), 2))
        self.variables = [
            self.heyoka.make_vars(f"x{i}", f"y{i}", f"vx{i}", f"vy{i}")
            for i in range(len(world.bodies))
        ]

    def offset(self, i: int, j: int, axis: int) -> Any:
        return self.variables[j][axis] - self.variables[i][axis]

    def distance_squared(self, i: int, j: int) -> Any:
        return self.heyoka.sum([self.offset(i, j, 0) ** 2, self.offset(i, j, 1) ** 2])

    def integrator(self, **options: Any) -> Any:
        pulls: list[list[list[Any]]] = [[[], []] for _ in self.bodies]
        for i, j in self.pairs:
            weight = self.distance_squared(i, j) ** -1.5
            for axis in (0, 1):
                pull = self.offset(i, j, axis) * weight
                pulls[i][axis].append(self.bodies[j].strength * pull)
                pulls[j][axis].append(-self.bodies[i].strength * pull)
        equations = []
        for (x, y, vx, vy), (ax, ay) in zip(self.variables, pulls, strict=True):
            equations += [(x, vx), (y, vy), (vx, self.heyoka.sum(ax)), (vy, self.heyoka.sum(ay))]
        state = [number for body in self.bodies for number in body[:4]]
        return self.heyoka.taylor_adaptive(equations, state, **options)


def heyoka_orbit(world: World, until: float) -> list[float]:
    """Seconds to compile, and seconds to reach a time."""
    system = HeyokaSystem(world)
    started = time.perf_counter()
    integrator = system.integrator()
    compiled = time.perf_counter()
    integrator.propagate_until(until)
    return [compiled - started, time.perf_counter() - compiled]


def heyoka_discs(world: World, collisions: float) -> list[float]:
    """Seconds to reach a number of collisions, without compiling, and the time simulated."""
    system = HeyokaSystem(world)
    counter = itertools.count(1)

    def off_wall(i: int, axis: int) -> Callable[[Any, int], bool]:
        def bounce(integrator: Any, _sign: int) -> bool:
            integrator.state[4 * i + 2 + axis] *= -1
            return next(counter) < collisions

        return bounce

    def off_disc(i: int, j: int) -> Callable[[Any, int], bool]:
        a, b = world.bodies[i].strength, world.bodies[j].strength

        def bounce(integrator: Any, _sign: int) -> bool:
            first, second = integrator.state[4 * i : 4 * i + 4], integrator.state[4 * j : 4 * j + 4]
            x, y, vx, vy = (second - first).tolist()
            push = 2 * (x * vx + y * vy) / ((x * x + y * y) * (a + b))
            first[2:] += (push * b * x, push * b * y)
            second[2:] -= (push * a * x, push * a * y)
            return next(counter) < collisions

        return bounce

    gaps = [
        (
            system.distance_squared(i, j) - (world.bodies[i].radius + world.bodies[j].radius) ** 2,
            off_disc(i, j),
        )
        for i, j in system.pairs
    ]
    for (i, body), axis in itertools.product(enumerate(world.bodies), (0, 1)):
        place = system.variables[i][axis]
        gaps.append(((place - body.radius) * (world.side - body.radius - place), off_wall(i, axis)))
    closing = system.heyoka.event_direction.negative
    events = [system.heyoka.t_event(gap, callback=call, direction=closing) for gap, call in gaps]
    integrator = system.integrator(t_events=events, compact_mode=True)
    started = time.perf_counter()
    integrator.propagate_until(1e9)
    seconds = time.perf_counter() - started
    if next(counter) <= collisions:
        sys.exit("heyoka stopped before the last collision")
    return [seconds, integrator.time]


def main() -> None:
    jobs: list[Callable[..., list[float]]]
    jobs = [rebound_orbit, rebound_step, rebound_tree, heyoka_orbit, heyoka_discs]
    job = {job.__name__: job for job in jobs}[sys.argv[1]]
    (side, softening), *rows = ([float(word) for word in line.split()] for line in sys.stdin)
    world = World(side, softening, [Body(*row) for row in rows])
    print(*job(world, *map(float, sys.argv[2:])))


if __name__ == "__main__":
    main()
