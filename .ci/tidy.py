"""Runs clang-tidy on the files that have not passed before as they are now.

usage: tidy.py BUILD CACHE FILE...      BUILD holds compile_commands.json

A pass is kept as an empty file in the folder CACHE, named by a hash of all that decides it: the
version and settings of clang-tidy, the compile command, and the text of the file and of every
header that it includes. The checkout's path is left out, so clones share their passes. A failure
is never kept, and a file without a compile command is checked every time.
"""

import functools
import hashlib
import json
import os
import re
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from pathlib import Path

TIDY = [
    "clang-tidy-19",
    "--quiet",
    "--extra-arg=-Wno-unknown-warning-option",
    "--extra-arg=-Wno-deprecated-declarations",  # libstdc++ 12's stable_sort trips it.
]
UNUSED_SECONDS = 30 * 24 * 3600  # A pass that was not used for so long is dropped.


@dataclass
class Inputs:
    """What clang-tidy reads to check one source file."""

    commands: list[str] = field(default_factory=list)
    files: set[str] = field(default_factory=set)


def scan(build: Path, sources: set[Path]) -> dict[Path, Inputs]:
    """The inputs of those sources that have a compile command and can be preprocessed."""
    database = json.loads((build / "compile_commands.json").read_text())
    entries = [entry for entry in database if Path(entry["file"]).resolve() in sources]
    inputs: dict[Path, Inputs] = defaultdict(Inputs)
    for entry in entries:
        inputs[Path(entry["file"]).resolve()].commands.append(entry["command"])
        entry["command"] += " -D__clang_analyzer__ -w"  # clang-tidy defines it too.

    with tempfile.NamedTemporaryFile("w", suffix=".json") as subset:
        json.dump(entries, subset)
        subset.flush()
        command = ["clang-scan-deps-19", "--format=experimental-full"]
        command += ["--compilation-database", subset.name]
        done = subprocess.run(command, capture_output=True, check=False)
    # The scanner leaves out a file that it fails on, and clang-tidy then says why.
    for unit in json.loads(done.stdout)["translation-units"]:
        for job in unit["commands"]:
            inputs[Path(job["input-file"]).resolve()].files.update(job["file-deps"])

    for found in inputs.values():
        folders = {Path(os.path.dirname(file)) for file in found.files}
        folders.update(*[folder.parents for folder in folders])
        settings = (folder / ".clang-tidy" for folder in folders)
        found.files.update(str(file) for file in settings if file.exists())
    # The scanner drops ".." from paths, which goes wrong behind a symbolic link.
    return {
        source: found
        for source, found in inputs.items()
        if found.files and all(map(os.path.exists, found.files))
    }


def hash_file(path: str) -> str:
    return hashlib.sha256(Path(path).read_bytes()).hexdigest()


def main(build: Path, cache: Path, sources: set[Path]) -> int:
    version = subprocess.check_output([TIDY[0], "--version"], text=True)
    version = re.sub(r".*Host CPU.*", "", version)
    # As CMake spells it, which may be through a symbolic link.
    settings = (build / "CMakeCache.txt").read_text()
    root = re.findall(r"^CMAKE_HOME_DIRECTORY:INTERNAL=(.*)", settings, re.MULTILINE)[0]
    inputs = scan(build, sources)

    def record(source: Path, hash_of: Callable[[str], str]) -> Path:
        texts = [f"{file} {hash_of(file)}" for file in inputs[source].files]
        lines = [version, " ".join(TIDY), *inputs[source].commands, *texts]
        key = "\n".join(sorted(line.replace(root, "<root>") for line in lines))
        return cache / hashlib.sha256(key.encode()).hexdigest()

    def check(source: Path) -> bool:
        done = subprocess.run(
            [*TIDY, "-p", build, source],
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            errors="replace",
            check=False,
        )
        output = re.sub(r"(?m)^\d+ warnings? generated\.\n", "", done.stdout)
        print(output, end="", flush=True)
        if done.returncode != 0:
            print(f"clang-tidy: {source} failed", flush=True)
            return False
        # If a file was edited meanwhile, there is no telling which text has passed.
        if source in records and records[source] == record(source, hash_file):
            records[source].touch()
        return True

    hash_once = functools.cache(hash_file)
    records = {source: record(source, hash_once) for source in inputs}
    known = {source for source, path in records.items() if path.exists()}
    cache.mkdir(parents=True, exist_ok=True)
    for source in known:
        records[source].touch()
    for path in cache.glob("[0-9a-f]" * 64):
        if path.stat().st_mtime < time.time() - UNUSED_SECONDS:
            path.unlink(missing_ok=True)

    print(f"clang-tidy: {len(known)} of {len(sources)} files passed before", flush=True)
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        passed = list(pool.map(check, sorted(sources - known)))
    return 0 if all(passed) else 1


if __name__ == "__main__":
    if len(sys.argv) < 4:
        sys.exit(__doc__)
    paths = [Path(word).resolve() for word in sys.argv[1:]]
    sys.exit(main(paths[0], paths[1], set(paths[2:])))
