"""Rounds and cases from outside the project, which tests read where they lie."""

import json
from pathlib import Path

import pytest

FOLDER = Path(__file__).resolve().parents[3] / "shared" / "reference"


def reference(name):
    if not FOLDER.is_dir():
        pytest.skip("the reference rounds are not beside this checkout, in shared/reference")
    return FOLDER / name


def reference_lines(name):
    return [json.loads(line) for line in reference(name).read_text().splitlines()]


def as_expected(shown, expected):
    """The parts of a round's JSON that an expected line speaks of, in that line's form."""
    found = {
        "table": shown["table"],
        "round": shown["round"],
        "status": shown["status"],
        "findings": sorted({finding["code"] for finding in shown["findings"]}),
        "total": shown["hands"][0]["total"] if shown["hands"] else None,
        **{name: [bet[name] for bet in shown["bets"]] for name in ("staked", "owed", "paid")},
    }
    return {name: found[name] for name in expected}
