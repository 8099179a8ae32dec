import io
import json
from hashlib import sha256

import psycopg
import pytest

from pitbook.errors import UnavailableError
from pitbook.log import blobs
from pitbook.log.checkpoints import backlog, catch_up, wait_for
from pitbook.log.database import copy_rows
from pitbook.log.reading import read_stream
from pitbook.log.records import microseconds
from pitbook_domain.canonical import canonical
from tests.support.feed import Feed

CHANGES = ["UPDATE events SET body = ''", "DELETE FROM events", "TRUNCATE events"]


@pytest.mark.parametrize("statement", CHANGES)
def test_neither_the_service_nor_the_owner_can_change_the_log(book, owner, play, statement):
    play(Feed().open())
    with book.connection() as service, pytest.raises(psycopg.errors.InsufficientPrivilege):
        service.execute(statement)
    with pytest.raises(psycopg.errors.RaiseException, match="append-only"):
        owner.execute(statement)


def test_each_hash_covers_its_event_and_the_hash_before(book, caller):
    feed = Feed("Table é")
    for events in (feed.open(), feed.round("1"), feed.event("shoe_shuffled")):
        caller("feed").send(events)
    before = bytes(32)
    with book.connection() as connection:
        records = list(read_stream(connection, "table:Table é"))
    for r in records:
        header = [r.stream, r.seq, r.id, r.type, r.topic, r.sender, microseconds(r.recorded_at)]
        text = json.dumps(header, separators=(",", ":"), ensure_ascii=False)
        before = sha256(before + text.encode() + r.body).digest()
        assert r.hash == before
    assert len(records) == 9


def test_a_stream_that_fails_stops_no_other_and_is_named(book, owner, caller):
    owner.execute("ALTER TABLE rounds ADD CONSTRAINT broken CHECK (stream <> 'table:BJ-1')")
    for feed in (Feed("BJ-1"), Feed("BJ-2")):
        caller("feed").send(feed.open() + feed.round("1"))
    catch_up(book)
    assert [round["table"] for round in caller("operator").all("/rounds")] == ["BJ-2"]
    status = caller("feed").get("/status").json
    assert status == {"backlog": 8, "failing": {"table:BJ-1": "CheckViolation"}}
    with pytest.raises(UnavailableError, match="table:BJ-1"):
        wait_for(book)
    owner.execute("ALTER TABLE rounds DROP CONSTRAINT broken")
    owner.execute("UPDATE checkpoints SET moved_at = moved_at - interval '1 minute'")
    catch_up(book)
    assert backlog(book) == (0, {})


def test_a_nudge_alone_wakes_the_worker_and_the_sweep_alone_does_too(service, book):
    feed = Feed()
    sender = service.start("api", "settle").caller("feed")
    sender.send(feed.open() + feed.round("1"))
    service.drained()
    with book.connection() as connection:
        connection.execute("UPDATE checkpoints SET seq = 0 WHERE consumer = 'play'")
        for table in book.projectors[0].tables:
            connection.execute(f"DELETE FROM {table}")
    service.start("scheduler").drained()
    assert service.caller("operator").get("/tables/BJ-1/rounds/1").json["status"] == "settled"


def test_a_blob_comes_back_whole_until_it_is_blanked(book):
    content = bytes(range(256)) * 10_000
    with book.transaction() as connection:
        digest = blobs.put_file(connection, "upload", io.BytesIO(content))
        assert b"".join(blobs.read_parts(connection, digest)) == content
        assert blobs.read_all(connection, [digest]) == {digest: content}
        assert blobs.blank(connection, digest)
        assert blobs.read_all(connection, [digest]) == {}
        assert blobs.describe(connection, digest) == ("upload", len(content), True)


def test_rows_with_typed_columns_keep_every_digit_of_money(owner):
    amounts = [0, -1, 10_000, 2**63 - 1, 2**63, -(2**63) - 1, 10**30 + 7, None]
    owner.execute("CREATE TABLE copied (place integer, amount numeric)")
    copy_rows(owner, "copied", {"place": "integer", "amount": "numeric"}, enumerate(amounts))
    assert owner.execute("SELECT * FROM copied ORDER BY 1").fetchall() == list(enumerate(amounts))


@pytest.mark.parametrize(
    ("number", "written"),
    [
        (2**53 - 1, b"[9007199254740991]"),
        (2**53, b'["9007199254740992"]'),
        (-(10**16), b'["-10000000000000000"]'),
    ],
)
def test_an_integer_too_large_for_canonical_json_is_written_as_text(number, written):
    assert canonical([number]) == written


@pytest.mark.parametrize("texts", [[], [""], ["NULL", 'a","b', "\\", " {é,}\n"], ["a", None]])
def test_a_list_of_texts_reaches_postgres_as_it_is(book, texts):
    with book.connection() as connection:
        assert connection.execute("SELECT %s::text[]", (texts,)).fetchone() == (texts,)
        with pytest.raises(psycopg.DataError):
            connection.execute("SELECT %s::text[]", ([*texts, "a\0b"],))
