"""What the database's owner can do to a book, and what `verify` and the sealer say of it."""

import json
import threading
from hashlib import sha256

import psycopg
import pytest

from pitbook.integrity import verifying
from pitbook.integrity.events import Redacted
from pitbook.integrity.keyring import Keyring, read_public_keys
from pitbook.integrity.queries import last_seal
from pitbook.integrity.sealing import seal
from pitbook.integrity.signing import ProofError
from pitbook.integrity.verifying import verify
from pitbook.log import blobs
from pitbook.log.appending import append
from pitbook.log.checkpoints import catch_up
from pitbook.log.publishing import publish_event
from pitbook.log.reading import read_topics
from pitbook.rounds import settlements
from tests.support.feed import Feed
from tests.support.judges import even_money_for_blackjack
from tests.support.service import until
from tests.support.tampering import chain_afresh, edit_card, unguarded

BJ_1 = "stream = 'table:BJ-1'"


@pytest.fixture
def feed(book, play):
    """Two sealed tables. At BJ-1, round 1 is events 2 to 9 and round 2 is events 10 to 17."""
    feed, other = Feed(), Feed("BJ-2")
    play(feed.open() + feed.round("1", paid="25.00") + other.open() + other.round("1"))
    seal(book)
    play(feed.round("2", paid="25.00"))
    seal(book)
    return feed


@pytest.fixture
def intruder(feed, owner):
    return unguarded(owner)


def cut_the_tail(intruder):
    intruder.execute(f"DELETE FROM events WHERE {BJ_1} AND seq > 9")
    intruder.execute(f"UPDATE checkpoints SET seq = 9 WHERE {BJ_1}")
    chain_afresh(intruder, "table:BJ-1")


def rewrite(intruder):
    edit_card(intruder, "table:BJ-1", 11)
    chain_afresh(intruder, "table:BJ-1")


def reorder(intruder):
    for old, new in ((4, 99), (5, 4), (99, 5)):
        intruder.execute(f"UPDATE events SET seq = {new} WHERE {BJ_1} AND seq = {old}")


def running(statement):
    return lambda intruder: intruder.execute(statement)


@pytest.mark.parametrize(
    ("tamper", "place"),
    [
        (lambda db: edit_card(db, "table:BJ-1", 3), 'table:BJ-1: event 3 (id "e-3", card_dealt'),
        (running(f"DELETE FROM events WHERE {BJ_1} AND seq = 5"), "BJ-1: event 5 is missing"),
        (reorder, 'table:BJ-1: event 4 (id "e-5"'),
        (cut_the_tail, "table:BJ-1: events 10 to 17 are missing"),
        (rewrite, "table:BJ-1: the chain was rewritten at events 10 to 17, against seal 2"),
        (
            running(f"UPDATE bets SET owed = 9900 WHERE {BJ_1} AND round = '2'"),
            "table:BJ-1: the projection `bets` has owed 9900 where the log gives owed 2500, in the "
            'row (round "2"',
        ),
    ],
    ids=["edit", "delete", "reorder", "cut the tail", "rewrite", "projection"],
)
def test_verify_exits_1_and_names_the_place(intruder, pitbook, tamper, place):
    tamper(intruder)
    result = pitbook("verify")
    assert result.returncode == 1, result.stderr
    assert place in result.stdout.splitlines()[0]
    assert "BJ-2" not in result.stdout


@pytest.mark.parametrize(
    ("statement", "said"),
    [
        (f"UPDATE events SET sender = 'x' WHERE {BJ_1} AND seq = 2", "BJ-1: event 2 "),
        (f"UPDATE events SET topic = '7' WHERE {BJ_1} AND seq = 2", "BJ-1: event 2 "),
        (f"UPDATE events SET recorded_at = 'infinity' WHERE {BJ_1}", "BJ-1: an event cannot"),
        ("UPDATE events SET recorded_at = 'infinity' WHERE stream = 'staff'", "staff: an event"),
        ("UPDATE events SET body = 'x' WHERE stream = 'staff'", "staff: event 1 "),
        ("UPDATE events SET body = 'x' WHERE stream = 'settled:BJ-1'", "settled:BJ-1: event 1 "),
        (f"UPDATE events SET seq = 0 WHERE {BJ_1} AND seq = 17", "event 0 stands before"),
        (f"UPDATE streams SET seq = 3 WHERE {BJ_1}", "its head in `streams` is not"),
        (f"DELETE FROM events WHERE {BJ_1}; DELETE FROM streams WHERE {BJ_1}", "1 to 17 are miss"),
        ("DELETE FROM seals WHERE number = 2", "Seal 2 was changed in the database, or removed"),
        ("UPDATE seals SET body = body || ' ' WHERE number = 1", "Seal 1 was changed"),
        ("INSERT INTO seals SELECT 3, now(), body FROM seals LIMIT 1", "Seal 3 is missing"),
        (f"UPDATE ledger_days SET debits = -debits WHERE {BJ_1}", "`ledger_days` has debits -"),
        (f"DELETE FROM transfers WHERE {BJ_1} AND round = '2'", "`transfers` lacks the row"),
        (f"INSERT INTO bets SELECT * FROM bets WHERE {BJ_1}", "a row that the log does not give"),
        ("UPDATE users SET roles = '{admin}'", 'has roles ["admin"] where the log gives'),
        ("UPDATE users SET stream = 'table:BJ-1'", "the projection `users` has a row that"),
        (f"UPDATE transfers SET stream = 'table:X' WHERE {BJ_1}", "and the log has no events"),
    ],
)
def test_no_column_is_beyond_verify(book, intruder, statement, said):
    intruder.execute(statement)
    assert said in "\n".join(verify(book).problems)


def test_removing_the_seals_from_the_database_hides_no_rewrite(book, intruder):
    rewrite(intruder)
    intruder.execute("DELETE FROM seals")
    assert "table:BJ-1: the chain was rewritten" in verify(book).problems[1]
    with pytest.raises(ProofError, match="has lost or changed seal 2"):
        seal(book)


@pytest.mark.parametrize("tamper", [rewrite, cut_the_tail])
def test_the_sealer_leaves_a_broken_stream_as_it_was_and_seals_the_others(
    book, intruder, play, tamper
):
    tamper(intruder)
    play(Feed("BJ-3").open())
    sealed, moved, refused = seal(book)
    assert (list(moved), list(refused)) == (["table:BJ-3"], ["table:BJ-1"])
    assert sealed.heads["table:BJ-1"].seq == 17
    seal(book, only=["table:BJ-3"])
    assert last_seal(intruder).refused == 1
    assert not verify(book).is_sound


def test_the_sealer_refuses_an_event_that_was_edited_before_its_first_seal(book, feed, play, owner):
    play(feed.round("3"))
    edit_card(unguarded(owner), "table:BJ-1", 19)
    assert "event 19 " in seal(book).refused["table:BJ-1"]


def test_the_service_cannot_remove_a_seal(book, feed):
    with book.connection() as connection, pytest.raises(psycopg.errors.InsufficientPrivilege):
        connection.execute("DELETE FROM seals")


def test_a_blob_may_go_only_by_redaction(book, owner):
    with book.transaction() as connection:
        names = [blobs.put_text(connection, "note", f"Note {n}") for n in range(4)]
        for name in names:
            publish_event(book, "ann", Redacted([], [], reason_digest=name))
        blobs.blank(connection, names[0])
        publish_event(book, "ann", Redacted(names[:1], ["note"], None))
    assert verify(book).is_sound
    blobs.blank(owner, names[1])
    owner.execute("UPDATE blob_parts SET content = 'x' WHERE digest = %s", names[2:3])
    for table in ("blob_parts", "blobs"):
        owner.execute(f"DELETE FROM {table} WHERE digest = %s", names[3:])
    said = "\n".join(verify(book).problems)
    assert names[0] not in said
    assert f"{names[1]} was blanked" in said
    assert f"{names[2]} was changed" in said
    assert f"{names[3]}, which is missing" in said


def test_an_untouched_book_verifies_while_it_records_settles_and_seals(book, feed, caller, pitbook):
    sender, stop, done = caller("feed"), threading.Event(), []

    def keep_playing():
        while not stop.is_set() and len(done) < 2000:
            round = f"load-{len(done)}"
            sender.send(feed.deal(round))
            catch_up(book)
            sender.send(feed.finish(round))
            done.append(seal(book).refused)

    load = threading.Thread(target=keep_playing)
    load.start()
    try:
        found = [verify(book) for _ in range(3)]
        result = pitbook("verify")
        assert load.is_alive() or len(done) == 2000
    finally:
        stop.set()
        load.join()
    assert [each.problems for each in found] == [[]] * 3
    assert (result.returncode, result.stderr) == (0, ""), result.stdout
    assert done
    assert not any(done)


def test_several_processes_find_what_one_does(book, intruder, monkeypatch):
    edit_card(intruder, "table:BJ-2", 3)
    alone = verify(book)
    monkeypatch.setattr(verifying, "_PARALLEL_FROM_EVENTS", 0)
    assert verify(book) == alone
    assert len(alone.problems) == 1


def test_a_round_judged_by_a_bug_is_listed_and_settled_again_by_an_event(
    book, play, caller, pitbook, owner, monkeypatch
):

    feed = Feed()
    with monkeypatch.context() as patch:
        patch.setattr(settlements, "judge", even_money_for_blackjack)
        play(feed.open() + feed.round("1", paid="20.00"))
    listed = pitbook("verify", "--json")
    assert listed.returncode == 1
    assert [d["round"] for d in json.loads(listed.stdout)["divergences"]] == ["1"]

    assert pitbook("resettle", "--reason", "Blackjack was paid 1:1").returncode == 0
    assert verify(book).is_sound
    assert len(read_topics(owner, "settled:BJ-1", ["1"])) == 2
    assert caller("operator").get("/tables/BJ-1/rounds/1").json["bets"][0]["due"] == "5.00"


@pytest.mark.parametrize("stream", ["table:BJ-1", "staff"])
def test_an_event_of_a_later_format_is_named_as_such(book, feed, owner, stream):
    body = b'{"type":"shoe_shuffled","v":2}'
    with book.transaction() as connection:
        append(connection, "later", {stream: [("later", "shoe_shuffled", None, body)]})
    owner.execute(f"UPDATE checkpoints SET seq = seq + 1 WHERE {BJ_1} AND stream = %s", (stream,))
    (problem,) = verify(book).problems
    assert problem.startswith(stream)
    assert problem.endswith("in format 2, and this Pitbook reads formats up to 1. Upgrade Pitbook.")


def test_rotating_the_key_is_an_event_and_old_seals_still_verify(book, feed, pitbook, owner):
    (old,) = read_public_keys(pitbook("key").stdout)
    (new,) = read_public_keys(pitbook("key", "rotate").stdout)
    assert read_public_keys(pitbook("key", "--all").stdout) == [old, new]
    (body,) = owner.execute("SELECT body FROM events WHERE type = 'key_rotated'").fetchone()
    assert [json.loads(body)[name] for name in ("old", "new")] == [old, new]
    assert seal(book).sealed.key == new
    assert verify(book).is_sound


def test_a_lost_key_file_is_replaced_by_inheriting_its_public_key(book, feed, pitbook, tmp_path):
    (tmp_path / "old.pem").write_text(pitbook("key").stdout)
    book.settings.key_file.unlink()
    assert "signing.pem is missing" in verify(book).problems[0]
    assert pitbook("key", "inherit", tmp_path / "old.pem").returncode == 0
    assert seal(book).sealed.key == Keyring.open(book.settings.key_file).public
    assert verify(book).is_sound


def test_machines_that_share_only_the_key_each_keep_the_whole_journal(
    book, feed, pitbook, tmp_path
):
    other = type(book)(book.settings.but(seals_folder=str(tmp_path / "other")), book.wire)
    try:
        third = seal(other).sealed
    finally:
        other.close()
    assert pitbook("seal").stdout.startswith("Seal 4,")
    here = (book.settings.seals_folder / "seals.jsonl").read_bytes().splitlines()
    assert (tmp_path / "other" / "seals.jsonl").read_bytes().splitlines() == here[:3]
    assert sha256(here[2]).hexdigest() == third.digest


def test_the_scheduler_has_a_worker_seal(book, play, service, owner):
    play(Feed().open())
    service.start("jobs", "scheduler")
    assert until(lambda: last_seal(owner)).refused == 0
    until(lambda: verify(book).seals_outside)
