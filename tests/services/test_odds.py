import json
from unittest.mock import patch

import pytest

from pitbook.integrity.resettling import resettle
from pitbook.integrity.verifying import verify
from pitbook.odds import wagers
from pitbook.rounds import settlements
from pitbook_domain.odds.wagers import Expectation
from pitbook_domain.simulation import BY_THE_BOOK, NO_ERRORS, simulate
from tests.support.feed import Feed
from tests.support.judges import even_money_for_blackjack
from tests.support.service import until

DAYS = {"from": "2026-03-14", "to": "2026-03-15"}


@pytest.fixture
def operator(caller):
    return caller("operator")


def doubled(feed, round):
    """100.00 doubled on 11, and lost."""
    events = feed.deal(round, "6S 5D", bet="100") + feed.event("doubled", round=round)
    return (
        events + feed.event("card_dealt", round=round, to="player", card="2S") + feed.finish(round)
    )


def test_the_command_gives_the_edge_of_any_rules_with_no_book(pitbook):
    rules = {"preset": "atlantic-city", "surrender": "none"}
    shown = json.loads(pitbook("edge", json.dumps(rules), "--json").stdout)
    assert shown["house_edge"] == pytest.approx(0.447, abs=0.04)
    assert shown["side_bets"]["perfect_pairs"]["house_edge"] == 4.0964


@pytest.mark.parametrize(
    ("rules", "cause"),
    [
        ("monaco", "is no preset"),
        ('{"decks": 9}', "rules.decks"),
        ('{"deks": 1}', "deks"),
        ("{", "JSON"),
    ],
)
def test_bad_rules_are_refused_by_name(rules, cause, pitbook, operator):
    answer = operator.get("/edge", rules=rules)
    assert answer.status_code in (400, 422)
    assert cause in answer.text
    if rules == "monaco":
        assert pitbook("edge", rules).returncode == 2


def test_a_tables_edge_is_that_of_its_rules_now(play, operator):
    feed = Feed()
    play(feed.open() + feed.event("rules_changed", rules="vegas"))
    assert operator.get("/tables/BJ-1/edge").json == operator.get("/edge", rules="vegas").json
    assert operator.get("/tables/BJ-9/edge").status_code == 404


def test_theoretical_win_is_the_edge_on_first_stakes_and_side_bets(play, operator):
    feed = Feed()
    events = feed.open(rules="vegas", dealer="d-1") + doubled(feed, "1")
    events += feed.event("dealer_changed", dealer="d-2")
    events += feed.event("bet_placed", round="2", amount="50", player="p-1")
    events[-1]["kind"] = "perfect_pairs"
    events += feed.round("2", bet="1000") + feed.event("bet_placed", round="3", amount="500")
    play(events + feed.event("round_voided", round="3", reason="misdeal") + feed.deal("4"))
    odds = operator.get("/edge", rules="vegas").json
    edge, pairs = odds["house_edge"], odds["side_bets"]["perfect_pairs"]["house_edge"]
    first, second = operator.all("/wins", by="dealer", limit=1, **DAYS)
    assert (first["dealer"], first["win"], first["theoretical_win"]) == (
        "d-1",
        "200.00",
        f"{edge:.2f}",
    )
    assert float(first["band_high"]) == pytest.approx(
        float(edge) + 257.6 * float(odds["standard_deviation"]), abs=0.1
    )
    assert (second["rounds"], second["win"]) == (2, "-1450.00")
    assert second["theoretical_win"] == f"{10 * edge + pairs / 2:.2f}"
    assert operator.get("/wins", **{"from": "2026-03-15", "to": "2026-03-14"}).status_code == 422


def test_kept_sums_are_used_until_their_day_changes(book, play, operator, caller, monkeypatch):
    def dealers():
        operator.settle()
        return [
            (row["dealer"], row["rounds"]) for row in operator.all("/wins", by="dealer", **DAYS)
        ]

    feed = Feed()
    play(feed.open(rules="vegas", dealer="d-1") + feed.round("1"))
    wagers.keep_wagers(book)
    with monkeypatch.context() as patched:
        patched.setattr(wagers, "_sum_day", None)
        assert dealers() == [("d-1", 1)]
    play(feed.round("2"))
    assert dealers() == [("d-1", 2)]
    wagers.keep_wagers(book)
    change = {"op": "replace", "event": "e-1", "with": {"dealer": "d-9"}}
    amendment = {"table": "BJ-1", "reason": "Wrong badge", "changes": [change]}
    proposed = caller("cashier").post("/amendments", amendment).json
    operator.post(f"/amendments/{proposed['id']}/approval")
    assert dealers() == [("d-9", 2)]


def test_a_worker_works_the_odds_out_ahead(book, play, service, owner):
    feed = Feed()
    play(feed.open(rules="vegas") + feed.round("1"))
    service.start("jobs", "scheduler")
    until(lambda: owner.execute("SELECT FROM wagers_cache").fetchall())
    until(lambda: owner.execute("SELECT count(*) FROM odds_cache").fetchone() == (1,))

    play(Feed("BJ-2").open(rules="european"))
    until(lambda: owner.execute("SELECT count(*) FROM odds_cache").fetchone() == (2,))


def test_a_fair_table_is_within_chance_and_one_that_never_wins_is_not(play, operator):
    play(simulate(1, 300, seed=7, rules="vegas", errors=NO_ERRORS, habits=BY_THE_BOOK))
    rigged = Feed("BJ-9")
    play(rigged.open(rules="vegas") + [e for n in range(20) for e in rigged.round(str(n))])
    tables = operator.all("/wins", **{"from": "2020-01-01", "to": "2030-01-01"})
    assert [(t["table"], t["within_chance"]) for t in tables] == [("BJ-1", True), ("BJ-9", False)]


def test_tables_of_different_scales_add_up_exactly(book, play, operator):
    cents, fine = Feed("BJ-1"), Feed("BJ-2")
    play(cents.open(rules="vegas", dealer="d-1") + cents.round("1", bet="10"))
    huge = "900000000000.00000002"
    play(fine.open(rules="vegas", dealer="d-1", decimals=8) + fine.round("1", bet=huge))
    edge = operator.get("/edge", rules="vegas").json["house_edge"]
    for _ in ("summed afresh", "kept"):
        tables = operator.all("/wins", **DAYS)
        assert [table["win"] for table in tables] == ["-15.00", "-1350000000000.00000003"]
        (both,) = operator.all("/wins", by="dealer", **DAYS)
        assert (both["staked"], both["win"]) == ("900000000010.00000002", "-1350000000015.00000003")
        assert float(both["theoretical_win"]) == pytest.approx(9e9 * float(edge), rel=1e-3)
        wagers.keep_wagers(book)


def test_an_expectation_keeps_its_worth_at_a_wider_scale():
    whole = Expectation(1, 1000, 20, mean=5.0, variance=9.0, decimals=0)
    assert whole + Expectation(1, 150, -150, 1.0, 4.0, 2) + Expectation() == Expectation(
        2, 100150, 1850, mean=501.0, variance=90004.0, decimals=2
    )


def test_kept_sums_follow_the_stored_verdict_when_it_is_resettled(book, play, operator):

    feed = Feed()
    with patch.object(settlements, "judge", even_money_for_blackjack):
        play(feed.open(rules="vegas") + feed.round("1") + feed.deal("2"))
    wagers.keep_wagers(book)
    assert [table["win"] for table in operator.all("/wins", **DAYS)] == ["-10.00"]
    resettle(book, "test", verify(book).divergences, "A blackjack was paid 1:1.")
    assert [table["win"] for table in operator.all("/wins", **DAYS)] == ["-15.00"]


def test_a_bet_with_no_odds_has_no_figure_and_every_answer_says_why(play, operator, pitbook):
    rules = {"preset": "vegas", "side_bets": {"lucky": None, "bust_it": "standard"}}
    feed = Feed()
    events = feed.open(rules=rules) + feed.event("bet_placed", round="1", amount="5", player="p-1")
    events[-1]["kind"] = "lucky"
    play(events + feed.round("1"))
    edge = operator.get("/tables/BJ-1/edge").json
    assert (list(edge["side_bets"]), list(edge["not_modelled"])) == (["bust_it"], ["lucky"])
    assert edge["not_modelled"]["lucky"] in pitbook("edge", json.dumps(rules)).stdout
    ((why,),) = [table["not_modelled"] for table in operator.all("/wins", **DAYS)]
    assert "5.00 EUR have no theoretical win" in why


def test_each_currency_has_a_win_and_a_theory_of_its_own(book, play, operator):
    feed = Feed()
    events = feed.open(rules="vegas") + feed.event("bet_placed", round="1", amount="10", player="a")
    events += feed.event("bet_placed", round="1", amount="20000", player="b", currency="JPY")
    play(events + feed.round("1", bet="90"))
    edge = operator.get("/edge", rules="vegas").json["house_edge"]
    for _ in ("summed afresh", "kept"):
        rows = operator.all("/wins", **DAYS)
        assert [(row["currency"], row["win"], row["theoretical_win"]) for row in rows] == [
            ("EUR", "-150.00", f"{edge:.2f}"),
            ("JPY", "-30000", f"{200 * edge:.0f}"),
        ]
        wagers.keep_wagers(book)
