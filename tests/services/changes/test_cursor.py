"""A reader that keeps its cursor misses nothing and sees nothing twice, or is told that it did."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import psutil
import pytest

from pitbook import wiring
from pitbook.app import make_app
from pitbook.changes.announcing import PARCEL_SIZE, announce
from pitbook.changes.placing import forget_old_changes, place
from pitbook.integrity.backup import back_up
from pitbook.integrity.restore import plan_restore, restore
from pitbook.log.book import POOL_SIZE, Book
from pitbook.log.checkpoints import catch_up
from pitbook.log.database import connect
from pitbook.log.rebuilding import rebuild
from pitbook.rounds import settling
from tests.support.service import until


def tell(connection, *rounds, kind="round.settled"):
    announce(connection, [(kind, {"round": str(round)}) for round in rounds])


def rounds(reader, **query):
    return [round for _, round in reader.told("round", **query)]


def test_an_empty_feed_gives_a_cursor_that_sees_the_first_change(reader, owner):
    assert reader.new() == []
    assert reader.cursor
    tell(owner, 1)
    assert rounds(reader) == ["1"]


@pytest.mark.parametrize("limit", [7, 1000])
def test_pages_of_any_size_give_every_change_once(reader, owner, limit):
    tell(owner, *range(PARCEL_SIZE + 20))
    for round in range(PARCEL_SIZE + 20, PARCEL_SIZE + 270):
        tell(owner, round)
    items = reader.new(limit=limit)
    assert [int(item["data"]["round"]) for item in items] == list(range(PARCEL_SIZE + 270))
    assert len({item["id"] for item in items}) == len(items)


def test_a_type_picks_its_changes_and_the_cursor_passes_the_rest(reader, owner):
    for round, kind in enumerate(("round.held", "bet.due", "payout.made", "round.held")):
        tell(owner, round, kind=kind)
    assert rounds(reader, type=["bet.due", "payout.made"]) == ["1", "2"]
    assert rounds(reader) == []


def test_latest_starts_at_the_end(reader, owner):
    tell(owner, 1)
    reader.cursor = "latest"
    assert rounds(reader) == []
    tell(owner, 2)
    assert rounds(reader) == ["2"]


@pytest.mark.parametrize(
    "query", [{"cursor": "x"}, {"type": "round"}, {"wait": 31}, {"wait": "nan"}, {"since": 1}]
)
def test_a_bad_query_is_refused_by_its_field(reader, query):
    answer = reader.ask(**query)
    assert (answer.status_code, [answer.json["errors"][0]["field"]]) == (422, list(query))


def test_a_late_commit_is_not_skipped_and_stalls_nothing_while_it_idles(book, reader, owner):
    with connect(book.settings.database_url) as slow:
        with slow.transaction():
            tell(slow, "begun first")
            tell(owner, "committed first")
            assert rounds(reader) == ["committed first"]
        assert rounds(reader) == ["begun first"]
        with slow.transaction(force_rollback=True):
            tell(slow, "never")
    assert rounds(reader) == []


def test_readers_that_place_at_once_all_see_one_order(book, reader, owner):
    def follow():
        own, seen = type(reader)(reader.caller), []
        while len(seen) < 150:
            seen += rounds(own, wait=0.05)
        return seen

    with ThreadPoolExecutor(4) as pool:
        following = [pool.submit(follow) for _ in range(4)]
        for round in range(150):
            tell(owner, round)
            place(book)
    assert [each.result() for each in following] == [list(map(str, range(150)))] * 4


def test_a_rebuild_a_check_and_an_upgrade_announce_nothing(
    book, feed, play, reader, caller, pitbook, owner, monkeypatch
):
    play(feed.round("1"))
    caller("operator").post("/disputes", {"table": "BJ-1", "round": "1", "claim": "Short."})
    assert len(reader.new()) == 3
    list(rebuild(book))
    assert pitbook("verify").returncode == 0
    owner.execute("DELETE FROM checkpoints WHERE consumer = 'changes'")
    monkeypatch.setattr(settling, "PLAY_VERSION", settling.PLAY_VERSION + 1)
    with closing(Book(book.settings, wiring.projectors)) as upgraded:
        assert catch_up(upgraded)
    assert reader.new() == []


def test_a_cursor_from_a_restores_lost_future_is_gone(book, shelf, reader, owner, tmp_path):
    tell(owner, 1)
    reader.new()
    kept = reader.cursor
    tell(owner, 2)
    back_up(book, tmp_path / "book.zip")
    tell(owner, "lost")
    reader.new()
    with shelf.book(tmp_path / "new") as restored, (tmp_path / "book.zip").open("rb") as file:
        restore(restored, "test", file, plan_restore(restored.settings, file, []))
        reader.caller._app = make_app(restored)
        # Also once the restored book has given the same numbers to other changes.
        for round in (3, 4):
            with restored.connection() as connection:
                tell(connection, round)
            assert reader.ask().status_code == 410
        reader.cursor = kept
        assert rounds(reader) == ["2", "3", "4"]


def test_a_cursor_is_gone_only_if_what_follows_it_is_forgotten(book, reader, owner):
    cursors = []
    for round in range(4):
        reader.new()
        cursors.append(reader.cursor)
        tell(owner, round)
    reader.new()
    owner.execute("UPDATE changes SET at = at - interval '31 days' WHERE number < 4")
    forget_old_changes(book)
    assert [reader.ask(cursor=cursor).status_code for cursor in cursors] == [410, 410, 410, 200]
    owner.execute("UPDATE changes SET at = at - interval '31 days'")
    forget_old_changes(book)
    assert reader.new() == []
    reader.cursor = ""
    assert rounds(reader) == ["3"]


@pytest.mark.parametrize("book_settings", [{"api_processes": "1"}])
def test_many_waiting_readers_leave_the_api_free_and_all_wake(service, owner):
    cashier, count = service.start("api").caller("cashier"), 4 * POOL_SIZE
    cursor = cashier.get("/changes").json["next"]
    with ThreadPoolExecutor(count) as pool:
        asked = {"cursor": cursor, "wait": 30, "type": "bet.due"}
        waiting = [pool.submit(cashier.get, "/changes", **asked) for _ in range(count)]
        (process,) = psutil.Process(service.pid("api")).children()
        until(lambda: process.num_threads() > count + POOL_SIZE - 2, 20)
        tell(owner, "not asked for")
        assert cashier.get("/rounds").status_code == 200
        assert not any(each.done() for each in waiting)
        tell(owner, 1, kind="bet.due")
    assert [len(each.result().json["items"]) for each in waiting] == [1] * count
    until(lambda: process.num_threads() < 2 * POOL_SIZE, 20)
