"""Threads, signals, types and documentation."""

import inspect
import re
import runpy
import signal
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import carom
import pytest

GAS = carom.Scene.gas(400, 0.6, boundary="wrap")
HOURS = 1e6  # Of simulated seconds, which would take that long.


@pytest.mark.parametrize("call", ["record", "measure", "advance"])
def test_a_long_call_lets_a_thread_run_and_obeys_its_ctrl_c(call, tmp_path):
    world = carom.World(GAS)
    calls = {
        "record": lambda: GAS.record(tmp_path / "t", HOURS),
        "measure": lambda: GAS.measure("pressure", until=HOURS),
        "advance": lambda: world.advance(HOURS),
    }
    # A shell's background job starts with the signal ignored.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    threading.Timer(0.5, signal.raise_signal, [signal.SIGINT]).start()
    with pytest.raises(KeyboardInterrupt):
        calls[call]()
    assert world.time() == 0
    if call == "record":
        assert carom.Trace(tmp_path / "t").finished()


def test_threads_may_share_a_trace(tmp_path):
    GAS.record(tmp_path / "t", 40)
    trace = carom.Trace(tmp_path / "t")
    times = [7 * k % 40 for k in range(40)]
    with ThreadPoolExecutor(4) as pool:
        found = list(pool.map(lambda time: trace.states(time).tolist(), times))
    assert found == [trace.states(time).tolist() for time in times]


def test_everything_public_has_a_docstring():
    for name in carom.__all__:
        public = getattr(carom, name)
        assert public.__doc__, name
        for method, function in inspect.getmembers(public, inspect.isfunction):
            assert method.startswith("_") or function.__doc__, f"{name}.{method}"


def test_a_type_checker_knows_the_installed_package(tmp_path):
    (tmp_path / "use.py").write_text("import carom\nx: str = carom.Trace('t').state(0, 0).x\n")
    command = [sys.executable, "-m", "mypy", "--strict", "use.py"]
    found = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=False)
    assert 'expression has type "float"' in found.stdout and "Found 1 error" in found.stdout


def test_the_stub_names_what_the_extension_has():
    stub = (Path(carom.__file__).parent / "_native.pyi").read_text()
    classes = re.findall(r"^class (\w+):(.*?)(?=^class|\Z)", stub, re.MULTILINE | re.DOTALL)
    assert len(classes) == 4
    for name, members in classes:
        present = {member for member in dir(getattr(carom._native, name)) if member[0] != "_"}
        assert set(re.findall(r"def ([a-z]\w*)", members)) == present


def test_the_examples_of_the_manual_run(tmp_path, monkeypatch):
    manual = Path(__file__).with_name("python.md").read_text()
    monkeypatch.chdir(tmp_path)
    names = {}
    for example in re.findall(r"```python\n(.*?)```", manual, re.DOTALL):
        Path("example.py").write_text(example)
        names = runpy.run_path("example.py", names)
    assert Path("pressure.png").read_bytes().startswith(b"\x89PNG")
    # Henderson's equation of state is good to about 1% in the fluid.
    assert names["z"] == pytest.approx(names["henderson"], rel=0.02)
