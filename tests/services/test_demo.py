import json
import re
import signal
import subprocess
import sys
from contextlib import contextmanager
from datetime import UTC, datetime, time
from zoneinfo import ZoneInfo

import pytest
from click.testing import CliRunner

from pitbook.cli import main
from pitbook.demo import casino
from pitbook.demo.simulating import FAULTS
from pitbook.settings import Settings
from pitbook_domain.gaming_day import Calendar
from tests.support.clients import HttpCaller
from tests.support.service import environment, run_command


@contextmanager
def running_demo(settings):
    """Gives what the demo printed, and a caller for each login in it."""
    command = [sys.executable, "-m", "pitbook", "demo", "--port", "0"]
    with subprocess.Popen(
        command, env=environment(settings), stdout=subprocess.PIPE, text=True
    ) as demo:
        try:
            printed = ""
            while "Stop with Ctrl-C" not in printed:
                line = demo.stdout.readline()
                assert line, f"the demo stopped after printing: {printed}"
                printed += line
            url = re.search(r"running at (\S+)", printed)[1]
            logins = re.findall(r"^  (\w+) +\w+ +(\S+) +(pb_\S+)$", printed, re.MULTILINE)
            yield printed, {n: HttpCaller(url, n, (token, word)) for n, word, token in logins}
        finally:
            demo.send_signal(signal.SIGTERM)
    assert demo.returncode == 0


@pytest.mark.slow
def test_the_demo_has_work_for_every_role_and_finds_it_again(tmp_path):
    # The settings of a real book, which the demo must leave alone.
    real = {"database_url": f"postgresql:///real?host={tmp_path}", "timezone": "Europe/Paris"}
    settings = Settings(tmp_path / "data", real)
    with running_demo(settings) as (printed, users):
        operator, compliance = users["operator"], users["compliance"]
        assert set(users) >= {"feed", "operator", "cashier", "compliance", "admin"}
        assert operator.get("/" + re.search(r"(/api/v1/\S+)'", printed)[1]).json["items"]
        (alert,) = operator.all("/alerts")
        assert (alert["table"], alert["topic"]) == ("BJ-3", "K")
        assert len(operator.all("/disputes", status="open")) == 2
        latest = users["cashier"].all("/reconciliations")[0]
        assert set(latest["kinds"]) == {
            "unpaid",
            "underpaid",
            "overpaid",
            "duplicate",
            "unknown",
            "stake_differs",
        }
        online = [bet for each in operator.all("/rounds", table="LIVE-1") for bet in each["bets"]]
        assert {bet["currency"] for bet in online} == {"EUR", "USD"}
        assert {"bust_it", "royal_match"} < {
            line["kind"] for bet in online for line in bet["lines"]
        }
        counts = [count for count in operator.all("/counts") if count["closer"]]
        assert {count["variance"] for count in counts} == {"0.00", None}
        assert [flag for count in counts for flag in count["flags"]] == []
        closed, present = re.search(r"month (\S+) is closed.* of (\S+)\.", printed).groups()
        assert compliance.get(f"/periods/{closed}").json["status"] == "closed"
        (adjusted,) = compliance.get(f"/periods/{present}").json["prior_period_adjustments"]
        assert (adjusted["month"], adjusted["win"]) == (closed, "-500.00")
        days = sorted({count["day"] for count in counts if not count["day"].startswith(closed)})
        reports = [compliance.get(f"/reports/daily/{day}").json for day in days]
        assert [report["version"] for report in reports] == [1, 2, 1]
        (proposal,) = operator.all("/amendments", status="proposed")
        assert operator.post(f"/amendments/{proposal['id']}/approval").status_code == 200

    with running_demo(settings) as (printed_again, users_again):
        assert users_again["operator"].token == operator.token
        assert re.search("The book holds .*", printed)[0] in printed_again
        assert users_again["operator"].all("/amendments", status="proposed") == []
    assert [path.name for path in settings.data.iterdir()] == ["demo"]
    assert 'casino = "Sample Casino"' in (settings.data / "demo/pitbook.toml").read_text()
    assert run_command(Settings(settings.data / "demo"), "verify").returncode == 0


@pytest.mark.parametrize("wall", ["2026-03-29T06:00:00", "2026-10-25T05:59:59", "2026-07-01T20:30"])
def test_the_sample_casino_never_plays_in_the_future(wall):
    calendar = Calendar(ZoneInfo("Europe/Paris"), time(6))
    now = calendar.moment_of(datetime.fromisoformat(wall))
    assert max(datetime.fromisoformat(event["at"]) for event in casino.play(calendar, now)) <= now


def simulated(*options):
    result = CliRunner().invoke(main, ["simulate", *options])
    assert result.exit_code == 0, result.output
    return result.stdout


def audited(tmp_path, *options):
    (tmp_path / "play.jsonl").write_text(simulated(*options))
    result = run_command(Settings(tmp_path), "audit", tmp_path / "play.jsonl", "--json")
    return [json.loads(line) for line in result.stdout.splitlines()]


def test_simulate_prints_the_rounds_asked_for_and_none_is_faulty_without_errors(tmp_path):
    house = ["--currency", "JPY", "--rules", '{"preset": "vegas", "min_bet": 500, "chip": 100}']
    rounds = audited(tmp_path, "--tables", "2", "--rounds", "150", "--error-rate", "0", *house)
    assert len(rounds) == 300
    assert {(played["status"], len(played["findings"])) for played in rounds} == {("settled", 0)}


def test_simulate_deals_an_online_table_that_audits_clean(tmp_path):
    table = ["--rules", "common-hand", "--boxes", "30", "--shared", "0.2", "--online"]
    players = ["--other-currency", "USD", "--brand", "north"]
    rounds = audited(tmp_path, "--rounds", "20", "--error-rate", "0", *table, *players)
    assert {(played["status"], len(played["findings"])) for played in rounds} == {("settled", 0)}
    bets = [bet for played in rounds for bet in played["bets"]]
    assert {(bet["currency"], bet["brand"]) for bet in bets} == {("EUR", "north"), ("USD", "north")}


def test_simulate_errs_at_the_rate_asked_for(tmp_path):
    rounds = audited(tmp_path, "--rounds", "1000", "--error-rate", "0.1")
    assert 70 < sum(bool(each["findings"]) or each["status"] == "void" for each in rounds) < 130


def test_the_play_of_two_seeds_fits_in_one_book(play, caller):
    for seed in ("1", "2"):
        play(map(json.loads, simulated("--rounds", "5", "--seed", seed).splitlines()))
    assert [table["table"] for table in caller("operator").all("/tables")] == ["SIM1-1", "SIM2-1"]


@pytest.mark.parametrize("fault", FAULTS)
def test_each_fault_changes_the_play(fault):
    rules = "vegas" if fault == "stands-on-soft-17" else "classic"
    options = ["--rounds", "300", "--rules", rules]
    assert simulated(*options, "--fault", fault) != simulated(*options)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--rules", "reno"], "rules"),
        (["--rules", "{decks"], "no JSON object"),
        (["--rules", '{"decks": 9}'], "rules.decks"),
        (["--rules", '{"max_bet": "0"}'], "limits"),
        (["--currency", "XYZ"], "no currency"),
        (["--prefix", "a:b"], "table"),
        (["--error-rate", "nan"], "--error-rate"),
        (["--start", "0001-01-01"], "--start"),
        (["--start", f"{datetime.now(UTC):%Y-%m-%d}", "--rounds", "5000"], "future"),
        (["--rounds", "0"], "--rounds"),
        (["--boxes", "8"], "--common-hand"),
        (["--shared", "nan"], "--shared"),
        (["--other-currency", "XYZ"], "no currency"),
        (["--brand", ""], "brand"),
    ],
)
def test_simulate_names_what_is_wrong_with_its_options(options, cause):
    result = CliRunner().invoke(main, ["simulate", *options])
    assert (result.exit_code, result.stdout) == (2, "")
    assert cause in result.stderr
