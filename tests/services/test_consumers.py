"""Projectors that are new, or whose version has changed, fill themselves."""

import os
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from dataclasses import replace
from types import SimpleNamespace

import psycopg
import pytest

from pitbook import wiring
from pitbook.access.service import add_user
from pitbook.errors import UnavailableError
from pitbook.integrity.verifying import verify
from pitbook.log.book import Book
from pitbook.log.checkpoints import advance, backlog, catch_up, upgrade, wait_for, work_a_shift
from pitbook.log.opening import open_book
from pitbook.log.projector import Projector
from pitbook.log.reading import heads
from pitbook.log.rebuilding import rebuild
from pitbook.rounds.progress import Follower
from pitbook.rounds.settling import followed_by
from tests.support import next_release
from tests.support.books import projections
from tests.support.feed import Feed
from tests.support.service import ROOT, environment, until

STATUSES = "SELECT stream, round, status FROM statuses ORDER BY 1, 2"
SETTLED = [("table:BJ-1", "1", "settled"), ("table:BJ-2", "1", "settled")]


@pytest.fixture
def feeds(play):
    """Two tables of eight events each, sent by the book's one user."""
    feeds = [Feed("BJ-1"), Feed("BJ-2")]
    play([event for feed in feeds for event in feed.open() + feed.round("1")])
    return feeds


@pytest.fixture
def upgraded(book, owner, feeds):
    owner.execute(next_release.MIGRATION)
    with closing(Book(book.settings, next_release.projectors)) as upgraded:
        yield upgraded


def rows(owner, table):
    return owner.execute(f"SELECT count(*) FROM {table}").fetchone()[0]


def test_what_is_new_or_changed_is_backlog_until_it_has_filled_itself(book, upgraded, owner):
    before, recorded = projections(book, ["initial"]), heads(owner)
    assert (backlog(book), backlog(upgraded)) == ((0, {}), (8 + 8 + 1, {}))
    catch_up(upgraded)
    assert backlog(upgraded) == (0, {})
    assert owner.execute(STATUSES).fetchall() == SETTLED
    assert (rows(owner, "table_events"), rows(owner, "user_events")) == (16, 1)
    assert owner.execute("SELECT initial FROM users").fetchall() == [("f",)]
    assert (projections(book, ["initial"]), heads(owner)) == (before, recorded)
    filled = projections(upgraded)
    list(rebuild(upgraded))
    assert projections(upgraded) == filled


def test_real_workers_fill_it_while_play_goes_on(service, upgraded, owner, feeds):
    sender = service.start("api", "scheduler").caller("feed", name="second")
    command = [sys.executable, "-m", next_release.__name__]
    options = {"cwd": ROOT, "env": environment(upgraded.settings), "start_new_session": True}
    with subprocess.Popen(command, **options) as worker:
        try:
            sender.send(feeds[0].round("2"))
            until(lambda: backlog(upgraded).events == 0)
            sender.send(feeds[1].deal("2"))
            until(lambda: backlog(upgraded).events == 0)
        finally:
            os.killpg(worker.pid, signal.SIGKILL)
    later = [("table:BJ-1", "2", "settled"), ("table:BJ-2", "2", "open")]
    assert owner.execute(STATUSES).fetchall() == sorted(SETTLED + later)
    assert rows(owner, "table_events") == sum(feed.count for feed in feeds)
    assert rows(owner, "user_events") == 2
    assert verify(upgraded).problems == []


def test_no_event_is_projected_on_top_of_outdated_rows(upgraded, owner, caller, feeds):
    add_user(upgraded, "test", "ann", ["operator"])
    assert owner.execute("SELECT seq FROM user_events ORDER BY 1").fetchall() == [(1,), (2,)]
    owner.execute("UPDATE tables SET state = 'of another shape'")
    caller("feed").send(feeds[0].round("2"))
    catch_up(upgraded)
    assert backlog(upgraded) == (0, {})
    assert ("table:BJ-1", "2", "settled") in owner.execute(STATUSES).fetchall()


@pytest.mark.parametrize("table", ["rounds", "users"])
def test_readers_see_the_old_rows_and_a_backlog_until_the_new_are_all_there(
    book, feeds, owner, monkeypatch, table
):
    monkeypatch.setattr("pitbook.log.filling.PAGE_EVENTS", 3)
    (old,) = [projector for projector in book.projectors if table in projector.tables]
    held, seen = rows(owner, table), []

    def project(connection, batches):
        with ThreadPoolExecutor(1) as reader:
            seen.append((rows(owner, table), reader.submit(backlog, book).result().events > 0))
        old.project(connection, batches)

    book.projectors = [replace(old, project=project, version=old.version + 1)]
    catch_up(book)
    assert set(seen) == {(held, True)}
    assert backlog(book) == (0, {})


def test_a_stream_that_is_done_goes_on_settling_while_others_wait(
    upgraded, owner, caller, feeds, monkeypatch
):
    monkeypatch.setattr("pitbook.log.checkpoints.BATCH_EVENTS", 8)
    third = Feed("BJ-3")
    caller("feed").send(third.open() + third.round("1"))
    caller("feed").settle()
    caller("feed").send(third.round("2"))
    advance(upgraded)
    assert owner.execute(STATUSES).fetchall() == [("table:BJ-3", "1", "settled")]
    advance(upgraded)
    assert [row[:2] for row in owner.execute(STATUSES)] == [
        ("table:BJ-1", "1"),
        ("table:BJ-3", "1"),
        ("table:BJ-3", "2"),
    ]
    assert work_a_shift(upgraded, seconds=3600)
    assert backlog(upgraded) == (0, {})


def test_waiting_for_a_table_fills_it_and_what_staff_did_but_no_other_table(upgraded, owner):
    wait_for(upgraded, {"table:BJ-2": 8})
    assert owner.execute(STATUSES).fetchall() == SETTLED[1:]
    assert (rows(owner, "table_events"), rows(owner, "user_events")) == (8, 1)


def test_a_long_replay_by_another_worker_is_waited_out_but_not_in_a_request(
    upgraded, owner, monkeypatch
):
    monkeypatch.setattr("pitbook.log.checkpoints.BATCH_EVENTS", 2)
    clock = SimpleNamespace(seconds=0)

    def sleep(_):
        clock.seconds += 50
        if clock.seconds > 200:
            owner.execute("ROLLBACK")

    time = SimpleNamespace(monotonic=lambda: clock.seconds, sleep=sleep)
    monkeypatch.setattr("pitbook.log.checkpoints.time", time)
    owner.execute("BEGIN; SELECT FROM checkpoints WHERE stream = 'table:BJ-1' FOR UPDATE")
    with pytest.raises(UnavailableError, match="stuck on table:BJ-1"):
        wait_for(upgraded, {"table:BJ-1": 8}, in_a_request=True)
    assert clock.seconds == 0
    with pytest.raises(UnavailableError, match="stuck on table:BJ-1"):
        wait_for(upgraded, {"table:BJ-1": 8}, timeout_seconds=10)
    wait_for(upgraded, {"table:BJ-1": 8}, timeout_seconds=60)
    assert owner.execute(STATUSES).fetchall() == SETTLED[:1]


def test_a_command_finds_what_staff_did_filled_with_no_worker_running(upgraded, owner):
    with open_book(upgraded.settings, next_release.projectors):
        assert (rows(owner, "user_events"), rows(owner, "statuses")) == (1, 0)


def test_verify_needs_no_worker_after_an_upgrade(upgraded, owner):
    found = verify(upgraded)
    assert (found.problems, found.divergences) == ([], [])
    assert owner.execute(STATUSES).fetchall() == SETTLED


@pytest.mark.parametrize(
    ("table", "stream"),
    [("statuses", "table:BJ-1"), ("table_events", "table:BJ-1"), ("user_events", "users")],
)
def test_a_stream_that_cannot_be_filled_is_named_and_never_taken_for_whole(
    upgraded, owner, table, stream
):
    owner.execute(f"ALTER TABLE {table} ADD CONSTRAINT broken CHECK (stream <> '{stream}')")
    catch_up(upgraded)
    assert backlog(upgraded) == (heads(owner)[stream], {stream: "CheckViolation"})
    assert rows(owner, "rounds") == 2
    assert SETTLED[1] in owner.execute(STATUSES).fetchall()
    with pytest.raises(UnavailableError, match=stream):
        wait_for(upgraded)
    owner.execute(f"ALTER TABLE {table} DROP CONSTRAINT broken")
    owner.execute("UPDATE checkpoints SET moved_at = moved_at - interval '1 minute'")
    catch_up(upgraded)
    assert backlog(upgraded) == (0, {})


def test_an_upgrade_says_what_it_could_not_replay(upgraded, owner):
    owner.execute("ALTER TABLE statuses ADD CHECK (stream <> 'table:BJ-1')")
    assert upgrade(upgraded) == {"table:BJ-1": "CheckViolation"}
    assert any(problem.startswith("table:BJ-1") for problem in verify(upgraded).problems)


def test_workers_that_fill_at_once_count_nothing_twice(upgraded, owner):
    with ThreadPoolExecutor(4) as workers:
        list(workers.map(lambda work: work(upgraded), [catch_up, upgrade, wait_for, catch_up]))
    assert backlog(upgraded) == (0, {})
    assert (rows(owner, "table_events"), rows(owner, "bets")) == (16, 2)


def test_a_projector_never_passes_one_that_is_listed_before_it(upgraded, owner):
    owner.execute("ALTER TABLE statuses ADD CHECK (stream <> 'table:BJ-1')")
    catch_up(upgraded)
    assert owner.execute("SELECT DISTINCT stream FROM table_events").fetchall() == [("table:BJ-2",)]


def test_rows_that_a_program_projected_before_it_had_checkpoints_are_not_doubled(upgraded, owner):
    owner.execute("INSERT INTO table_events SELECT 'table:BJ-1', generate_series(1, 8)")
    catch_up(upgraded)
    assert (backlog(upgraded), rows(owner, "table_events")) == ((0, {}), 16)


def test_a_batch_is_folded_once_for_all_followers_and_costs_the_log_four_statements(
    book, feeds, caller, monkeypatch
):
    handed, statements, execute = [], [], psycopg.Cursor.execute
    play, *others = book.projectors
    for _ in range(2):
        play = followed_by(play, Follower((), lambda _, progress: handed.append(progress[0])))
    book.projectors = [play, *others]
    caller("feed").send([event for feed in feeds for event in feed.round("2")])

    def counted(cursor, query, *values, **options):
        statements.append(str(query))
        return execute(cursor, query, *values, **options)

    monkeypatch.setattr(psycopg.Cursor, "execute", counted)
    assert advance(book) == 14
    assert len(handed) == 2
    assert handed[0] is handed[1]
    # Find, take, read, move.
    assert sum("checkpoints" in query or "seq > after" in query for query in statements) == 4


def test_two_projectors_cannot_have_one_name_and_two_without_are_told_apart(book, feeds):
    seen = []
    nameless = Projector(("table:BJ-1",), (), lambda _, some: seen.extend(some), is_deferred=True)
    with closing(Book(book.settings, lambda: [nameless, nameless])) as program:
        catch_up(program)
    assert [len(batch.records) for batch in seen] == [8, 8]
    with pytest.raises(ValueError, match="Two projectors are named play"):
        backlog(Book(book.settings, lambda: [*wiring.projectors(), replace(nameless, name="play")]))
