"""Amending one round: each change, the second person, and what is refused."""

from concurrent.futures import ThreadPoolExecutor

import pytest

from pitbook.log.rebuilding import rebuild
from tests.support.books import projections

VOID = {"op": "void"}
# Round 1 is e-2 to e-8: a bet, TS, the dealer's TD, 7H, a hole card of 8C, its reveal, the end.
NINE = {"op": "replace", "event": "e-5", "with": {"card": "9h"}}


@pytest.fixture
def lost(pit):
    pit.play(pit.feed.open() + pit.feed.round("1", "TS 7H", "TD 8C"))
    return pit


def test_a_misread_card_is_corrected_and_the_ledger_gains_only_the_difference(lost):
    events, transfers = lost.ana.all("/tables/BJ-1/events"), lost.ana.all("/ledger/transfers")
    amendment = lost.amend(NINE, round="1")
    assert amendment["before"]["rounds"][0]["bets"][0]["owed"] == "0.00"
    assert amendment["after"]["rounds"] == [lost.round("1")]
    assert lost.round("1")["bets"][0]["due"] == "20.00"
    assert lost.ana.all("/tables/BJ-1/events")[:-1] == events
    *kept, gained = lost.ana.all("/ledger/transfers")
    assert kept == transfers
    assert [gained[k] for k in ("credit", "amount", "day")] == [
        "table:BJ-1:due",
        "20.00",
        "2026-03-14",
    ]
    assert gained["posted_day"] > gained["day"]


def test_the_round_can_be_seen_as_it_was_before_the_approval(lost):
    amendment = lost.amend(NINE, round="1")
    assert lost.round("1", as_of=amendment["proposed_at"]) == amendment["before"]["rounds"][0]


def test_the_replay_says_who_sent_each_event(lost):
    lost.amend(NINE, round="1")
    steps = lost.ana.get("/tables/BJ-1/rounds/1/replay").json["steps"]
    assert [step["sender"] for step in steps] == ["feed"] * 3 + ["ben"] + ["feed"] * 3 + ["ben"]


def test_a_dry_run_stores_nothing(lost, owner):
    size = "SELECT (SELECT count(*) FROM events), (SELECT count(*) FROM blobs)"
    before = owner.execute(size).fetchall()
    answer = lost.ask(NINE, round="1", dry_run=True)
    assert (answer.status_code, answer.json["impact"]["difference"]) == (200, "20.00")
    assert owner.execute(size).fetchall() == before


@pytest.mark.parametrize(
    ("changes", "owed"),
    [
        ([{"op": "replace", "event": "e-2", "with": {"amount": 12.5}}, NINE], "25.00"),
        ([{"op": "insert", "after": "e-6", "with": {"type": "surrendered"}}], "5.00"),
        ([{"op": "strike", "event": "e-5"}], None),
        ([VOID], "10.00"),
        ([{"op": "refund"}], "10.00"),
        ([{"op": "adjust", "box": 1, "amount": 7}], "7.00"),
    ],
)
def test_each_change_settles_the_round_again_as_previewed(lost, changes, owed):
    amendment = lost.amend(*changes, round="1")
    assert (lost.owed(), amendment["after"]["rounds"]) == ([owed], [lost.round("1")])


def test_a_round_is_entered_under_the_rules_of_its_time(pit):
    feed = pit.feed
    pit.play(feed.open(rules={"blackjack_pays": "6:5"}, tracked=False))
    seen = [{k: v for k, v in e.items() if k not in ("id", "table")} for e in feed.deal("v-1")]
    pit.play(feed.event("rules_changed", rules="classic"))
    enter = {"op": "enter", "events": seen}
    pit.amend(enter, round="v-1")
    assert (pit.owed(), pit.round("v-1")["day"]) == (["22.00"], "2026-03-14")
    assert pit.ask(enter, round="v-1").status_code == 409


def test_nobody_decides_their_own_amendment_and_a_cashier_decides_none(lost, caller):
    path = f"/amendments/{lost.propose(VOID, round='1')['id']}"
    for user in (lost.ana, caller("cashier")):
        assert user.post(f"{path}/approval").status_code == 403
        assert user.post(f"{path}/rejection").status_code == 403
    assert lost.ana.get(path).json["status"] == "proposed"


def test_racing_approvals_apply_once(lost, caller):
    path = f"/amendments/{lost.propose({'op': 'adjust', 'amount': '5'}, round='1')['id']}/approval"
    operators = [caller("operator", name=f"op-{n}") for n in range(6)]
    with ThreadPoolExecutor(6) as threads:
        statuses = sorted(threads.map(lambda user: user.post(path).status_code, operators))
    lost.ben.settle()
    assert (statuses, lost.owed()) == ([200] + [409] * 5, ["5.00"])


def test_a_retried_proposal_and_approval_are_made_once(lost):
    key = {"Idempotency-Key": "k-1"}
    body = {"table": "BJ-1", "round": "1", "reason": "Goodwill.", "changes": [VOID]}
    (only,) = {lost.ana.post("/amendments", body, headers=key).json["id"] for _ in range(2)}
    approvals = [lost.ben.post(f"/amendments/{only}/approval", headers=key) for _ in range(2)]
    assert [answer.status_code for answer in approvals] == [200, 200]


def test_a_proposal_is_stale_once_its_round_gains_an_event_but_not_its_table(lost):
    first, second = lost.propose(NINE, round="1"), lost.propose(VOID, round="1")
    lost.play(lost.feed.round("2"))
    assert [lost.decide(first).status_code, lost.decide(second).status_code] == [200, 409]


def test_a_rejected_amendment_moves_nothing_and_cannot_be_approved(lost):
    amendment = lost.propose(VOID, round="1")
    lost.ben.post(f"/amendments/{amendment['id']}/rejection", {"reason": "Wrong round."})
    assert lost.decide(amendment).status_code == 409
    (listed,) = lost.ana.all("/amendments", status="rejected")
    assert (listed["rejection"], lost.owed()) == ("Wrong round.", ["0.00"])
    assert lost.ana.all("/amendments", status="proposed") == []


def test_an_open_round_can_only_be_voided_and_keeps_its_hole_card_secret(pit):
    pit.play(pit.feed.open() + pit.feed.deal("1", "TS 7H", "TD 8C"))
    assert pit.ask(NINE, round="1", dry_run=True).status_code == 409
    amendment = pit.amend(VOID, round="1")
    for path in (f"/amendments/{amendment['id']}", "/tables/BJ-1/rounds/1/replay"):
        text = pit.ana.get(path).text
        assert ("??" in text, '"8C"' in text, "8♣" in text) == (True, False, False)
    assert (pit.round("1")["status"], pit.owed()) == ("void", ["10.00"])


def test_a_cashiers_payout_of_the_wrong_amount_is_corrected(pit, caller):
    pit.play(pit.feed.open(payouts="cashier") + pit.feed.round("1"))
    payout = {"reference": "r-1", "table": "BJ-1", "round": "1", "box": 1, "amount": "25.00"}
    event = caller("cashier").post("/payouts", payout).json["event"]
    pit.amend({"op": "replace", "event": event, "with": {"amount": "20"}}, round="1")
    assert (pit.balance("cash"), pit.round("1")["bets"][0]["due"]) == ("-20.00", "5.00")


def test_a_corrected_card_is_counted_in_its_shoe_in_place_of_the_misread_one(pit):
    feed = pit.feed
    events = feed.open(rules={"decks": 1}, payouts="assumed") + feed.event("shoe_shuffled")
    pit.play(events + feed.round("1", "TS 7H", "TD 8C") + feed.round("2", "TS 7S", "KD 8D"))
    assert pit.findings() == [[], ["impossible_card"]]
    pit.amend({"op": "replace", "event": "e-4", "with": {"card": "QS"}}, round="1")
    pit.amend({"op": "replace", "event": "e-6", "with": {"card": "7D"}}, round="1")
    pit.play(feed.round("3", "JS 7H", "JD 8H") + feed.round("4", "QS 7C", "KH 8S"))
    assert pit.findings() == [[], [], [], ["impossible_card"]]


def test_bad_changes_name_their_field_and_change_nothing(lost):
    def replace(**fields):
        return {"op": "replace", "event": "e-5", "with": fields}

    def insert(**fields):
        return {"op": "insert", "after": "e-5", "with": fields}

    refused = {
        "event": [{"op": "strike", "event": "e-99"}, {"op": "strike", "event": "e-1"}],
        "op": [{"op": "erase"}, {}],
        "with": [replace(), {"op": "insert", "after": "e-5"}],
        "with.card": [replace(card="1X"), replace(card=None), replace(card=9)],
        "with.colour": [replace(colour="red")],
        "with.round": [replace(round="2")],
        "with.at": [replace(at="9999-01-01T00:00:00Z")],
        "with.type": [replace(type="hit"), insert(), insert(type="shoe_shuffled")],
        "with.id": [insert(type="hit", id="e-2")],
        "with.amount": [insert(type="bet_placed", amount="1.234")],
        "amount": [{"op": "adjust", "amount": a} for a in ("0", "1e9", "9" * 30, [])],
        "box": [{"op": "adjust", "box": box, "amount": "5"} for box in (2, 10**30)],
        "extra": [{"op": "void", "extra": 1}],
    }
    for field, changes in refused.items():
        for change in changes:
            answer = lost.ask(VOID, change, round="1")
            assert answer.status_code == 422, (change, answer.text)
            assert [(e["row"], e["field"]) for e in answer.json["errors"]] == [(2, field)]
    assert lost.ask(VOID, round="2").status_code == 404
    assert lost.ask(VOID, round="1", table="BJ-9").status_code == 404
    for scope in ({}, {"round": "1", "reason": " "}, {"round": "1", "dispute": "D-9"}):
        assert lost.ask(VOID, **scope).status_code == 422
    assert lost.ana.all("/amendments") == []


def test_a_rebuild_gives_the_same_rows(lost, book):
    lost.amend(NINE, round="1")
    lost.decide(lost.propose(VOID, round="1"), "rejection")
    rows = projections(book)
    list(rebuild(book))
    assert (projections(book), len(rows["amended_rounds"])) == (rows, 1)


def test_a_bet_that_the_feed_lost_is_inserted_before_the_rounds_first_card(pit):
    opening, (_, *cards) = pit.feed.open(payouts="assumed"), pit.feed.round("1")
    pit.play(opening + cards + pit.feed.round("2"))
    insert = {"op": "insert", "with": {"type": "bet_placed", "amount": "10"}}
    assert pit.ask(insert | {"after": "e-9"}, round="1").status_code == 422
    pit.amend(insert | {"after": "e-1"}, round="1")
    assert (pit.owed(), pit.findings()) == (["25.00", "25.00"], [[], []])
    steps = pit.ana.get("/tables/BJ-1/rounds/1/replay").json["steps"]
    assert [step["event"]["type"] for step in steps[:2]] == ["bet_placed", "card_dealt"]
