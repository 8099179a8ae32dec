"""An empty book's first steps, and the life of a table."""

from datetime import UTC, datetime, timedelta

import pytest

from pitbook.calendars import hold_calendar
from tests.console.reader import Reader, words
from tests.support.feed import Feed

NEW = {"table": "BJ-4", "currency": "eur", "kind": "untracked", "preset": "vegas"}


@pytest.fixture
def admin(app, caller):
    return Reader(app, caller("admin"))


def test_an_empty_book_leads_its_admin_through_the_first_steps(admin, book, caller):
    assert admin.get("/").location == "/setup"
    assert "Operator: 2 Cashier: 1 Compliance: 1" in words(admin.get("/setup"))
    paris = {"timezone": "Europe/Paris", "day_starts": "08:00"}
    assert admin.post("/setup/calendar", **paris | {"timezone": "../x"}).status_code == 422
    assert admin.post("/setup/calendar", **paris).status_code == 303
    hold_calendar(book)
    assert (book.calendar.zone.key, str(book.calendar.day_starts)) == ("Europe/Paris", "08:00:00")
    caller("operator", "cashier"), caller("operator", "compliance")
    assert admin.post("/tables", **NEW).status_code == 303
    hold_calendar(book)
    assert "The book is ready for play." in words(admin.get("/setup"))
    assert admin.post("/setup/calendar", **paris | {"day_starts": "09:00"}).status_code == 409
    assert admin.get("/").location != "/setup"


def test_a_table_is_added_once_in_any_letter_case(admin, caller):
    admin.post("/tables", **NEW, decks="8", min_bet="5", dealer_hits_soft_17="False")
    assert 'already has the table "BJ-4"' in words(admin.post("/tables", **NEW | {"table": "bj-4"}))
    (table,) = caller("cashier").all("/tables")
    assert (table["currency"], table["tracked"]) == ("EUR", False)
    chosen = {"decks": 8, "min_bet": "5.00", "dealer_hits_soft_17": False, "hole_card": "peek"}
    assert chosen.items() <= table["rules"].items()


def test_setting_up_changes_only_what_was_chosen(admin, caller, play):
    feed = Feed()
    play(feed.open(rules="common-hand", dealer="d-1") + feed.round("1", paid="25.00"))
    before = caller("cashier").get("/tables/BJ-1").json
    assert "Cards that make a Charlie 6" in words(admin.get("/tables/BJ-1"))
    admin.post("/tables/BJ-1/setup", kind="reported", blackjack_pays="6:5")
    admin.post("/tables/BJ-1/setup", kind="cashier")
    after = caller("cashier").get("/tables/BJ-1").json
    assert after["rules"] == before["rules"] | {"blackjack_pays": "6:5"}
    assert (after["payouts"], after["dealer"]) == ("cashier", "d-1")
    assert caller("cashier").get("/tables/BJ-1/rounds/1").json["findings"] == []


def test_a_retired_table_leaves_the_floor_until_it_is_restored_or_opened(app, admin, caller, play):
    feed, operator = Feed(), Reader(app, caller("operator"))
    play(feed.open() + feed.deal("1"))
    assert admin.post("/tables/BJ-1/retirement").status_code == 409
    play(feed.finish("1", paid="25.00"))

    def is_offered():
        return '<option value="BJ-1"' in operator.get("/counts").text

    assert [admin.post("/tables/BJ-1/retirement").status_code for _ in range(2)] == [303, 409]
    assert not is_offered()
    assert "BJ-1" not in words(operator.get("/floor"))
    admin.post("/tables/BJ-1/restoration")
    assert is_offered()
    admin.post("/tables/BJ-1/retirement")
    play(feed.open())
    assert is_offered()


def test_the_question_says_what_a_set_up_changes(admin, caller, play):
    play(Feed().open(payouts="cashier", rules="common-hand"))
    # From a page that was opened before someone else changed the table's kind.
    stale = {"kind": "reported", "min_bet": "1,000", "blackjack_pays": "6:5", "confirmed": ""}
    asked = words(admin.post("/tables/BJ-1/setup", **stale))
    assert "Kind: A feed sends cards, and a wallet pays, changed to A feed sends cards and" in asked
    assert "Blackjack pays: 3:2, changed to 6:5. Minimum bet: —, changed to 1,000.00." in asked
    assert "does not show" not in asked
    other = admin.post("/tables/BJ-1/setup", kind="cashier", preset="classic", confirmed="")
    assert "Rules that this form does not show change too" in words(other)
    assert "Nothing is changed." in words(admin.post("/tables/BJ-1/setup", kind="cashier"))
    assert len(caller("cashier").all("/tables/BJ-1/events")) == 1


def test_a_new_table_takes_its_first_opener_and_needs_none_to_close_a_month(admin, app, caller):
    admin.post("/tables", **NEW)
    today = datetime.now(UTC) - timedelta(hours=6)
    blockers = caller("compliance").get(f"/periods/{today:%Y-%m}").json["blockers"]
    assert [each["code"] for each in blockers] == ["month_not_over"]
    opener = {"id": "o", "table": "BJ-4", "chips": "5,000", "confirmed": ""}
    assert Reader(app, caller("cashier")).post("/counts/opener", **opener).status_code == 303
    (count,) = caller("cashier").all("/counts", day=f"{today:%Y-%m-%d}")
    assert (count["opener"], count["flags"]) == ("5000.00", [])
