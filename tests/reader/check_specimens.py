#!/usr/bin/env python3
"""Check that the reader gives the answers of every specimen of version 2, exactly."""

import functools
import sys
from pathlib import Path

sys.dont_write_bytecode = True

from carom_trace import VERSION, Trace, version_of
from messages import TraceError

SPECIMENS = Path(__file__).resolve().parent.parent / "format" / "specimens"


def check(specimen: Path) -> tuple[bool, str]:
    """Whether the specimen gives its answers, and what to say of it."""
    trace = Trace(specimen)
    trace.verify()
    states_at = functools.cache(trace.states_at)
    lines = specimen.with_suffix(".answers").read_text(encoding="ascii").splitlines()
    for number, line in enumerate(lines, 1):
        time, body, *words = line.split()
        state = states_at(float(time))[int(body)]
        read = list(state[: 6 if trace.rotation else 4]) if state else []
        if read != [float(word) for word in words]:
            return False, f"line {number} is `{line}`, but the reader gives {read}"
    return bool(lines), f"{len(lines)} answers"


def main() -> int:
    results = []
    for specimen in sorted(SPECIMENS.glob("*.carom")):
        try:
            if version_of(specimen.read_bytes()) != VERSION:
                continue
            good, remark = check(specimen)
        except (TraceError, OSError) as error:
            good, remark = False, str(error)
        print(f"{specimen.stem}: {'ok' if good else 'FAILED'}: {remark}")
        results.append(good)
    if not results:
        print(f"{SPECIMENS} has no specimen of version {VERSION}")
    return 0 if results and all(results) else 1


if __name__ == "__main__":
    sys.exit(main())
