import json
from itertools import count

import pytest

from pitbook.settings import Settings
from tests.support.service import run_command


@pytest.fixture
def saved(tmp_path):
    numbers = count(1)

    def save(*rows):
        path = tmp_path / f"history-{next(numbers)}.jsonl"
        path.write_text("".join(json.dumps(row) + "\n" for row in rows))
        return path

    return save


@pytest.fixture
def audit(saved, tmp_path):
    """`audit("rounds", *rows)` gives the command's result, with what it printed in `rounds`."""

    def run(format, *rows, rules=None):
        more = () if rules is None else ("--rules", rules)
        settings = Settings(tmp_path / "no-book")
        done = run_command(settings, "audit", saved(*rows), "--format", format, "--json", *more)
        done.rounds = [json.loads(line) for line in done.stdout.splitlines()]
        return done

    return run
