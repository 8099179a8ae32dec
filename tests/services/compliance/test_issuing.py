import json
import threading
from datetime import UTC, date, datetime, timedelta
from decimal import Decimal
from itertools import count

import pytest

from pitbook.compliance.issuing import issue_now, issue_requested
from pitbook.compliance.schedule import GRACE, request_due
from pitbook.log.database import connect
from tests.support.feed import Feed
from tests.support.service import until

PATH = "/reports/daily/2026-03-14"
DAY = date(2026, 3, 14)


@pytest.mark.parametrize("book_settings", [{"reports_from": "2026-03-14"}])
def test_the_schedule_waits_a_while_for_a_round_in_play_and_restates_what_is_stale(book, play):
    feed, end = Feed(), book.calendar.end_of(DAY)
    play(feed.open() + feed.deal("1"))
    assert request_due(book, end - timedelta(seconds=1)) == []
    assert request_due(book, end) == []
    assert request_due(book, end + GRACE) == [DAY]
    assert request_due(book, end + GRACE) == []
    issue_requested(book)
    play(feed.finish("1"))
    assert request_due(book, end + timedelta(hours=23)) == []
    assert request_due(book, end + timedelta(days=1)) == [DAY, DAY + timedelta(days=1)]


def test_play_older_than_the_book_is_not_issued_unasked(book, play):
    feed, now = Feed(), datetime.now(UTC)
    play(feed.open() + feed.round("1"))
    assert request_due(book, now) == []
    assert request_due(book, now + timedelta(days=1)) == [book.calendar.day_of(now)]


def test_days_missed_while_the_service_was_down_are_issued(book, service, officer):
    today = book.calendar.day_of(datetime.now(UTC))
    span = {"from": str(today - timedelta(days=3)), "to": str(today - timedelta(days=1))}
    book.settings = book.settings.but(reports_from=span["from"])
    service.start("jobs", "scheduler")
    until(
        lambda: (
            {day["state"] for day in officer.get("/reports/days", **span).json["items"]}
            == {"issued"}
        )
    )
    entries = officer.all("/audit-log", action="report_issued")
    assert [(entry["user"], entry["details"]["version"]) for entry in entries] == [
        ("(pitbook)", 1)
    ] * 3


def test_a_worker_killed_halfway_leaves_nothing_and_the_report_appears_once(
    book, owner, service, play, officer
):
    feed = Feed()
    play(feed.open() + feed.round("1"))
    officer.post(PATH)
    blocked = "SELECT FROM pg_locks WHERE NOT granted AND relation = 'report_versions'::regclass"
    with connect(book.settings.database_url) as holder, holder.transaction():
        # The worker gets as far as its last transaction, with the files already stored in it.
        holder.execute("LOCK report_versions IN SHARE MODE")
        service.start("jobs", "scheduler")
        until(lambda: owner.execute(blocked).rowcount)
        service.kill("jobs")
    assert officer.get(PATH).status_code == 404
    assert owner.execute("SELECT FROM blobs WHERE kind = 'report'").rowcount == 0
    service.start("jobs")
    until(lambda: officer.get(PATH).status_code == 200)
    assert [version["win"] for version in officer.all(f"{PATH}/versions")] == [{"EUR": "-15.00"}]


def test_reports_issued_under_load_are_each_of_one_moment(book, service, caller, officer):
    service.start("settle")
    sender, stop, feeds = caller("feed"), threading.Event(), [Feed(f"T{n}") for n in range(4)]
    sender.send(event for feed in feeds for event in feed.open(dealer="d-1"))

    def keep_playing():
        for number in count():
            if stop.wait(0.01) or number == 3000:
                return
            sender.send(event for feed in feeds for event in feed.round(str(number), paid="24.00"))

    player = threading.Thread(target=keep_playing)
    player.start()
    try:
        until(lambda: issue_now(book, DAY, "test").number == 4)
    finally:
        stop.set()
        player.join()
    for number in range(2, 5):
        report = officer.get(PATH, version=number).json
        (total,), (dealer,) = report["totals"], report["dealers"]
        assert total["rounds"] == dealer["errors"] == len(report["exceptions"]) > 0
        wins = [row["balance"] for row in report["trial_balance"] if row["account"].endswith("win")]
        assert -Decimal(total["win"]) == sum(map(Decimal, wins)) == 15 * total["rounds"]


def test_racing_issuers_make_one_version(book, play, officer):
    feed = Feed()
    play(feed.open() + feed.round("1"))
    racers = [threading.Thread(target=issue_now, args=(book, DAY, "test")) for _ in range(3)]
    for racer in racers:
        racer.start()
    for racer in racers:
        racer.join()
    assert len(officer.all(f"{PATH}/versions")) == 1


def test_a_stuck_stream_fails_the_report_by_name_until_it_is_mended(book, owner, caller, officer):
    good, bad = Feed("BJ-1"), Feed("BJ-7")
    owner.execute("ALTER TABLE rounds ADD CONSTRAINT jam CHECK (stream <> 'table:BJ-7')")
    caller("feed").send(good.open() + good.round("1") + bad.open() + bad.round("1"))
    officer.post(PATH)
    for _ in range(2):
        issue_requested(book, retry_failed=True)
    answer = officer.get(PATH)
    assert (answer.status_code, "stuck on table:BJ-7" in answer.json["detail"]) == (404, True)
    assert len(officer.all("/audit-log", action="report_failed")) == 1
    owner.execute("ALTER TABLE rounds DROP CONSTRAINT jam")
    owner.execute("UPDATE checkpoints SET moved_at = moved_at - interval '1 minute'")
    issue_requested(book, retry_failed=True)
    assert officer.get(PATH).json["totals"][0]["rounds"] == 2


def test_the_command_needs_no_worker_and_verify_checks_its_zip(caller, pitbook, tmp_path):
    feed, bundle, key = Feed(), tmp_path / "day.zip", tmp_path / "key.pem"
    caller("feed").send(feed.open() + feed.round("1"))
    assert json.loads(pitbook("report", DAY).stdout)["totals"][0]["win"] == "-15.00"
    assert "version 1" in pitbook("report", DAY, "-o", bundle).stderr
    key.write_text(pitbook("key").stdout)
    assert pitbook("verify", bundle, "--key", key).returncode == 0
    content = bytearray(bundle.read_bytes())
    content[len(content) // 2] ^= 1
    bundle.write_bytes(content)
    assert pitbook("verify", bundle, "--key", key).returncode == 1
    refused = pitbook("report", "14/03/2026")
    assert (refused.returncode, refused.stderr) == (2, "day: Give a date, as in 2026-03-14.\n")
