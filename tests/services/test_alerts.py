import json
from concurrent.futures import ThreadPoolExecutor
from decimal import Decimal

import pytest

from pitbook.alerts.detecting import detect_all, detect_some, detect_through
from pitbook.alerts.stretches import unread_tables
from pitbook.log.projector import Consumer
from pitbook.log.publishing import SYSTEM, publish
from pitbook.log.rebuilding import rebuild
from pitbook_domain.simulation import NO_ERRORS, USUAL_ERRORS, Faults, simulate
from tests.support.feed import Feed
from tests.support.service import until

NO_KINGS = Faults(missing=("K",))
READ = "SELECT seq FROM checkpoints WHERE consumer = 'detectors'"


@pytest.fixture
def alerts_after(book, play, caller):
    def play_and_detect(events):
        play(events)
        detect_all(book)
        return caller("operator").all("/alerts")

    return play_and_detect


@pytest.fixture
def alert(alerts_after):
    (alert,) = alerts_after(simulate(1, 60, seed=1, faults=NO_KINGS))
    return alert


def test_a_worker_alerts_on_live_and_imported_play(service, pitbook, tmp_path):
    service.start()
    operator = service.caller("operator")
    service.caller("feed").send(simulate(1, 200, seed=1, boxes=1, faults=NO_KINGS))
    (live,) = until(lambda: operator.all("/alerts"))
    assert (live["kind"], live["table"], live["topic"]) == ("shoe", "BJ-1", "K")

    events = simulate(1, 200, seed=2, prefix="OLD-", faults=Faults(missing=("5",)))
    (tmp_path / "old.jsonl").write_text("\n".join(map(json.dumps, events)))
    assert pitbook("import", tmp_path / "old.jsonl").returncode == 0
    (imported,) = until(lambda: operator.all("/alerts", table="OLD-1"))
    assert imported["message"].startswith("Fives may be missing from the shoes at table OLD-1")


def test_an_alert_links_to_the_rounds_that_its_numbers_come_from(alerts_after, caller):
    faults = Faults(dealt_as={"blackjack_pays": "6:5"})
    (alert,) = alerts_after(simulate(1, 200, seed=1, faults=faults, errors=NO_ERRORS))
    assert "blackjack pays 6:5" in alert["message"]
    rounds = caller("operator").get("/" + alert["rounds"]).json["items"]
    due = sum(Decimal(bet["due"]) for played in rounds for bet in played["bets"])
    assert len(rounds) == alert["seen"]
    assert alert["amounts"] == [{"currency": "EUR", "amount": str(-due)}]


def test_a_fault_that_goes_on_extends_one_alert_however_its_events_are_batched(alerts_after):
    events = list(simulate(1, 120, seed=1, faults=NO_KINGS, errors=NO_ERRORS))
    seen = [alerts_after(events[start : start + 137]) for start in range(0, len(events), 137)]
    at_once = alerts_after([event | {"table": "BJ-2"} for event in events])
    assert [alert["table"] for alert in at_once] == ["BJ-2", "BJ-1"]
    assert len({alerts[0]["to"] for alerts in seen if alerts}) > 3
    assert len({(a["from"], a["to"], a["seen"], a["trials"]) for a in at_once}) == 1


def test_whole_shoes_are_told_apart_so_that_one_missing_card_is_found(alerts_after):
    table = {"rules": {"decks": 2}, "boxes": 4, "faults": Faults(missing=("KS",))}
    (alert,) = alerts_after(simulate(1, 400, seed=1, **table))
    assert alert["topic"] == "KS"


def test_a_dealer_is_followed_from_table_to_table(alerts_after, caller):
    events = []
    for number in range(4):
        feed = Feed(f"BJ-{number}", f"2026-03-14T1{4 - number}:00:00Z")
        events += feed.open(dealer="d-1")
        for round in range(3):
            events += feed.round(f"a{round}", paid="35.00", player="p-friend")
            events += feed.round(f"b{round}", paid="25.00", player="p-other")
        events += feed.event("table_closed")
    (alert,) = [a for a in alerts_after(events) if a["player"]]
    assert (alert["dealer"], alert["player"], alert["table"]) == ("d-1", "p-friend", None)
    assert alert["seen"] == len(caller("operator").get("/" + alert["rounds"]).json["items"]) == 12


def overpaid_at(table, hour, **opening):
    """Six rounds in which one dealer pays a friend 100 too much."""
    feed = Feed(table, f"2026-03-14T{hour}:00:00Z")
    events = feed.open("HUF", dealer="d-1", **opening)
    for round in range(6):
        events += feed.round(f"a{round}", bet="1000", paid="2600", player="p-friend")
        events += feed.round(f"b{round}", bet="1000", paid="2500", player="p-other")
    return events + feed.event("table_closed")


def test_overpayments_at_tables_of_two_scales_add_up_exactly(alerts_after):
    alerts_after(overpaid_at("A", 10))
    (alert,) = [a for a in alerts_after(overpaid_at("B", 11, decimals=4)) if a["player"]]
    assert alert["amounts"] == [{"currency": "HUF", "amount": "1200.0000"}]
    assert "1,200.0000 HUF" in alert["message"]


def test_a_dealers_sum_that_was_kept_without_a_scale_takes_its_tables(alerts_after, owner):
    alerts_after(overpaid_at("A", 10, decimals=4))
    ((state,),) = owner.execute("SELECT state FROM dealer_detectors")
    assert b',{"HUF":4}]' in state
    owner.execute("UPDATE dealer_detectors SET state = %s", [state.replace(b',{"HUF":4}]', b"]")])
    (alert,) = [a for a in alerts_after(overpaid_at("B", 11)) if a["player"]]
    assert alert["amounts"] == [{"currency": "HUF", "amount": "1200.0000"}]


@pytest.mark.parametrize(("table", "amount"), [("B", "1.2345"), (None, "12.345")])
def test_an_alert_that_was_stored_without_a_scale_takes_its_tables(
    book, play, caller, table, amount
):
    play(Feed("Z").open("EUR"))
    play(Feed("Y").open("HUF", decimals=3))
    play(Feed("B").open("HUF", decimals=4))
    span = {"start": "2026-03-14T20:00:00Z", "end": "2026-03-14T21:00:00Z", "seen": 5, "trials": 5}
    stored = {"kind": "overpayments", "table": table, "amounts": {"HUF": 12345}, **span}
    publish(book, "alerts", SYSTEM, "alert_raised", {"number": 1, "lead": stored}, "AL-1")
    (alert,) = caller("operator").all("/alerts")
    assert alert["amounts"] == [{"currency": "HUF", "amount": amount}]
    assert f"{amount} HUF" in alert["message"]


def test_counts_that_keep_falling_short_are_caught_once_counted(alerts_after):
    faults = Faults(short_count=20)
    (alert,) = alerts_after(simulate(1, 60, seed=1, round_seconds=3600, faults=faults))
    assert (alert["from"], alert["to"]) == ("2025-01-06T06:00:00Z", "2025-01-12T06:00:00Z")
    assert "short on 6 of 6 days, by 1,200.00 EUR" in alert["message"]


def test_honest_tables_raise_nothing_with_no_suits_no_shuffles_or_few_rounds(alerts_after):
    events = [
        *simulate(1, 300, seed=1, prefix="A", suits=False),
        *simulate(1, 300, seed=2, prefix="B", shuffles=False, payouts="cashier"),
        *simulate(1, 1, seed=3, prefix="C", errors=USUAL_ERRORS.times(100)),
        *Feed("D").open(tracked=False),
    ]
    assert alerts_after(events) == []


def test_a_payout_that_follows_its_rounds_end_is_no_error(book, alerts_after):
    feed = Feed()
    alerts_after(feed.open(dealer="d-1"))
    for number in range(15):
        alerts_after(feed.round(str(number)))
        found = alerts_after(feed.event("payout_made", round=str(number), amount="25.00"))
    assert [alert["kind"] for alert in found if alert["kind"] != "shoe"] == []


def test_a_face_down_card_of_an_open_round_is_not_looked_at(alerts_after, owner):
    remembered = []
    for table, hole in (("A", "KS"), ("B", "2C")):
        feed = Feed(table)
        events = feed.open() + feed.round("1", paid="25.00")
        alerts_after(events + feed.deal("2", "5H 6H", dealer=f"9H {hole}"))
        query = "SELECT state FROM table_detectors WHERE stream = %s"
        remembered += owner.execute(query, (f"table:{table}",)).fetchone()
    assert remembered[0] == remembered[1]
    assert b'"KD"' in remembered[0]
    assert b'"5H"' not in remembered[0]


def test_a_table_is_not_read_again_while_one_round_stays_open(
    alerts_after, book, play, monkeypatch
):
    def waiting():
        with book.connection() as connection:
            return [table.stream for table in unread_tables(connection)]

    monkeypatch.setattr("pitbook.alerts.stretches._GRACE_SECONDS", 3600)
    feed = Feed()
    alerts_after(feed.open() + feed.round("1", paid="25.00"))
    play(feed.deal("2"))
    assert waiting() == []
    play(feed.finish("2", paid="25.00"))
    assert waiting() == ["table:BJ-1"]


def test_rounds_inside_a_reopened_one_are_read_once_the_table_is_silent(
    alerts_after, owner, monkeypatch
):
    monkeypatch.setattr("pitbook.alerts.stretches._GRACE_SECONDS", 0)
    feed = Feed()
    alerts_after(feed.open())
    events = feed.deal("left") + [e for n in range(5) for e in feed.round(str(n), paid="25.00")]
    alerts_after(events + feed.event("card_dealt", round="left", to="dealer", face_down=True))
    assert owner.execute(READ).fetchall() == [(feed.count,)]


def test_a_workers_run_does_not_chase_live_play(book, play, owner, monkeypatch):
    feed = Feed()
    play(feed.open() + feed.round("1", paid="25.00"))
    first_round_ends = feed.count

    def and_play_goes_on(_book, _alerts):
        with ThreadPoolExecutor(1) as thread:
            thread.submit(play, feed.round(str(feed.count), paid="25.00")).result()

    monkeypatch.setattr("pitbook.alerts.detecting.raise_alerts", and_play_goes_on)
    detect_some(book)
    assert owner.execute(READ).fetchall() == [(first_round_ends,)]


@pytest.mark.parametrize("bound", ["stretches.STRETCH_EVENTS", "detecting._PASS_ROUNDS"])
def test_a_workers_run_reads_a_backlog_to_its_end(book, play, owner, monkeypatch, bound):
    monkeypatch.setattr(f"pitbook.alerts.{bound}", 20)
    monkeypatch.setattr("pitbook.alerts.detecting._RUN_SECONDS", 3600)
    play(events := list(simulate(3, 20, seed=1, errors=NO_ERRORS)))
    detect_some(book)
    assert sum(seq for (seq,) in owner.execute(READ)) == len(events)


def test_a_workers_run_takes_one_short_pass_while_settling_is_far_behind(
    book, play, caller, owner, monkeypatch
):
    monkeypatch.setattr("pitbook.alerts.detecting._BUSY_BACKLOG", 0)
    monkeypatch.setattr("pitbook.alerts.detecting._BUSY_PASS_ROUNDS", 20)
    play(simulate(3, 20, seed=1, errors=NO_ERRORS))
    caller("feed").send(Feed("UNSETTLED").open())
    detect_some(book)
    assert len(owner.execute(READ).fetchall()) == 1


def test_the_largest_amounts_do_not_stop_the_detectors(alerts_after, book):
    feed = Feed()
    events = feed.open()
    for number in range(400):
        events += feed.round(str(number), bet="900000000000.00", paid="990000000000.00")
        events += feed.event("payout_made", round=str(number), amount="990000000000.00")
    (alert,) = [alert for alert in alerts_after(events) if alert["kind"] == "other_rule"]
    assert Decimal(alert["amounts"][0]["amount"]) == -270_000_000_000 * alert["seen"]


def test_a_stacked_suitless_table_is_remembered_whole_and_raises_few_alerts(alerts_after):
    feed = Feed()
    alerts_after(feed.open(payouts="cashier"))
    for day in "ab":
        rounds = (feed.round(f"{day}{n}", "K K", "9 T") for n in range(90))
        found = alerts_after([event for events in rounds for event in events])
    assert 0 < len(found) <= 4
    assert {alert["trials"] for alert in found} == {720}


def test_the_detectors_go_on_from_a_state_that_they_cannot_read(alerts_after, owner):
    events = list(simulate(1, 80, seed=1, faults=NO_KINGS))
    assert alerts_after(events[:100]) == []
    owner.execute("""UPDATE table_detectors SET state = '{"shoes": 1}'""")
    assert [alert["topic"] for alert in alerts_after(events[100:])] == ["K"]


def test_a_rebuild_or_detectors_of_a_new_version_raise_nothing_twice(
    book, owner, caller, alert, monkeypatch
):
    operator = caller("operator")
    answered = operator.post(f"/alerts/{alert['id']}/dismissal", {"reason": "New decks."}).json
    known = owner.execute("SELECT state FROM table_detectors").fetchall()
    list(rebuild(book))
    monkeypatch.setattr("pitbook.alerts.detecting.DETECTORS", Consumer("detectors", "2"))
    with ThreadPoolExecutor(3) as workers:
        list(workers.map(detect_all, [book] * 3))
    assert operator.all("/alerts") == [answered]
    assert owner.execute(READ.replace("seq", "version")).fetchall() == [("2",)]
    assert owner.execute("SELECT state FROM table_detectors").fetchall() == known


def test_an_operator_acknowledges_and_then_dismisses_with_reasons(caller, alert):
    operator, path = caller("operator"), f"/alerts/{alert['id']}"
    first = operator.post(f"{path}/acknowledgement", {"reason": "<b>Checking</b>"}).json
    assert (first["status"], first["decided_by"]) == ("acknowledged", "operator")
    assert caller("compliance").get(path).json["reason"] == "<b>Checking</b>"
    assert operator.post(f"{path}/acknowledgement", {"reason": "Again."}).status_code == 409
    assert operator.post(f"{path}/dismissal", {"reason": "Mended."}).json["status"] == "dismissed"
    assert operator.post(f"{path}/acknowledgement", {"reason": "No."}).status_code == 409
    assert operator.all("/alerts", status="open") == []


@pytest.mark.parametrize(
    ("role", "alert_id", "body", "status"),
    [
        ("compliance", "AL-1", {"reason": "x"}, 403),
        ("operator", "AL-1", {}, 422),
        ("operator", "AL-1", {"reason": "  "}, 422),
        ("operator", "AL-2", {"reason": "x"}, 404),
        ("operator", "AL-" + "9" * 30, {"reason": "x"}, 404),
    ],
)
def test_an_answer_that_is_refused_changes_nothing(caller, alert, role, alert_id, body, status):
    assert caller(role).post(f"/alerts/{alert_id}/dismissal", body).status_code == status
    assert caller("operator").all("/alerts") == [alert]


def test_alerts_are_filtered_paged_and_given_in_french(alerts_after, caller):
    alerts_after(simulate(3, 60, seed=1, faults=NO_KINGS))
    compliance = caller("compliance")
    assert [alert["id"] for alert in compliance.all("/alerts", limit=1)] == ["AL-3", "AL-2", "AL-1"]
    assert compliance.all("/alerts", day="2025-01-07") == []
    (alert,) = compliance.all("/alerts", day="2025-01-06", table="BJ-2", lang="fr")
    assert alert["message"].startswith("Il manque peut-être des rois dans les sabots")
    assert caller("cashier").get("/alerts").status_code == 403


def test_a_days_report_waits_for_the_detectors_on_that_day_alone(book, play, owner, monkeypatch):
    monkeypatch.setattr("pitbook.alerts.stretches.STRETCH_EVENTS", 300)
    play(simulate(1, 200, seed=1, round_seconds=1800))
    ((first_day, last_seq),) = owner.execute("SELECT min(day), max(seq) FROM rounds")
    detect_through(book, first_day)
    ((of_that_day,),) = owner.execute("SELECT max(seq) FROM rounds WHERE day = %s", [first_day])
    ((read,),) = owner.execute(READ)
    assert of_that_day <= read < last_seq / 2
