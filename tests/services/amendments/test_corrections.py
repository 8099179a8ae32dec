"""Corrections outside rounds: fills, counts, a cage's events, and a table's rules."""

from datetime import date

import pytest

from pitbook.amendments import queries, service
from pitbook.amendments.applying import apply_approved
from pitbook.log.rebuilding import rebuild
from pitbook.rounds.logged import read_outside_events
from pitbook_domain.corrections import corrected
from tests.support.books import projections

SIX_TO_FIVE = {"blackjack_pays": "6:5"}
CLASSIC = {"op": "replace", "event": "e-1", "with": {"rules": "classic"}}


def counted_day(pit):
    feed = pit.feed
    pit.play(
        feed.open(chips="1000")
        + feed.event("fill_received", amount="500", slip="1")
        + feed.round("1", "TS 7H", "TD 8C")
        + feed.event("table_closed", chips="1060")
        + feed.event("drop_counted", amount="0", day="2026-03-14")
    )


def variances(amendment):
    return [[c["variance"] for c in amendment[side]["counts"]] for side in ("before", "after")]


def test_a_corrected_fill_changes_the_count_as_previewed(pit):
    counted_day(pit)
    amendment = pit.amend({"op": "replace", "event": "e-2", "with": {"amount": "50"}})
    assert variances(amendment) == [["-450.00"], ["0.00"]]
    assert pit.ana.all("/counts", day="2026-03-14")[0]["variance"] == "0.00"
    assert (pit.balance("cage"), pit.balance("table:BJ-1:variance")) == ("-1050.00", "0.00")


def test_a_corrected_stake_shows_in_the_count(pit):
    counted_day(pit)
    amendment = pit.propose({"op": "replace", "event": "e-3", "with": {"amount": "20"}}, round="1")
    assert variances(amendment) == [["-450.00"], ["-460.00"]]


def test_a_cages_event_is_corrected(pit, book):
    sale = {"id": "c-1", "type": "chips_bought", "cage": "main", "currency": "EUR"}
    pit.play([sale | {"at": "2026-03-14T20:00:00Z", "amount": "900"}])
    amendment = pit.amend({"op": "replace", "event": "c-1", "with": {"amount": "90"}}, cage="main")
    with book.connection() as connection:
        (event,) = corrected(read_outside_events(connection, "cage:main"))
        (listed,) = queries.approved_for_day(connection, date(2026, 3, 14))
    assert (event.amount, listed["id"], pit.balance("cash")) == ("90.00", amendment["id"], "90.00")


def test_corrected_rules_settle_again_the_rounds_that_used_them_and_no_other(pit):
    feed = pit.feed
    events = feed.open(rules=SIX_TO_FIVE) + feed.round("1") + feed.round("2")
    pit.play(
        events + feed.event("rules_changed", rules={"blackjack_pays": "1:1"}) + feed.round("3")
    )
    amendment = pit.amend(CLASSIC)
    assert (amendment["difference"], amendment["rounds"]) == ("6.00", 2)
    assert pit.owed() == ["25.00", "25.00", "20.00"]
    assert len(pit.ana.all("/amendments", table="BJ-1", round="2")) == 1


def test_corrected_rules_reach_rounds_dealt_before_and_after_the_approval(pit, book, monkeypatch):
    monkeypatch.setattr(service, "ROUNDS_AT_APPROVAL", 0)
    feed = pit.feed
    pit.play(feed.open(rules=SIX_TO_FIVE) + feed.round("1"))
    amendment = pit.propose(CLASSIC)
    pit.play(feed.round("2") + feed.deal("3"))
    assert pit.decide(amendment).json["applying"]
    pit.play(feed.finish("3") + feed.round("4"))
    assert pit.ana.get("/status").json["backlog"] > 0
    apply_approved(book)
    pit.ben.settle()
    assert (pit.owed(), pit.ana.get("/status").json["backlog"]) == (["25.00"] * 4, 0)


def test_changes_of_rules_can_be_inserted_between_rounds_and_struck_again(pit):
    feed = pit.feed
    pit.play(feed.open() + feed.round("1") + feed.round("2") + feed.round("3"))

    def after(event, rules):
        return {"op": "insert", "after": event, "with": {"type": "rules_changed", "rules": rules}}

    amendment = pit.amend(after("e-8", SIX_TO_FIVE), after("e-15", "classic"))
    pit.play(feed.round("4"))
    assert pit.owed() == ["25.00", "22.00", "25.00", "25.00"]
    pit.amend({"op": "strike", "event": f"{amendment['id']}.2"})
    pit.play(feed.round("5"))
    assert pit.owed() == ["25.00"] + ["22.00"] * 4


def test_a_shuffle_that_the_feed_missed_clears_the_cards_that_seemed_impossible(pit):
    feed = pit.feed
    events = feed.open(rules={"decks": 1}, payouts="assumed") + feed.event("shoe_shuffled")
    pit.play(events + feed.round("1") + feed.round("2"))
    assert pit.findings() == [[], ["impossible_card"] * 4]
    pit.amend({"op": "insert", "after": "e-9", "with": {"type": "shoe_shuffled"}})
    assert pit.findings() == [[], []]
    pit.amend({"op": "strike", "event": "e-2"})
    assert pit.findings() == [[], []]


def test_corrected_decks_count_the_shoe_again(pit):
    feed = pit.feed
    events = feed.open(rules={"decks": 1}, payouts="assumed") + feed.event("shoe_shuffled")
    pit.play(events + feed.round("1") + feed.round("2"))
    pit.amend(CLASSIC)
    assert pit.findings() == [[], []]


def test_corrections_of_different_events_are_approved_in_any_order(pit):
    counted_day(pit)
    fill = pit.propose({"op": "replace", "event": "e-2", "with": {"amount": "60"}})
    closer = pit.propose({"op": "replace", "event": "e-10", "with": {"chips": "1070"}})
    rules = pit.propose({"op": "replace", "event": "e-1", "with": {"rules": "vegas"}})
    assert [pit.decide(one).status_code for one in (closer, fill, rules)] == [200, 200, 409]
    pit.ben.settle()
    assert pit.ana.all("/counts", day="2026-03-14")[0]["variance"] == "0.00"


@pytest.mark.parametrize(
    "change",
    [
        {"op": "strike", "event": "e-10"},
        {"op": "strike", "event": "e-11"},
        {"op": "replace", "event": "e-11", "with": {"day": "2026-03-13"}},
        {"op": "replace", "event": "e-11", "with": {"at": "2026-03-16T09:00:00Z"}},
        {"op": "replace", "event": "e-1", "with": {"tracked": False}},
        {
            "op": "insert",
            "after": "e-11",
            "with": {"type": "drop_counted", "amount": "5", "day": "2026-03-14"},
        },
    ],
)
def test_an_amendment_that_undoes_or_moves_a_count_leaves_its_transfers_standing(pit, book, change):
    counted_day(pit)
    transfers = pit.ana.all("/ledger/transfers")
    amendment = pit.amend(change)
    assert [
        t for t in pit.ana.all("/ledger/transfers") if t["event"] != amendment["id"]
    ] == transfers
    rows = projections(book)
    rebuild(book)
    assert projections(book) == rows


def test_a_correction_makes_another_proposal_for_its_event_stale(pit):
    counted_day(pit)
    strike = {"op": "strike", "event": "e-2"}
    first, second = pit.propose(strike), pit.propose(strike)
    assert [pit.decide(first).status_code, pit.decide(second).status_code] == [200, 409]


def test_what_cannot_be_corrected_outside_rounds_is_refused_with_its_cause(pit):
    counted_day(pit)
    refused = {
        "Give that round": {"op": "strike", "event": "e-3"},
        "not struck": {"op": "strike", "event": "e-1"},
        "for good": {"op": "replace", "event": "e-1", "with": {"currency": "USD"}},
        "only in a round": {"op": "insert", "after": "e-2", "with": {"type": "hit"}},
        "no event": {"op": "strike", "event": "e-99"},
    }
    for cause, change in refused.items():
        answer = pit.ask(change)
        assert (answer.status_code, cause in answer.json["detail"]) == (422, True), answer.text


def test_a_book_with_every_kind_of_amendment_verifies(pit, pitbook):
    feed = pit.feed
    pit.play(feed.open(rules=SIX_TO_FIVE) + feed.round("1") + feed.deal("2") + feed.deal("3"))
    pit.amend({"op": "insert", "after": "e-13", "with": {"type": "round_ended"}}, round="2")
    pit.amend({"op": "void"}, round="3")
    pit.amend({"op": "enter", "events": [{"type": "bet_placed", "amount": "5"}]}, round="v-1")
    pit.amend({"op": "refund"}, {"op": "adjust", "amount": "1"}, round="v-1")
    pit.amend(CLASSIC)
    pit.play(feed.finish("3"))
    assert pit.owed() == ["25.00", "25.00", "10.00", "6.00"]
    verified = pitbook("verify")
    assert verified.returncode == 0, verified.stdout + verified.stderr
