"""The simulator's online tables, held against the judge."""

from collections import Counter
from dataclasses import replace
from datetime import UTC, datetime, time
from zoneinfo import ZoneInfo

import pytest

from pitbook_domain.admission.body import shape_rows
from pitbook_domain.admission.screening import Screening
from pitbook_domain.gaming_day import Calendar
from pitbook_domain.side_bets import SIDE_BETS
from pitbook_domain.simulation import NO_ERRORS, USUAL_ERRORS, TablePlan, simulate
from pitbook_domain.simulation.judged import judged_rounds
from tests.domain.own_side_bets import OWN
from tests.domain.test_simulation import EAGER, FINDING_OF

RESTLESS = replace(EAGER, cash_out=0.06, time_out=0.1, bonus=0.1, free_bet=0.2)
ONLINE = {"habits": RESTLESS, "other_currencies": ("USD", "JPY", "BTC"), "brands": ("a", "b")}
EVERY_BET = dict.fromkeys(SIDE_BETS, "standard") | OWN
ODD_CHIPS = {"chip": "2", "min_bet": "15"}
# Each with what its play must have shown, so that the agreement is not an empty one.
TABLES = {
    "live": ({"rules": "live"}, {"cashed_out", "free_won"}),
    "common-hand": ({"rules": "common-hand", "boxes": 12}, {"side_won", "cashed_out"}),
    "free-bet": ({"rules": "free-bet"}, {"free_won", "dealer_22"}),
    "shared": ({"rules": "free-bet", "shared": 0.6}, {"free_won"}),
    "shared-common": ({"rules": "common-hand", "shared": 0.6}, {"side_won"}),
    "charlie": (
        {"rules": {"preset": "free-bet", "charlie": 5, "hole_card": "none", **ODD_CHIPS}},
        {"charlie"},
    ),
    "infinite": (
        {"rules": {"decks": "infinite", "surrender_against_ace": False, "side_bets": EVERY_BET}},
        {"side_won", "surrender"},
    ),
}


@pytest.mark.parametrize("name", TABLES)
def test_the_judge_and_the_simulator_agree_on_every_bet(name):
    table, reasons = TABLES[name]
    plan = TablePlan(name="T", **{"boxes": 5, "errors": USUAL_ERRORS.times(10)} | ONLINE | table)
    seen = set()
    for played, dealt in judged_rounds(plan, 400, seed=1):
        bets = played.sheet.bets
        assert [(b.box, b.player, b.staked, b.owed, b.paid) for b in bets] == dealt.bets, dealt
        codes = {finding.code for finding in played.sheet.findings}
        if dealt.error in FINDING_OF:
            assert {FINDING_OF[dealt.error]} <= codes <= {FINDING_OF[dealt.error], "mispaid"}, dealt
        else:
            assert codes == set(), dealt
        seen |= {line.why for bet in bets for line in bet.lines}
    assert reasons <= seen


def test_an_online_feed_is_admitted_and_has_all_that_such_a_feed_tells():
    table = {"rules": "common-hand", "shared": 0.2, "boxes": 20, "errors": NO_ERRORS}
    events = list(simulate(1, 30, seed=1, **table, **ONLINE))
    rows, misshapen = shape_rows(enumerate(events, 1))
    _, refused = Screening({}, Calendar(ZoneInfo("UTC"), time(6)), datetime.now(UTC)).screen(rows)
    assert misshapen + refused == []

    def told(field):
        return {event[field] for event in events if field in event}

    assert told("currency") == {"EUR", "USD", "JPY", "BTC"}
    assert (told("brand"), told("funding")) == ({"a", "b"}, {"bonus", "free"})
    assert (told("cause"), told("shared")) == ({"timeout", "disconnect"}, {True})
    stakes = [event for event in events if event["type"] == "bet_placed"]
    assert len(told("reference")) == len(stakes)
    dealt = {(e["round"], box) for e in events for box in e.get("boxes", ())}
    assert dealt > {(stake["round"], stake["box"]) for stake in stakes}


def test_an_infinite_deck_gives_more_copies_than_any_shoe_and_is_never_shuffled():
    events = list(simulate(1, 100, seed=1, rules={"decks": "infinite"}))
    assert min(Counter(e["card"] for e in events if e["type"] == "card_dealt").values()) > 8
    assert "shoe_shuffled" not in {event["type"] for event in events}
