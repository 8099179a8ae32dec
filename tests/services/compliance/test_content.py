from datetime import timedelta
from decimal import Decimal

import pytest

from pitbook.compliance.sections import amendments
from pitbook_domain.simulation import Faults, simulate
from tests.services.compliance.sample import pdf_pages
from tests.support.feed import Feed

LOSING = {"cards": "TS 8D"}


def picked(rows, *names):
    return [tuple(row[name] for name in names) for row in rows]


def at_cage(name, kind, amount, player="p-1", **more):
    where = {"cage": "main", "currency": "EUR", "at": "2026-03-14T22:00:00Z"}
    return {"id": name, "type": kind, "amount": amount, "player": player, **where, **more}


def test_a_day_with_no_play_says_so(issue, officer):
    report = issue()
    assert report["summary"] == "There was no play on this day."
    assert (report["totals"], report["version"], report["complete"]) == ([], 1, True)
    (page,) = pdf_pages(officer.get("/reports/daily/2026-03-14", format="pdf", lang="fr").data)
    assert "Aucun jeu n’a eu lieu ce jour-là." in page


@pytest.mark.parametrize("book_settings", [{"timezone": "Europe/Paris"}])
@pytest.mark.parametrize(
    ("day", "next_day", "start", "end"),
    [
        ("2025-03-29", "2025-03-30", "2025-03-29T05:00:00Z", "2025-03-30T04:00:00Z"),
        ("2025-10-25", "2025-10-26", "2025-10-25T04:00:00Z", "2025-10-26T05:00:00Z"),
    ],
    ids=["23 hours", "25 hours"],
)
def test_rounds_land_in_the_day_of_their_first_event(play, issue, day, next_day, start, end):
    feed = Feed(start=start)
    play(feed.open() + feed.round("first", bet="1.00", **LOSING))
    feed.at = Feed(start=end).at - timedelta(seconds=3)
    play(feed.round("straddles", bet="20.00", **LOSING) + feed.round("next", bet="300", **LOSING))
    report = issue(day)
    assert (report["from"], report["to"]) == (start, end)
    assert picked(report["totals"], "rounds", "win") == [(2, "21.00")]
    assert picked(issue(next_day)["totals"], "win", "win_month_to_date") == [("300.00", "321.00")]


def test_currencies_have_totals_of_their_own(play, issue):
    euro, yen = Feed(), Feed("JP-1")
    play(euro.open() + euro.round("1", **LOSING) + yen.open("JPY") + yen.round("1", bet="1000"))
    assert picked(issue()["totals"], "currency", "win") == [("EUR", "10.00"), ("JPY", "-1500")]


def test_dealers_are_charged_with_their_own_errors(play, issue):
    feed = Feed()
    play(feed.open(dealer="d-1") + feed.round("1", paid="22.00") + feed.round("2", paid="25.00"))
    play(feed.event("dealer_changed", dealer="d-2") + feed.round("3", paid="30.00"))
    report = issue()
    assert picked(report["dealers"], "dealer", "rounds", "errors", "underpaid", "overpaid") == [
        ("d-1", 2, 1, "3.00", "0.00"),
        ("d-2", 1, 1, "0.00", "5.00"),
    ]
    assert picked(report["exceptions"], "round", "code", "amount") == [
        ("1", "mispaid", "3.00"),
        ("3", "mispaid", "-5.00"),
    ]


def test_theoretical_win_is_the_house_edge_on_the_stakes(play, issue):
    feed = Feed()
    rules = {"hole_card": "peek", "surrender": "none"}
    play(feed.open(rules=rules, dealer="d-1") + feed.round("1", bet="10000.00", **LOSING))
    report = issue()
    (figure,) = {report[part][0]["theoretical_win"] for part in ("totals", "tables", "dealers")}
    # The published edge of this game is 0.426%.
    assert abs(Decimal(figure) - Decimal("42.60")) <= 4


def test_a_report_says_where_the_theoretical_win_leaves_bets_out(play, issue):
    plain, lucky = Feed("PLAIN"), Feed("LUCKY")
    play(plain.open() + plain.round("1"))
    assert "not_modelled" not in issue()
    events = lucky.open(rules={"side_bets": {"lucky": None}})
    events += lucky.event("bet_placed", round="1", amount="5", player="p-1")
    events[-1]["kind"] = "lucky"
    play(events + lucky.round("1"))
    report = issue()
    assert report["not_modelled"] == ["LUCKY"]
    assert report["summary"].endswith("side bets with no odds, at: LUCKY.")


def test_voids_open_rounds_and_large_wins_are_named(play, issue):
    feed = Feed()
    play(feed.open() + feed.deal("1") + feed.event("round_voided", round="1", reason="Misdeal"))
    play(
        feed.round("2", bet="8000.00", paid="20000.00") + feed.round("3", bet="6000", paid="15000")
    )
    play(feed.deal("4", "TS 5D") + feed.deal("5"))
    report = issue()
    voids = [row for row in report["exceptions"] if row["kind"] == "void"]
    assert picked(voids, "round", "amount", "message") == [("1", "10.00", "Misdeal")]
    assert picked(report["large_wins"], "round", "player", "won") == [("2", "p-1", "12000.00")]
    assert picked(report["open_rounds"], "round", "status", "code") == [
        ("4", "held", "incomplete"),
        ("5", "open", None),
    ]
    assert report["totals"][0]["in_play"] == "20.00"


@pytest.mark.parametrize(
    ("book_settings", "players"),
    [
        ({}, ["out", "over"]),
        ({"large_cash_inclusive": "true"}, ["exact", "out", "over"]),
        ({"large_cash": "2000", "large_cash_tenders": "card, cheque"}, ["card"]),
    ],
)
def test_large_cash_follows_its_settings_and_is_never_netted(play, issue, players):
    feed = Feed()
    play(feed.open() + feed.event("chips_bought", amount="6000.00", player="over"))
    play(
        [
            at_cage("1", "chips_bought", "4000.01", "over"),
            at_cage("2", "chips_cashed", "9000.00", "over"),
            at_cage("3", "chips_bought", "10000.00", "exact"),
            at_cage("4", "chips_bought", "20000.00", "card", tender="card"),
            at_cage("5", "chips_cashed", "10000.01", "out"),
            at_cage("6", "chips_bought", "50000.00", "tomorrow", at="2026-03-15T06:00:00Z"),
        ]
    )
    assert [row["player"] for row in issue()["large_cash"]] == players


def test_large_cash_is_as_amended(play, issue, amend, officer):
    play([at_cage("1", "chips_bought", "6000.00"), at_cage("2", "chips_bought", "6000.00", "p-2")])
    assert issue()["large_cash"] == []
    amend({"op": "replace", "event": "2", "with": {"player": "p-1"}}, cage="main")
    assert officer.get("/reports/daily/2026-03-14/versions").json["stale"]
    report = issue()
    assert picked(report["large_cash"], "player", "cash_in") == [("p-1", "12000.00")]
    assert picked(report["exceptions"], "before", "after") == [
        ({"2.player": "p-2"}, {"2.player": "p-1"})
    ]
    amend({"op": "strike", "event": "2"}, cage="main")
    assert issue()["large_cash"] == []


@pytest.mark.parametrize(
    ("window", "is_flagged"), [(amendments.NEW_USER, True), (timedelta(), False)]
)
def test_an_amendment_has_both_names_and_flags_a_new_approver(
    play, issue, amend, monkeypatch, window, is_flagged
):
    monkeypatch.setattr(amendments, "NEW_USER", window)
    feed = Feed()
    play(feed.open() + feed.round("1", **LOSING))
    name = amend({"op": "replace", "event": "e-5", "with": {"card": "TD"}}, table="BJ-1", round="1")
    row = issue()["exceptions"][0]
    assert picked([row], "amendment", "proposed_by", "approved_by", "amount", "new_approver") == [
        (name, "olga", "omar", "20.00", is_flagged)
    ]
    assert row["before"] == {"status": "settled", "owed": "0.00", "e-5.card": "8D"}
    assert row["after"] == {"status": "settled", "owed": "20.00", "e-5.card": "TD"}


def test_a_dispute_is_reported_with_its_cost_but_not_its_claim(play, issue, amend, caller):
    feed, operator = Feed(), caller("operator")
    play(feed.open() + feed.round("1", **LOSING))
    claim = {"table": "BJ-1", "round": "1", "claim": "Mrs Dupont had twenty.", "amount": "20.00"}
    name = operator.post("/disputes", claim).json["id"]
    assert picked(issue()["disputes"], "id", "status", "amount") == [(name, "open", "20.00")]
    amend({"op": "adjust", "box": 1, "amount": "5.00"}, table="BJ-1", round="1", dispute=name)
    operator.post(f"/disputes/{name}/resolution", {"outcome": "goodwill", "reason": "A regular."})
    report = issue()
    assert picked(report["disputes"], "outcome", "cost") == [("goodwill", "5.00")]
    assert "Dupont" not in str(report)


def test_alerts_on_the_days_play_are_in_its_first_version(caller, issue):
    caller("feed").send(simulate(1, 100, seed=1, faults=Faults(missing=("K",))))
    assert ("shoe", "BJ-1", "open") in picked(
        issue("2025-01-06")["alerts"], "kind", "table", "status"
    )
