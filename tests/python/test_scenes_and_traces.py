import math
import re

import carom
import numpy as np
import pytest


def test_states_are_rows_of_an_array(trace):
    assert trace.states(6).tolist() == [[7, 5, 0, 0], [11, 5, 1, 0]]
    assert trace.state(2, np.int32(0)) == (5, 5, 1, 0)
    assert trace.state(2, 0).position.x == 5
    assert (trace.body_count(), trace.event_count(), trace.end_time()) == (2, 2, 15)
    assert trace.finished() and trace.contains(1, 1) and not trace.contains(1, 2)
    assert trace.rotation(1, 0) == carom.Rotation(0, 0)


def test_events_are_a_structured_array(trace):
    assert trace.events().tolist() == [
        (1, 4, "bounce", 0, 1, "", 8, 5, -2, 0),
        (2, 14, "reflect", 1, -1, "right", 20, 5, -4, 0),
    ]
    assert trace.events(14, 14)["kind"].tolist() == ["reflect"]
    assert trace.events(5, 6).shape == (0,)
    seen = []
    trace.walk_events(seen.append)
    assert seen[1] == carom.Event(2, 14, "reflect", 1, None, "right", (20, 5), (-4, 0))
    trace.walk_events(lambda event: seen.append(event) or False)
    assert len(seen) == 3


def test_the_events_of_a_gas_account_for_its_momentum(tmp_path):
    carom.Scene.gas(200, 0.5, restitution=0.9).record(tmp_path / "t", 300)
    trace = carom.Trace(tmp_path / "t")
    # Most events are early, so the array has to grow.
    events = trace.events(to=20)
    assert len(events) > 0.2 * trace.event_count()
    gained = np.zeros(200)
    np.add.at(gained, events["first"], events["impulse_x"])
    pairs = events[events["second"] >= 0]
    np.subtract.at(gained, pairs["second"], pairs["impulse_x"])
    np.testing.assert_allclose(gained, (trace.states(20) - trace.states(0))[:, 2], atol=1e-12)


def test_arrays_of_any_layout_and_type_give_the_same_scene():
    table = np.array([[3, 5, 1, 0], [9, 5, 0, 2]])
    for rows in (table, table.astype(">f4"), np.asfortranarray(table, float), table.tolist()):
        columns = np.asarray(rows)
        scene = carom.Scene.from_arrays(columns[:, :2], columns[:, 2:], [1, 2], boundary="open")
        assert carom.World(scene).states().tolist() == table.tolist()
        assert carom.World(scene).body(1).mass == 4 * math.pi


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"positions": [1, 2]}, "positions: found the shape (2,), expected (N, 2)"),
        ({"positions": [[1, 2], [3]]}, "positions: found rows of different lengths"),
        ({"positions": [[3, 5], [9, math.nan]]}, "positions[1, 1]: found nan"),
        ({"velocities": np.zeros((3, 2))}, "found the shape (3, 2), expected (2, 2)"),
        ({"velocities": np.zeros((2, 2), complex)}, "expected real numbers"),
        ({"radii": [1]}, "radii: found the shape (1,)"),
        ({"radii": math.inf}, "radii: found inf"),
        ({"radii": [1, -1]}, "body 1: found radius = -1"),
        ({"masses": np.ma.masked_equal([1, 2], 2)}, "masses[1]: found nan"),
        ({"size": 20}, "found size = 20, expected a pair of numbers"),
        ({"boundary": "torus"}, "expected 'walls', 'wrap' or 'open'"),
        ({"gravty": (0, -1)}, "found the key gravty, expected one of: size boundary gravity"),
    ],
)
def test_bad_arrays_and_settings_are_refused(change, message):
    good = {"positions": [[3, 5], [9, 5]], "velocities": np.zeros((2, 2)), "radii": 1}
    with pytest.raises(ValueError, match=re.escape(message)) as caught:
        carom.Scene.from_arrays(**{**good, "size": (20, 10), **change})
    assert isinstance(caught.value, carom.InputError)


def test_discs_that_overlap_are_warned_of_at_the_callers_line():
    with pytest.warns(carom.CaromWarning, match="0 and 1 overlap") as caught:
        carom.Scene.from_arrays([[3, 5], [4, 5]], np.zeros((2, 2)), 1, size=(9, 9))
    assert caught[0].filename == __file__


def test_files_load_and_their_faults_are_exceptions(tmp_path, trace):
    text = "terminal\r\n100\r\n1\r\n3 5 1 0 1 100 150 150 150\r\n0\r\n"
    (tmp_path / "sc\udce8ne.txt").write_text(text, encoding="utf-16", newline="")
    assert carom.Scene.load(tmp_path / "sc\udce8ne.txt").body_count() == 1
    assert carom.Scene.parse(text).body_count() == 1
    with pytest.raises(carom.InputError, match="mine:4"):
        carom.Scene.parse(text.replace("3 5", "3 x"), "mine")
    with pytest.raises(carom.Error, match="none"):
        carom.Scene.load(tmp_path / "none\udce8")
    with pytest.raises(carom.InputError, match="zero byte"):
        carom.Trace("run.carom\0more")
    with pytest.raises(OSError, match="none"):
        carom.Scene.parse(text).record(tmp_path / "none" / "t", 1)
    for time, body in ((16, 0), (math.nan, 0), (1, 2), (1, -1)):
        with pytest.raises(carom.InputError):
            trace.state(time, body)
    with pytest.raises(carom.InputError, match="in order"):
        trace.events(math.nan)
    (tmp_path / "cut").write_bytes((tmp_path / "run.carom").read_bytes()[:-120])
    with pytest.raises(carom.DamageError):
        carom.Trace(tmp_path / "cut").events()


def test_measurements_are_numbers_and_arrays(tmp_path):
    gas = carom.Scene.gas(224, 0.67, boundary="wrap")
    found = gas.measure("pressure", from_=50, until=500)
    assert found["pressure"] == pytest.approx(7.979479, abs=3 * found["pressure_error"])
    gas.record(tmp_path / "t", 20)
    live = gas.measure("rdf", until=20, bins=10, range=2)
    assert live["r"] == pytest.approx(np.arange(0.1, 2, 0.2))
    assert (carom.Trace(tmp_path / "t").measure("rdf", bins=10, range=2)["g"] == live["g"]).all()
    with pytest.warns(carom.CaromWarning, match="too short"):
        assert math.isnan(gas.measure("pressure", until=1e-3)["compressibility_error"])
    with pytest.raises(carom.InputError, match="open"):
        carom.Scene.gas(9, boundary="open").measure("pressure", until=1)
