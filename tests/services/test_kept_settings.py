"""The calendar and the thresholds are the book's, whatever a process was started with."""

import json
from contextlib import closing
from datetime import UTC, date, datetime, time, timedelta
from pathlib import Path
from zoneinfo import ZoneInfo

import pytest
from hypothesis import given
from hypothesis import strategies as st

from pitbook.compliance.issuing import issue_now, issue_requested
from pitbook.compliance.queries import standing_of, standings
from pitbook.compliance.sections.source import Source
from pitbook.compliance.versions import all_versions
from pitbook.errors import ConflictError
from pitbook.log.book import Book
from pitbook.log.checkpoints import wait_for
from pitbook.log.inspecting import is_empty
from pitbook.log.publishing import SYSTEM, fields_of
from pitbook.log.reading import read_ids
from pitbook.running.upgrading import prepare_to_run
from pitbook.settings import Settings
from pitbook_domain.gaming_day import Calendar, Clock
from tests.support.service import run_command

DAY, ONE_DAY = date(2026, 3, 14), timedelta(days=1)
RELEASED = Path(__file__).parents[1] / "stored_books" / "420ac18-babel-2.19"
ZONES = ["UTC", "Europe/Paris", "America/Los_Angeles", "Asia/Kolkata", "Australia/Lord_Howe"]


@pytest.fixture(autouse=True)
def _quick_notice(monkeypatch):
    for module in ("log.book", "compliance.changing_settings"):
        monkeypatch.setattr(f"pitbook.{module}.CALENDAR_SECONDS", 0.05)


@pytest.fixture
def book_settings():
    return {"timezone": "Europe/Paris", "large_cash": "2000"}


@pytest.fixture
def bare(book):
    """The settings of a shell that knows only where the book and its key are."""
    return Settings(book.settings.data, {"database_url": book.settings.database_url})


@pytest.fixture
def started(book, play):
    prepare_to_run(book.settings)
    book.forget_calendar()
    play([bought("1", "2026-03-14T20:00:00Z"), bought("2", "2026-03-15T20:00:00Z")])


def bought(name, at):
    cage = {"type": "chips_bought", "cage": "main", "currency": "EUR", "player": "ann"}
    return cage | {"id": name, "at": at, "amount": "3000.00"}


def report(settings, day=DAY):
    ran = run_command(settings, "report", day)
    assert ran.returncode == 0, ran.stderr
    return json.loads(ran.stdout)


def kept(settings, subject):
    return json.loads(run_command(settings, subject, "--json").stdout)


@given(st.lists(st.tuples(st.sampled_from(ZONES), st.times()), min_size=2, max_size=2), st.data())
def test_every_moment_is_in_one_day_across_a_change(choices, data):
    old, new = ((ZoneInfo(zone), time(at.hour, at.minute)) for zone, at in choices)
    day = data.draw(st.sampled_from([date(2026, 3, 29), date(2026, 7, 1), date(2026, 10, 25)]))
    moment = datetime.combine(day, time(), UTC) + timedelta(
        minutes=data.draw(st.integers(-5000, 5000))
    )
    calendar = Calendar.changing([Clock(date.min, *old), Clock(day, *new)], moment)
    found = calendar.day_of(moment)
    assert calendar.start_of(found) <= moment < calendar.end_of(found)
    assert calendar.end_of(day - ONE_DAY) == Calendar(*new).start_of(day)
    assert calendar.start_of(day - ONE_DAY) == Calendar(*old).start_of(day - ONE_DAY)
    assert (calendar.zone, calendar.day_starts) == (new if found >= day else old)


def test_until_there_is_play_a_start_sets_the_calendar_and_leaves_the_book_empty(book, bare, owner):
    prepare_to_run(book.settings)
    prepare_to_run(bare.but(day_starts="08:00", large_cash="500"))
    assert kept(bare, "calendar") == [
        {"from": None, "timezone": "Europe/Paris", "day_starts": "08:00"}
    ]
    assert [each["large_cash"] for each in kept(bare, "thresholds")] == ["500"]
    assert is_empty(owner)


@pytest.mark.parametrize("other", [{"day_starts": "08:00"}, {"timezone": "UTC"}])
def test_with_play_another_calendar_is_refused(started, bare, other, tmp_path, monkeypatch):
    for module in ("commands", "running.service"):
        monkeypatch.setattr(f"pitbook.{module}.log_as_json", lambda part: None)
    monkeypatch.setattr("pitbook.running.service._check_redis", lambda url: None)
    (tmp_path / "e.json").write_text(json.dumps(bought("3", "2026-03-14T21:00:00Z")))
    settings = bare.but(redis_url=f"unix://{tmp_path}/none", **other)
    for command in ("up --port 0", "api", "worker", f"report {DAY}", f"import {tmp_path}/e.json"):
        refused = run_command(settings, *command.split())
        assert (refused.returncode, "pitbook calendar --from DAY" in refused.stderr) == (2, True)
    assert prepare_to_run(bare).zone.key == "Europe/Paris"


def test_a_shell_without_the_servers_settings_issues_nothing_new(book, started, bare):
    issue_now(book, DAY, SYSTEM)
    (bare.data / "pitbook.toml").write_text('timezone = "UTC"\n')
    for settings in (bare, bare.but(large_cash="9000")):
        found = report(settings)
        assert (found["version"], found["from"]) == (1, "2026-03-14T05:00:00Z")
        assert [row["player"] for row in found["large_cash"]] == ["ann"]
    assert "thresholds were used" in run_command(settings, "report", DAY).stderr


def test_a_change_reaches_a_running_process_and_no_earlier_day(
    book, started, bare, caller, owner, shelf, tmp_path
):
    # So that today has 12 hours to run, at whatever time the test does.
    now = datetime.now(UTC).replace(second=0, microsecond=0)
    turn, later = now + timedelta(hours=12), now + timedelta(hours=14)
    values = {"timezone": "UTC", "day_starts": f"{turn:%H:%M}"}
    owner.execute(
        "UPDATE book_settings SET periods = %s WHERE subject = 'calendar'",
        (json.dumps([["0001-01-01", values]]),),
    )
    book.forget_calendar()
    zone, day = "Etc/GMT+2", turn.date()
    change = ("calendar", "--timezone", zone, "--from")
    assert book.calendar.day_of(turn) == day
    assert run_command(bare, *change, day - ONE_DAY).returncode == 2
    changed = run_command(bare, *change, day)
    assert f"The gaming day {day - ONE_DAY} lasts 26 hours." in changed.stderr

    second = timedelta(seconds=1)
    moments = {"a": turn - second, "b": turn, "c": later - second, "d": later}
    caller("feed").send(bought(name, at.isoformat()) for name, at in moments.items())
    filed = [fields_of(each)["gaming_day"] for each in read_ids(owner, "cage:main", moments)]
    assert filed == [str(day - ONE_DAY)] * 3 + [str(day)]
    today = report(bare, day - ONE_DAY)
    assert (today["to"], today["timezone"]) == (f"{later:%Y-%m-%dT%H:%M:%SZ}", "UTC")
    assert Source(book, owner, day).start == later
    for timezone in ("UTC", zone):
        prepare_to_run(bare.but(timezone=timezone))
    assert len(caller("compliance").all("/audit-log", action="calendar_changed")) == 1

    undone = run_command(bare, "calendar", "--timezone", "UTC", "--from", day)
    assert (undone.returncode, "would fall on another day" in undone.stderr) == (2, True)
    assert run_command(bare, "backup", tmp_path / "b.zip").returncode == 0
    with shelf.book(tmp_path / "elsewhere") as restored:
        prepare_to_run(restored.settings)
        assert run_command(restored.settings, "restore", tmp_path / "b.zip").returncode == 0
        for subject in ("calendar", "thresholds"):
            assert kept(restored.settings, subject) == kept(bare, subject)


def test_a_change_that_is_to_come_can_be_called_off(book, started, bare):
    before, day = kept(bare, "calendar"), datetime.now(UTC).date() + timedelta(days=5)
    assert run_command(bare.but(day_starts="08:00"), "calendar", "--from", day).returncode == 0
    assert kept(bare, "calendar")[1] == before[0] | {"from": str(day), "day_starts": "08:00"}
    assert run_command(bare, "calendar", "--from", day, "--day-starts", "06:00").returncode == 0
    assert kept(bare, "calendar") == before
    misspelt = run_command(bare, "calendar", "--from", day, "--day-starts", "noon")
    assert misspelt.stderr == '--day-starts is "noon". Give a time such as 06:00.\n'
    over_the_date_line = ("--timezone", "Pacific/Kiritimati", "--day-starts", "00:00")
    run_command(bare, "calendar", "--from", day, "--timezone", "Pacific/Honolulu")
    refused = run_command(bare, "calendar", "--from", day + ONE_DAY, *over_the_date_line)
    assert f"no time for {day}" in refused.stderr


def test_new_thresholds_reach_a_final_report_only_when_asked(book, started, bare, caller):
    issue_now(book, DAY, SYSTEM)
    prepare_to_run(bare.but(large_cash="5000"))
    prepare_to_run(book.settings)  # A machine that still has the old ones.
    first, second = report(bare), report(bare, DAY + ONE_DAY)
    assert (first["version"], len(first["large_cash"])) == (1, 1)
    assert (second["large_cash_above"], second["large_cash"]) == ("5000", [])
    assert standing_of(book, DAY).state == "issued"

    change = ("thresholds", "--from", DAY, "--large-cash", "5000")
    refused = run_command(bare, *change)
    assert (refused.returncode, "--restate" in refused.stderr) == (2, True)
    assert run_command(bare, *change, "--restate").returncode == 0
    issue_requested(book)
    assert [each.state for each in standings(book, DAY, DAY + ONE_DAY)] == ["restated", "issued"]
    assert len(caller("compliance").all("/audit-log", action="thresholds_changed")) == 2


def test_a_book_that_kept_none_takes_each_days_from_its_servers_reports(book, started, bare, owner):
    issue_now(book, DAY, SYSTEM)
    prepare_to_run(bare.but(large_cash="5000"))
    issue_now(book, DAY + ONE_DAY, SYSTEM)
    before = [kept(bare, subject) for subject in ("calendar", "thresholds")]
    owner.execute("DELETE FROM book_settings")
    assert run_command(bare, "migrate").returncode == 0
    assert [kept(bare, subject) for subject in ("calendar", "thresholds")] == before
    assert [report(bare, day)["version"] for day in (DAY, DAY + ONE_DAY)] == [1, 1]


def test_a_book_that_kept_none_takes_no_calendar_that_its_play_belies(book, started, bare, owner):
    owner.execute("DELETE FROM book_settings")
    with pytest.raises(ConflictError, match="latest play was not filed by a day that starts at 23"):
        prepare_to_run(book.settings.but(day_starts="23:00"))
    assert prepare_to_run(book.settings).zone.key == "Europe/Paris"


def test_a_released_backup_keeps_its_calendar_and_its_reports_stand(book, bare, owner):
    assert run_command(bare.but(timezone="UTC"), "restore", RELEASED / "book.zip").returncode == 0
    (bare.data / "pitbook.toml").unlink()
    assert prepare_to_run(bare).zone.key == "Europe/Paris"
    with closing(Book(bare, book.wire)) as restored:
        wait_for(restored)
        days = {version.day for version in all_versions(owner)}
        assert days
        assert [day for day in days if standing_of(restored, day).is_stale] == []
