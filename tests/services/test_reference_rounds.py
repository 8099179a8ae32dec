import json

import pytest

from pitbook.settings import Settings
from tests.support.reference import as_expected, reference, reference_lines
from tests.support.service import run_command

SETS = ("cases", "side-bets", "outside", "liqd", "tables")


def assert_all_as_expected(rounds, name):
    shown = {(round["table"], round["round"]): round for round in rounds}
    for expected in reference_lines(f"{name}.expected.jsonl"):
        expected["findings"].sort()
        assert as_expected(shown[expected["table"], expected["round"]], expected) == expected


@pytest.mark.parametrize("name", SETS)
def test_audit_gives_every_reference_value(name, tmp_path):
    done = run_command(Settings(tmp_path), "audit", reference(f"{name}.events.jsonl"), "--json")
    rounds = [json.loads(line) for line in done.stdout.splitlines()]
    assert len(rounds) == len(reference_lines(f"{name}.expected.jsonl")), done.stderr
    assert_all_as_expected(rounds, name)
    assert done.returncode == any(round["findings"] for round in rounds)


def test_the_running_service_gives_every_reference_value(service):
    events = [event for name in SETS for event in reference_lines(f"{name}.events.jsonl")]
    service.start("api", "settle", "scheduler")
    service.caller("feed").send(events)
    service.drained()
    operator = service.caller("operator")
    rounds = operator.all("/rounds")
    assert len(rounds) == 3070
    for name in SETS:
        assert_all_as_expected(rounds, name)
    outside = {line["table"] for line in reference_lines("outside.expected.jsonl")}
    flagged = operator.all("/rounds", finding="any")
    assert sum(round["table"] in outside for round in flagged) == 91
