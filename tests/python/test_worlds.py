import dataclasses

import carom
import numpy as np
import pytest
from carom import Body


def test_a_callback_acts_at_the_instant_and_the_trace_has_it(tmp_path):
    brick = Body.box((15, 5), (1, 2), fixed=True, hits=1)
    with carom.World(carom.Scene.build([brick], size=(20, 10)), tmp_path / "t") as world:
        ball = world.add(Body.disc(np.array([2.0, 5.0]), 0.5))
        world.set_velocity(ball, (6, 0))
        assert world.cast_ray((3, 5), (19, 5)) == carom.Hit(0, "", (14.5, 5), (-1, 0), 11.5)
        assert world.cast_ray((3, 9), (4, 9)) is None

        def visit(event):
            if event.kind != "vanish":
                return None
            world.kick(ball, (0, 3))
            return False

        world.advance(10, visit)
        assert (world.time(), world.state(ball)) == (2, (14, 5, -6, 3))
        assert not world.contains(0) and np.isnan(world.states()[0]).all()
        world.advance(3)
    assert carom.Trace(tmp_path / "t").state(3, ball) == (8, 8, -6, 3)


def test_a_snapshot_or_an_exception_takes_the_world_back(two_discs):
    world = carom.World(two_discs)
    start = world.snapshot()
    with pytest.raises(ZeroDivisionError):
        world.advance(10, lambda event: event.time / 0)
    assert world.time() == 0
    world.remove(1)
    world.advance(10)
    assert world.state(0).x == 13
    world.restore(start)
    world.advance(10)
    assert world.states()[:, 0].tolist() == [7, 15]
    with pytest.raises(carom.InputError, match="another world"):
        carom.World(two_discs).restore(start)


def test_a_player_runs_and_jumps():
    player = carom.Player(run_speed=2, jump_speed=5)
    settings = {"size": (20, 10), "gravity": (0, -10), "restitution": 0, "player": player}
    world = carom.World(carom.Scene.build([Body.box((5, 1), (2, 2))], **settings))
    world.advance(1)
    world.run(0, 1)
    world.jump(0)
    world.advance(1.5)
    assert world.state(0) == pytest.approx((6, 2.25, 2, 0))


def test_every_field_of_a_body_goes_in_and_comes_back():
    world = carom.World(carom.Scene.build(size=(20, 10), rotation=True))
    keys = {"mass": 2, "restitution": 0.5, "friction": 0.25, "rolling_resistance": 0.125}
    for body in (
        Body.disc((3, 4), 1, velocity=(1, 2), spin=3, inertia=4, hits=5, name="é", **keys),
        Body.box((9, 4), (1, 2), kinematic=True, one_way=True, color=0x010203, **keys),
        Body.box((9, 8), (1, 1), fixed=True, sensor=True, removes=True, **keys),
        Body.disc((15, 4), 1, falls=False, collides=False, **keys),
        Body.segment((1, 8), (3, 9), position=(2, 8.5), fixed=True, **keys),
    ):
        assert dataclasses.asdict(world.body(world.add(body))) == dataclasses.asdict(body)
    assert world.body_count() == 5 and world.rotation(0) == (0, 3)
    with pytest.raises(carom.InputError, match="hits = -1"):
        world.add(Body.disc((15, 8), 1, hits=-1))
