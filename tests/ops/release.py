"""The snapshots of what each release promised.

At a release, `python -m tests.ops.release NUMBER` takes them. One that exists is never replaced.
"""

import json
import subprocess
import sys
from pathlib import Path

from tests.ops import offered
from tests.ops.interface import SNAPSHOT, current_interface, option_values

HERE = Path(__file__).parent


def snapshots(name):
    return [json.loads(file.read_text()) for file in sorted(HERE.glob(f"released/*/{name}.json"))]


def interfaces():
    """The first release's is older than its folder, and stays where it was released."""
    return [json.loads(SNAPSHOT.read_text()), *snapshots("interface")]


def current_behaviour():
    command = [sys.executable, "-m", "tests.ops.behaviour"]
    done = subprocess.run(
        command, cwd=HERE.parents[1], stdout=subprocess.PIPE, check=True, timeout=300
    )
    seen = json.loads(done.stdout.splitlines()[-1]) | option_values()
    return {f"{kind}: {name}": value for kind in seen for name, value in seen[kind].items()}


def changed(released, current):
    return [
        f"{fact} was {value!r} and is {repr(current[fact]) if fact in current else 'gone'}"
        for fact, value in released.items()
        if not _holds(fact, value, current.get(fact))
    ]


def _holds(fact, before, now):
    """A range may widen, or go."""
    if fact.startswith("least of"):
        return now is None or now <= before
    if fact.startswith("most of"):
        return now is None or now >= before
    return now == before


def take(folder):
    folder.mkdir()
    write(folder / "python.json", offered.snapshot())
    write(folder / "interface.json", current_interface())
    write(folder / "behaviour.json", current_behaviour())


def write(file, snapshot):
    rows = [f"{json.dumps(key)}: {json.dumps(value)}" for key, value in sorted(snapshot.items())]
    file.write_text("{\n" + ",\n".join(rows) + "\n}\n")


if __name__ == "__main__":
    take(HERE / "released" / sys.argv[1])
