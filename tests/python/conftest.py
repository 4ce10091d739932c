import carom
import pytest


@pytest.fixture
def two_discs():
    """The first hits the second at t = 4 and stops; the second meets the right wall at t = 14."""
    return carom.Scene.from_arrays([[3, 5], [9, 5]], [[1, 0], [0, 0]], 1, 2, size=(20, 10))


@pytest.fixture
def trace(two_discs, tmp_path):
    two_discs.record(tmp_path / "run.carom", 15)
    return carom.Trace(tmp_path / "run.carom")
