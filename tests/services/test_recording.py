import json
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime, timedelta

import pytest
import rfc8785

from pitbook.log.appending import append_if_unmoved, lock
from pitbook.log.reading import read_stream
from pitbook.recording import service
from pitbook_domain.admission import history
from tests.support.feed import Feed
from tests.support.service import until


def stored(book, stream="table:BJ-1"):
    with book.connection() as connection:
        return list(read_stream(connection, stream))


@pytest.fixture
def feed(caller):
    feed = Feed()
    caller("feed").send(feed.open())
    return feed


def test_one_event_an_array_and_json_lines_are_all_taken(caller, feed):
    post = caller("feed").post
    lines = "\r\n\r\n".join(map(json.dumps, feed.deal("1"))) + "\n"
    assert post("/events", feed.event("shoe_shuffled")[0]).json == {"recorded": 1, "duplicates": 0}
    assert post("/events", data=lines).json == {"recorded": 5, "duplicates": 0}
    assert post("/events", feed.finish("1")).json == {"recorded": 2, "duplicates": 0}
    assert post("/events", []).json == {"recorded": 0, "duplicates": 0}


def test_an_event_sent_again_is_a_duplicate_however_it_is_spelled(caller, feed, book):
    events = feed.round("1", cards="AS TD")
    caller("feed").send(events[:4])
    events[0] |= {"amount": 10, "kind": "main", "at": "2026-03-14T21:00:02+01:00"}
    events[3] |= {"card": "10♦"}
    answer = caller("feed").post("/events", events + events)
    assert answer.json == {"recorded": 3, "duplicates": 11}
    assert [record.seq for record in stored(book)] == list(range(1, 9))


def test_a_default_spelled_out_is_the_same_content(caller, feed):
    events = feed.open() + feed.event("chips_bought", amount="5")
    caller("feed").send(events)
    events[0] |= {"rules": "classic", "payouts": "reported", "tracked": True, "dealer": None}
    events[1] |= {"tender": "cash", "meta": {}}
    assert caller("feed").post("/events", events).json == {"recorded": 0, "duplicates": 2}


def test_a_known_id_with_other_content_refuses_the_whole_request(caller, feed, book):
    (bet,) = feed.event("bet_placed", round="1", amount="10.00")
    caller("feed").send([bet])
    answer = caller("feed").post("/events", [*feed.deal("2"), bet | {"amount": "20.00"}])
    assert (answer.status_code, answer.mimetype) == (409, "application/problem+json")
    assert [(e["row"], e["field"]) for e in answer.json["errors"]] == [(6, "id")]
    assert len(stored(book)) == 2


def test_an_event_waits_for_the_one_that_it_comes_after(caller, feed):
    first, second = feed.event("shoe_shuffled"), feed.event("card_burned", after="e-2")
    assert caller("feed").post("/events", second).status_code == 409
    assert caller("feed").post("/events", first + second).json["recorded"] == 2
    assert caller("feed").post("/events", feed.event("card_burned", after="e-2")).status_code == 200


@pytest.mark.parametrize(("seconds", "status"), [(300, 200), (301, 409)])
def test_a_bet_long_after_its_rounds_end_means_that_ids_are_reused(caller, feed, seconds, status):
    caller("feed").send(feed.round("1"))
    feed.at += timedelta(seconds=seconds - 1)
    answer = caller("feed").post("/events", feed.event("bet_placed", round="1", amount="5"))
    assert answer.status_code == status


def test_a_table_keeps_its_currency(caller, feed):
    answer = caller("feed").post("/events", feed.open("USD"))
    assert (answer.status_code, answer.json["errors"][0]["field"]) == (409, "currency")


def test_a_full_round_takes_only_its_end(caller, feed, monkeypatch):
    monkeypatch.setattr(history, "MAX_ROUND_EVENTS", 5)
    monkeypatch.setattr("pitbook.recording.histories.MAX_ROUND_EVENTS", 5)
    dealt = feed.deal("1")
    caller("feed").send(dealt)
    assert caller("feed").post("/events", feed.event("stood", round="1")).status_code == 422
    answer = caller("feed").post("/events", dealt + feed.event("round_ended", round="1"))
    assert answer.json == {"recorded": 1, "duplicates": 5}


TOMORROW = (datetime.now(UTC) + timedelta(hours=30)).isoformat()
BET = '{"id":"x","type":"bet_placed","table":"BJ-1","round":"1","at":"2026-03-14T20:00:00Z",'


@pytest.mark.parametrize(
    ("rest", "field", "cause"),
    [
        ('"amount":"10.001"', "amount", "more decimals"),
        ('"amount":10.001', "amount", "more decimals"),
        ('"amount":"-5"', "amount", "negative"),
        ('"amount":0', "amount", "more than zero"),
        ('"amount":1e400', "amount", "is no amount"),
        ('"amount":NaN', "amount", "is no amount"),
        ('"amount":"1000000000000"', "amount", "limit of 12 digits"),
        ('"amount":true', "amount", "Expected text"),
        ('"box":1', "amount", "missing"),
        ('"amount":"1","box":0', "box", ">= 1"),
        ('"amount":"1","box":1.5', "box", "whole number"),
        ('"amount":"1","colour":"red"', "colour", "no such field"),
        ('"amount":"1","seq":4', "seq", "no such field"),
        ('"amount":"1","player":"a\\u0000b"', "player", "NUL"),
        ('"amount":"1","player":"\\ud800"', "player", "lone surrogate"),
        ('"amount":"1","meta":{"a":"\\u0000"}', "meta", "NUL"),
        ('"amount":"1","meta":{"a":1e400}', "meta.a", "too large"),
        ('"amount":"1","meta":{"a":{"b":1}}', "meta.a", "flat"),
        ('"amount":"1","round":"a/b"', "round", '"/"'),
        ('"amount":"1","table":"BJ-9"', "table", "never opened"),
        ('"amount":"1","type":"tip"', "type", "no type of event"),
        ('"amount":"1","at":"2026-03-14T20:00:00"', "at", "timezone"),
        ('"amount":"1","at":"0001-01-01T00:00:00+10:00"', "at", "year 1"),
        (f'"amount":"1","at":"{TOMORROW}"', "at", "over a day ahead"),
    ],
    ids=lambda value: "tomorrow" if TOMORROW in value else None,
)
def test_a_bad_event_is_refused_by_row_field_and_cause(caller, feed, book, rest, field, cause):
    body = f"[{json.dumps(feed.event('shoe_shuffled')[0])}, {BET}{rest}}}]"
    answer = caller("feed").post("/events", data=body)
    (error,) = answer.json["errors"]
    assert (answer.status_code, error["row"]) == (422, 2)
    assert error["field"].startswith(field)
    assert cause in error["message"]
    assert len(stored(book)) == 1


@pytest.mark.parametrize(
    ("body", "status", "cause"),
    [
        (b"", 422, "empty"),
        (b"[{", 422, "no JSON"),
        (b"[7]", 422, "JSON object"),
        (b'{"id":"\xff"}', 422, "not UTF-8"),
        (b"[" * 100_000, 422, "nested too deeply"),
        (BET.encode() + b'"meta":' + b'{"a":' * 100_000, 422, "nested too deeply"),
        (BET.encode() + b'"amount":' + b"9" * 5000 + b"}", 422, "too large"),
        (BET.encode() + b'"amount":1e99999999999999999999}', 422, "too large"),
        (b"[" + b"{}," * 10_000 + b"{}]", 413, "at most 10,000 events"),
        (b" " * (8 * 2**20 + 1), 413, "limit of 8 MB"),
    ],
    ids=lambda value: "" if isinstance(value, bytes) else None,
)
def test_a_body_that_cannot_be_read_is_refused_by_its_cause(caller, body, status, cause):
    answer = caller("feed").post("/events", data=body)
    assert answer.status_code == status
    assert cause in answer.json["detail"]


def test_a_slip_or_a_shoe_may_be_a_whole_number(caller, feed):
    events = feed.event("fill_received", amount="5", slip=101) + feed.event("shoe_shuffled", shoe=7)
    caller("feed").send(events)
    events[0]["slip"], events[1]["shoe"] = "101", "7"
    assert caller("feed").post("/events", events).json == {"recorded": 0, "duplicates": 2}


@pytest.mark.parametrize(
    "kind", ["application/x-www-form-urlencoded", "multipart/form-data; boundary=x", "text/csv"]
)
def test_events_are_read_whatever_their_content_type_says(caller, feed, kind):
    headers, post = {"Content-Type": kind, "Idempotency-Key": "k"}, caller("feed").post
    assert post("/events", data=json.dumps(feed.deal("1")), headers=headers).json["recorded"] == 5
    assert post("/events", data=json.dumps(feed.deal("2")), headers=headers).status_code == 409


def test_partial_stores_the_good_rows_and_lists_the_rest(caller, feed, book):
    good, other = feed.event("shoe_shuffled"), feed.event("card_burned")
    rows = [*good, *feed.event("card_burned", card="XX"), good[0] | {"shoe": "s"}, *other]
    body = "\n".join([*map(json.dumps, rows), "{oops"])
    answer = caller("feed").post("/events", data=body, partial="true").json
    assert (answer["recorded"], answer["duplicates"]) == (2, 0)
    assert [(e["row"], e["field"]) for e in answer["refused"]] == [
        (2, "card"),
        (3, "id"),
        (5, None),
    ]
    assert [record.id for record in stored(book)] == ["e-1", "e-2", "e-3"]


def test_partial_stores_nothing_of_a_table_whose_opening_is_refused(caller, book):
    feed = Feed()
    events = feed.open(after="lost") + feed.deal("1")
    assert caller("feed").post("/events", events, partial="true").json["recorded"] == 0
    assert caller("operator").get("/tables/BJ-1/events").status_code == 404


@pytest.mark.parametrize("size", [1, 200])
def test_racing_senders_of_one_batch_record_it_once(caller, feed, book, size):
    other = Feed("BJ-2")
    events = [e for n in range(15) for e in feed.round(str(n))] + other.open() + other.deal("1")
    events, sender = events[:size], caller("feed")
    with ThreadPoolExecutor(8) as threads:
        answers = list(threads.map(lambda _: sender.post("/events", events).json, range(8)))
    assert sum(answer["recorded"] for answer in answers) == len(events)
    assert {answer["recorded"] + answer["duplicates"] for answer in answers} == {len(events)}
    assert len(stored(book)) + len(stored(book, "table:BJ-2")) == len(events) + 1


def test_racing_senders_of_single_events_leave_no_gap(caller, feed, book):
    events, sender = [feed.event("card_burned") for _ in range(60)], caller("feed")
    with ThreadPoolExecutor(6) as threads:
        list(threads.map(sender.send, events))
    records = stored(book)
    assert [record.seq for record in records] == list(range(1, 62))
    assert [r.recorded_at for r in records] == sorted(r.recorded_at for r in records)


def test_a_lone_event_waits_for_a_held_stream_and_is_dated_after_it(caller, feed, book, owner):
    sender = caller("feed")
    with ThreadPoolExecutor(1) as thread:
        with book.transaction() as holder:
            lock(holder, ["table:BJ-1"])
            sending = thread.submit(sender.send, feed.event("card_burned"))
            until(lambda: owner.execute("SELECT FROM pg_locks WHERE NOT granted").rowcount)
            ((held_until,),) = holder.execute("SELECT clock_timestamp()")
        sending.result()
    assert stored(book)[1].recorded_at > held_until


def test_a_lone_event_is_judged_again_if_its_stream_moves_meanwhile(caller, feed, monkeypatch):
    """The round ends between the look at its history and the append of a far later bet."""
    sender, (bet, *play) = caller("feed"), feed.round("1")
    late_bet = bet | {"id": "late", "at": "2026-03-14T21:00:00Z"}

    def overtaken(*arguments):
        with ThreadPoolExecutor(1) as thread:
            thread.submit(sender.send, [bet, *play]).result()
        return append_if_unmoved(*arguments)

    monkeypatch.setattr(service, "append_if_unmoved", overtaken)
    answer = sender.post("/events", late_bet)
    assert (answer.status_code, answer.json["errors"][0]["field"]) == (409, "round")


def test_a_lone_duplicate_under_an_idempotency_key_is_harmless(caller, feed):
    caller("feed").send(event := feed.event("card_burned"))
    answer = caller("feed").post("/events", event, headers={"Idempotency-Key": "k"})
    assert answer.json == {"recorded": 0, "duplicates": 1}


def test_stored_bodies_are_canonical_json(caller, feed, book):
    meta = {"é": "\u2028\x1f😀", "z": 0.5, "n": 1.0, "tiny": 1e-7, "on": True, "no": None}
    caller("feed").send(feed.event("shoe_shuffled", meta=meta) + feed.round("1"))
    caller("feed").settle()
    for record in stored(book) + stored(book, "settled:BJ-1") + stored(book, "users"):
        assert record.body == rfc8785.dumps(json.loads(record.body))


def test_who_may_send_what(caller, feed):
    fill, bet = feed.event("fill_received", amount="100", slip="1"), feed.deal("1")
    assert caller("cashier").post("/events", fill).status_code == 200
    assert caller("operator").post("/events", bet).status_code == 403
    assert caller("compliance").post("/events", fill).status_code == 403
    assert caller("feed", name="two", tables=("BJ-2",)).post("/events", bet).status_code == 403
    assert caller("feed", name="one", tables=("BJ-1",)).post("/events", bet).status_code == 200


def test_another_sender_cannot_guess_a_hole_card_by_sending_it_again(caller, feed):
    hole = feed.deal("1", dealer="9H TD")[-1]
    caller("feed").send([hole])
    guess = caller("feed", name="other").post
    assert guess("/events", hole).json == guess("/events", hole | {"card": "2C"}).json
    assert caller("feed").post("/events", hole | {"card": "2C"}).status_code == 409


def test_an_end_that_is_refused_does_not_help_to_guess_a_hole_card(caller, feed):
    hole = feed.deal("1", dealer="9H TD")[-1]
    caller("feed").send([hole])
    refused = feed.event("round_ended", round="1") + feed.event("card_burned", after="lost")
    guess = caller("feed", name="other").post
    right, wrong = (guess("/events", [*refused, hole | {"card": c}]) for c in ("TD", "2C"))
    assert (right.status_code, right.json) == (409, wrong.json)


def test_a_repeated_idempotency_key_gets_the_first_answer(caller, feed):
    events, key, sender = feed.deal("1"), {"Idempotency-Key": "k"}, caller("feed")
    assert sender.post("/events", [{}], headers=key).status_code == 422
    with ThreadPoolExecutor(4) as threads:
        answers = threads.map(lambda _: sender.post("/events", events, headers=key).json, range(4))
    assert list(answers) == [{"recorded": 5, "duplicates": 0}] * 4
    assert sender.post("/events", feed.deal("2"), headers=key).status_code == 409


@pytest.mark.parametrize(
    ("field", "name"),
    [("id", "a\n"), ("id", "a\x85b"), ("table", "a:b"), ("table", ".."), ("round", "a\\b")],
)
def test_a_bad_name_among_good_events_is_refused_with_its_row(caller, feed, book, field, name):
    events = feed.round("1")
    events[2] |= {field: name}
    answer = caller("feed").post("/events", events)
    assert [(e["row"], e["field"]) for e in answer.json["errors"]] == [(3, field)]
    assert len(stored(book)) == 1
