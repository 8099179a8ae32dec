"""A pack is checked by the signed index of topics: at one cost, and with nothing hidden."""

import pytest
from msgspec.structs import replace

from pitbook.integrity import chain, topic_index
from pitbook.integrity.sealing import rotate_key, seal
from pitbook.integrity.topic_index import keep_indexes
from pitbook.rounds.reading import read_round
from pitbook_domain.origin import write_origin
from pitbook_domain.round.dossier import Mark
from tests.support.feed import Feed
from tests.support.tampering import chain_afresh, edit_card, unguarded

EVIDENCE = "/tables/BJ-1/rounds/disputed/evidence"
BJ_1 = "stream = 'table:BJ-1'"


@pytest.fixture
def ann(caller):
    return caller("operator", name="ann")


@pytest.fixture
def index(book, monkeypatch):
    """Index and seal all that there is, a few events to a transaction."""
    monkeypatch.setattr(topic_index, "_WORTH_INDEXING_EVENTS", 1)
    monkeypatch.setattr(topic_index, "_TRANSACTION_EVENTS", 100)
    return lambda: (keep_indexes(book), seal(book))


@pytest.fixture
def amend(ann, caller):
    def propose_and_approve(*changes, **fields):
        asked = {"table": "BJ-1", "reason": "Seen on video", "changes": changes, **fields}
        path = f"/amendments/{ann.post('/amendments', asked).json['id']}/approval"
        assert caller("operator", name="bob").post(path).status_code == 200
        ann.settle()

    return propose_and_approve


def filler(feed, name, rounds, shuffles=False):
    events = []
    for number in range(rounds):
        events += feed.event("shoe_shuffled") if shuffles else []
        events += feed.round(f"{name}{number}", paid="25.00")
    return events


@pytest.fixture
def feed(play, index):
    """The disputed round is events 4 to 10, and its payout comes after ten other rounds."""
    feed = Feed()
    events = feed.open() + feed.event("shoe_shuffled") + feed.event("rules_changed", rules="vegas")
    events += feed.round("disputed") + filler(feed, "r", 10)
    play(events + feed.event("payout_made", round="disputed", amount="20.00"))
    index()
    return feed


@pytest.fixture
def hashed_for(ann, monkeypatch):
    """How many events are hashed to make a pack."""

    def count(path=EVIDENCE):
        calls, real = [], chain.chain_hash
        with monkeypatch.context() as patch:
            patch.setattr(chain, "chain_hash", lambda *given: calls.append(1) or real(*given))
            pack = ann.get(path)
        assert pack.status_code == 200, pack.text
        return len(calls)

    return count


def test_a_pack_hashes_no_more_events_for_a_longer_past_or_future(feed, play, index, hashed_for):
    def costs(name):
        index()
        return hashed_for(), hashed_for(f"/tables/BJ-1/rounds/{name}9/evidence")

    before = costs("r")
    play(filler(feed, "a", 60) + filler(feed, "b", 10))
    assert costs("b") == before
    assert max(before) < 30


def test_a_corrected_tables_pack_leaves_out_its_earlier_shuffles(feed, play, amend, index, ann):
    amend({"op": "replace", "event": "e-3", "with": {"rules": {"blackjack_pays": "6:5"}}})
    play(filler(feed, "s", 5, shuffles=True))
    index()
    (packed,) = ann.get("/tables/BJ-1/rounds/s4/evidence").json["rounds"]
    assert packed["result"]["bets"][0]["owed"] == "22.00"
    shown = [link["type"] for link in packed["table_events"]]
    assert shown == ["table_opened", "rules_changed", "table_amended", "shoe_shuffled"]


@pytest.mark.parametrize(
    "statement",
    [
        "UPDATE events SET topic = 'x' WHERE type = 'payout_made' AND topic = 'disputed'",
        "DELETE FROM events WHERE type = 'payout_made' AND topic = 'disputed'",
        "UPDATE events SET topic = 'x' WHERE type = 'round_amended'",
        "UPDATE events SET topic = 'x' WHERE type = 'rules_changed'",
        "UPDATE events SET topic = 'x' WHERE stream = 'settled:BJ-1' AND seq = 1",
        "UPDATE events SET topic = 'x' WHERE stream = 'amendments' AND seq = 2",
    ],
)
@pytest.mark.parametrize("is_index_rolled_back", [False, True])
def test_no_event_can_be_hidden_from_a_pack(
    feed, play, amend, index, ann, owner, monkeypatch, statement, is_index_rolled_back
):
    for table in ("topic_indexes", "topic_nodes"):
        owner.execute(f"CREATE TEMPORARY TABLE old_{table} AS TABLE {table}")
    amend({"op": "adjust", "box": 1, "amount": "1.00"}, round="disputed")
    amend({"op": "refund"}, round="r3")
    play(filler(feed, "later", 2))
    index()
    monkeypatch.setattr(topic_index, "_WORTH_INDEXING_EVENTS", 1000)
    for table in ("topic_indexes", "topic_nodes") if is_index_rolled_back else ():
        owner.execute(f"DELETE FROM {table}; INSERT INTO {table} TABLE old_{table}")
    assert ann.get(EVIDENCE).status_code == 200
    assert unguarded(owner).execute(statement).rowcount
    refused = ann.get(EVIDENCE)
    assert (refused.status_code, "No evidence is signed" in refused.json["detail"]) == (409, True)


def test_a_changed_projection_puts_nothing_false_in_a_pack(feed, play, ann, owner):
    play(feed.deal("live"))
    ended, live = (read_round(owner, "BJ-1", round).dossier for round in ("disputed", "live"))
    ended.setup = replace(ended.setup, payouts="assumed")
    live.abandoned = Mark("e-1", feed.count + 1)
    for dossier in (ended, live):
        round = dossier.round
        query = "UPDATE rounds SET origin = %s WHERE round = %s"
        owner.execute(query, (write_origin(dossier), round))
        assert write_origin(read_round(owner, "BJ-1", round).dossier) == write_origin(dossier)
        assert ann.get(f"/tables/BJ-1/rounds/{round}/evidence").status_code == 409


def test_an_index_of_a_rewritten_chain_does_not_pass_for_the_sealed_one(book, feed, ann, owner):
    edit_card(unguarded(owner), "table:BJ-1", 5)
    chain_afresh(owner, "table:BJ-1")
    owner.execute("DELETE FROM topic_indexes")
    keep_indexes(book)
    assert owner.execute(f"SELECT seq FROM topic_indexes WHERE {BJ_1}").fetchone() == (feed.count,)
    assert "some are not as sealed" in ann.get(EVIDENCE).json["detail"]


@pytest.mark.parametrize(
    "statement",
    [
        "UPDATE topic_nodes SET node = node || 'x' WHERE path = ''",
        "DELETE FROM topic_nodes",
        "UPDATE topic_indexes SET signed = 'x'",
        f"UPDATE topic_indexes SET signed = (SELECT signed FROM topic_indexes WHERE NOT {BJ_1} "
        "LIMIT 1)",
        None,
    ],
)
def test_a_changed_index_or_one_of_a_retired_key_is_slower_until_it_is_made_again(
    book, feed, play, index, owner, hashed_for, monkeypatch, statement
):
    usual = hashed_for()
    if statement:
        owner.execute(statement)
    else:
        rotate_key(book, "test")
    with monkeypatch.context() as patch:
        patch.setattr(topic_index, "_WORTH_INDEXING_EVENTS", 1000)
        assert hashed_for() > usual + 80
    play(filler(feed, "later", 1))
    index()
    assert hashed_for() == usual
