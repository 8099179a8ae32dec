"""Slips of the hand at the count sheet."""

import re
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime, timedelta
from itertools import count

import pytest

from pitbook.access.service import get_user
from pitbook.cashier.counts.service import key_in
from pitbook.errors import ConflictError
from tests.console.reader import Reader, words
from tests.support.feed import Feed

DAY = "2026-03-14"
IDS = (f"k-{number}" for number in count())


@pytest.fixture
def cashier(app, caller, play):
    play(Feed().open("EUR", decimals=3, chips="5000", rules="vegas", shared=True))
    return Reader(app, caller("cashier"))


def key(cashier, form, sheet=DAY, **fields):
    return cashier.post(f"/counts/{form}?day={sheet}", id=next(IDS), **{"table": "BJ-1"} | fields)


def sheet_of(caller, day=DAY):
    caller("cashier").settle()
    return caller("cashier").all("/counts", day=day)[0]


@pytest.mark.parametrize(
    ("form", "fields", "said"),
    [
        ("fill", {"amount": "500", "slip": "1"}, "This is for 14 Mar 2026, so say when it was."),
        ("closer", {"chips": "500", "day": DAY}, "This is for 14 Mar 2026, so say when it was."),
        ("fill", {"amount": "5", "slip": "1", "at": "2026-03-16T20:00"}, "gaming day 16 Mar 2026"),
        ("drop", {"amount": "500", "day": "2062-03-14"}, "14 Mar 2062 has not begun."),
        ("opener", {"chips": "4000", "at": f"{DAY}T21:00"}, "opener of 5,000.000, at 20:00:01."),
        ("opener", {"chips": "4000", "at": f"{DAY}T19:00"}, "already has an opener of 5,000.000"),
        ("opener", {"chips": "1", "at": f"{DAY}T21:00", "table": "bj-1"}, 'no table "bj-1"'),
    ],
)
def test_a_slip_is_refused_and_records_nothing(cashier, caller, form, fields, said):
    assert said in words(key(cashier, form, **fields))
    assert len(caller("cashier").all("/tables/BJ-1/events")) == 1
    assert len(caller("cashier").all("/tables")) == 1


def test_the_api_refuses_a_drop_for_a_day_to_come(cashier, caller):
    drop = Feed().event("drop_counted", id="drop", amount="1", day="2062-03-14")
    answer = caller("cashier").post("/events", drop)
    assert (answer.status_code, answer.json["errors"][0]["field"]) == (422, "day")


@pytest.mark.parametrize("slip", [{"table": "bj-1"}, {"currency": "USD"}])
def test_a_programs_opener_makes_no_twin_and_changes_no_currency(cashier, book, slip):
    opener = {"id": "o", "type": "table_opened", "table": "BJ-1", "currency": "EUR", "chips": "1"}
    with pytest.raises(ConflictError):
        key_in(book, get_user(book, "cashier"), opener | slip)


def test_a_second_drop_asks_first(cashier, caller):
    key(cashier, "drop", amount="3,000.00", day=DAY, confirmed="")
    asked = key(cashier, "drop", amount="3000", day=DAY, confirmed="")
    assert "It already has a drop of 3,000.000. The two will be added up." in words(asked)
    assert sheet_of(caller)["drop"] == "3000.000"


def test_a_second_closer_asks_first(cashier):
    key(cashier, "closer", chips="4000", day=DAY, at=f"{DAY}T23:00")
    asked = key(cashier, "closer", chips="400", day=DAY, at=f"{DAY}T23:05", confirmed="")
    assert "It was counted at 4,000.000, at 23:00:00." in words(asked)


def test_every_entry_is_listed_and_can_be_corrected_or_struck(cashier, caller):
    key(cashier, "fill", amount="500", slip="7", at=f"{DAY}T21:00")
    key(cashier, "credit", amount="100", slip="8", at=f"{DAY}T21:30")
    key(cashier, "closer", chips="4000", day=DAY, at=f"{DAY}T23:00")
    for _ in range(2):
        key(cashier, "drop", amount="3000", day=DAY)

    def links():
        found = re.findall('href="(/counts/entry[^"]*)"', cashier.get("/counts", day=DAY).text)
        return [link.replace("&amp;", "&") for link in found]

    opener, fill, _credit, closer, _drop, drop_again = links()
    assert "Fill of 500.000" in words(cashier.get(fill))
    assert "Nothing is changed." in words(cashier.post(fill, amount="500", slip="7", reason="No"))
    for link, fields in (
        (opener, {"chips": "5100"}),
        (fill, {"amount": "50", "slip": "9"}),
        (closer, {"chips": "4100", "day": DAY}),
        (drop_again, {"strike": "yes"}),
    ):
        amendment = cashier.post(link, reason="Miskeyed", **fields).location.rpartition("/")[2]
        assert caller("operator").post(f"/amendments/{amendment}/approval").status_code == 200
    figures = [sheet_of(caller)[name] for name in ("opener", "fills", "closer", "drop")]
    assert figures == ["5100.000", "50.000", "4100.000", "3000.000"]
    assert len(links()) == 5
    assert "Fill of 50.000" in words(cashier.get(fill))


def test_an_entry_that_is_moved_to_another_day_is_listed_there_alone(cashier, caller):
    key(cashier, "drop", amount="3000", day=DAY)
    link = re.findall('href="(/counts/entry[^"]*)"', cashier.get("/counts", day=DAY).text)[-1]
    moved = cashier.post(link.replace("&amp;", "&"), amount="3000", day="2026-03-15", reason="Day")
    caller("operator").post(f"/amendments/{moved.location.rpartition('/')[2]}/approval")
    caller("operator").settle()
    listed = ["BJ-1 · Drop" in words(cashier.get("/counts", day=d)) for d in (DAY, "2026-03-15")]
    assert listed == [False, True]


def test_chips_that_went_missing_overnight_are_the_headline(cashier, caller):
    before = caller("cashier").get("/tables/BJ-1").json
    key(cashier, "closer", chips="5000", day=DAY, at=f"{DAY}T23:00")
    key(cashier, "opener", "2026-03-15", chips="4000", at="2026-03-15T20:00")
    after = caller("cashier").get("/tables/BJ-1").json
    kept = ("rules", "payouts", "tracked", "shared", "decimals", "open")
    assert [after[name] for name in kept] == [before[name] for name in kept]
    key(cashier, "closer", chips="4000", day="2026-03-15", at="2026-03-15T23:00")
    key(cashier, "drop", amount="0", day="2026-03-15")
    page = words(cashier.get("/counts", day="2026-03-15"))
    assert "BJ-1 opened with 1,000.000 EUR less than its last closer." in page.replace("\xa0", " ")


def test_yesterdays_entries_leave_the_table_as_it_is_today(app, caller, play):
    now = datetime.now(UTC)
    feed, cashier = Feed(start=(now - timedelta(minutes=2)).isoformat()), caller("cashier")
    play(feed.open(chips="5000"))
    desk, then = Reader(app, cashier), now - timedelta(days=2)
    day = (then - timedelta(hours=6)).date().isoformat()
    key(desk, "closer", day, chips="5000", day=day, at=then.isoformat())
    assert cashier.get("/tables/BJ-1").json["open"]
    play(feed.event("table_closed", chips="5000"))
    assert key(desk, "opener", day, chips="5000", at=f"{day}T06:00").status_code == 303
    assert not cashier.get("/tables/BJ-1").json["open"]


@pytest.fixture
def live(app, caller, play):
    """A table that is open now, the desk, and the gaming day before yesterday."""
    now = datetime.now(UTC)
    feed = Feed(start=(now - timedelta(minutes=2)).isoformat())
    play(feed.open(chips="5000", dealer="d-1"))
    day = (now - timedelta(days=2, hours=6)).date().isoformat()
    return feed, Reader(app, caller("cashier", "operator")), day


def test_a_late_closer_and_then_its_opener_leave_the_dealer_at_the_table(live, caller):
    _feed, desk, day = live
    assert key(desk, "closer", day, chips="1", day=day, at=f"{day}T23:00").status_code == 303
    assert key(desk, "opener", day, chips="1", at=f"{day}T12:00").status_code == 303
    table = caller("cashier").get("/tables/BJ-1").json
    assert (table["open"], table["dealer"]) == (True, "d-1")


def test_a_table_is_closed_when_it_is_retired_after_a_late_closer(live, caller):
    _feed, desk, day = live
    key(desk, "closer", day, chips="1", day=day, at=f"{day}T23:00")
    desk.post("/tables/BJ-1/retirement")
    assert not caller("cashier").get("/tables/BJ-1").json["open"]


def test_a_late_opener_does_not_open_a_table_whatever_closer_was_keyed_last(live, caller, play):
    feed, desk, day = live
    play(feed.event("table_closed", chips="5000"))
    key(desk, "closer", day, chips="1", day=day, at=f"{day}T12:00")
    assert key(desk, "opener", day, chips="1", at=f"{day}T13:00").status_code == 303
    assert not caller("cashier").get("/tables/BJ-1").json["open"]


def test_a_closer_that_is_timed_in_the_next_day_asks_first(cashier, caller):
    asked = key(cashier, "closer", chips="1", day=DAY, at="2026-03-15T21:00", confirmed="")
    assert "All play until 15 Mar 2026, 21:00:00 will count for 14 Mar 2026." in words(asked)
    assert sheet_of(caller)["closer"] is None


def test_a_drop_that_no_worker_has_settled_still_raises_the_question(cashier, caller):
    caller("feed").send(Feed().event("drop_counted", id="drop", amount="3000", day=DAY))
    asked = key(cashier, "drop", amount="3000", day=DAY, confirmed="")
    assert "It already has a drop of 3,000.000." in words(asked)


def test_of_cashiers_who_key_in_one_drop_at_once_only_the_first_is_not_asked(app, cashier, caller):
    def send(desk):
        drop = {"table": "BJ-1", "amount": "3000", "day": DAY, "confirmed": ""}
        return desk.post("/counts/drop", id=f"d-{id(desk)}", form_key="k", **drop).status_code

    desks = [Reader(app, caller("cashier", name=name)) for name in ("ana", "ben", "eve")]
    with ThreadPoolExecutor(3) as pool:
        assert sorted(pool.map(send, desks)) == [200, 200, 303]
    assert sheet_of(caller)["drop"] == "3000.000"


def test_five_thousand_is_never_taken_for_five(app, caller, play):
    play(Feed().open())
    desk = Reader(app, caller("cashier"))
    assert "can be read two ways" in words(key(desk, "drop", amount="5.000", day=DAY))
    key(desk, "drop", amount="5,000", day=DAY)
    assert sheet_of(caller)["drop"] == "5000.00"


def test_striking_an_opener_keeps_the_rules_that_rounds_were_played_under(app, caller, play):
    feed = Feed()
    events = feed.open(rules={"preset": "classic", "blackjack_pays": "6:5"})
    play(events + feed.open(chips="88") + feed.round("1", paid="25.00"))
    desk = Reader(app, caller("cashier"))
    amendment = desk.post("/counts/entry?table=BJ-1&event=e-2", strike="yes", reason="No").location
    assert "What players are owed does not change." in words(desk.get(amendment))
    assert caller("operator").post(f"{amendment}/approval").status_code == 200
    assert sheet_of(caller)["opener"] is None


@pytest.mark.parametrize("book_settings", [{"timezone": "Europe/Paris"}])
def test_an_entry_from_the_hour_that_the_clocks_repeat_can_be_corrected(app, caller, play):
    feed = Feed(start="2025-10-26T00:30:00Z")
    play(feed.open() + feed.event("fill_received", amount="500", slip="7"))
    typed = {"amount": "50", "slip": "7", "at": "2025-10-26T02:30:02", "reason": "Miskeyed"}
    answer = Reader(app, caller("cashier")).post("/counts/entry?table=BJ-1&event=e-2", **typed)
    assert answer.status_code == 303
    (change,) = caller("cashier").all("/amendments")[0]["changes"]
    assert change["with"] == {"amount": "50"}


def test_the_sheet_of_a_closed_month_leads_to_the_late_entry(app, caller, play):
    play(Feed().open())
    for name, step in (("ana", "closing"), ("ben", "closing/approval")):
        Reader(app, caller("compliance", name=name)).post(f"/months/2026-03/{step}")
    page = Reader(app, caller("cashier")).get("/counts", day=DAY, form="drop").text
    assert 'href="/months/2026-03/late?form=drop"' in page
    assert 'action="/counts/drop' not in page
