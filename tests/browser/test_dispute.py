"""A disputed hand, from the patron's word to the evidence, in Chromium."""

import json
from datetime import UTC, datetime, timedelta

import pytest
from playwright.sync_api import expect
from pypdf import PdfReader

from tests.support.feed import Feed

MARKUP = '<img src=x onerror="alert(1)">#strong[x]*b*'


@pytest.fixture
def book_settings():
    return {"timezone": "Europe/Paris", "casino": "Casino du Lac"}


def ordinary(feed, round):
    return feed.round(round, "KS 9D", "8H TD", paid="20.00")


def taken_double(feed, round):
    """Box 3 doubles on 11 and draws a 9, which the table reads as a 6. Box 2 splits eights."""

    def card(box, card, hand=1):
        return feed.event("card_dealt", round=round, to="player", box=box, hand=hand, card=card)

    def to_dealer(card, **more):
        return feed.event("card_dealt", round=round, to="dealer", card=card, **more)

    events = []
    for box, amount in ((1, "10.00"), (2, "25.00"), (3, "50.00"), (4, "100.00")):
        events += feed.event("bet_placed", round=round, box=box, player=f"p-{box}07", amount=amount)
    events += card(1, "AS") + card(2, "8H") + card(3, "7C") + card(4, "QH") + to_dealer("9S")
    events += card(1, "KH") + card(2, "8C") + card(3, "4D") + card(4, "3S")
    events += to_dealer("JD", face_down=True) + feed.event("split", round=round, box=2)
    events += card(2, "AD") + card(2, "KC", 2)
    events += feed.event("doubled", round=round, box=3) + card(3, "6H")
    events += feed.event("card_revealed", round=round, to="dealer", card="JD")
    for box, amount in ((1, "25.00"), (2, "25.00")):
        events += feed.event("payout_made", round=round, box=box, amount=amount)
    return events + feed.event("round_ended", round=round)


@pytest.fixture
def table_four(play):
    feed = Feed("BJ-4", (datetime.now(UTC) - timedelta(minutes=17)).isoformat())
    events = feed.open(dealer="d-17") + feed.event("shoe_shuffled", shoe="S-12")
    for round in range(1040, 1046):
        events += (taken_double if round == 1042 else ordinary)(feed, str(round))
        feed.at += timedelta(minutes=3)
    play(events)


def download(page, name):
    with page.expect_download() as waiting:
        page.get_by_role("link", name=name).click()
    return waiting.value.path()


def text_of(pdf):
    return "".join("".join(page.extract_text().split()) for page in PdfReader(pdf).pages)


@pytest.mark.usefixtures("table_four")
def test_a_misread_card_is_found_corrected_approved_and_proved(signed_in, caller, screenshot):
    anna = signed_in("operator", name="anna")
    anna.get_by_label("Table").select_option("BJ-4")
    anna.get_by_label("Minutes ago").fill("11")
    anna.get_by_role("button", name="Find the round").click()
    expect(anna.locator(".answer")).to_contain_text("Round 1042 at BJ-4 is the closest")
    screenshot(anna, "search")
    anna.get_by_role("link", name="Open this round").click()

    anna.get_by_role("link", name="Open a dispute").click()
    anna.get_by_label("What the patron says").fill("My double made 20, and the dealer took it.")
    anna.get_by_label("Box", exact=True).fill("3")
    anna.get_by_label("Amount claimed").fill("200")
    screenshot(anna, "new-dispute")
    anna.get_by_role("button", name="Open the dispute").click()
    expect(anna.locator(".facts")).to_contain_text("p-307")
    anna.get_by_role("link", name="Replay the round").click()
    anna.wait_for_load_state()

    box = anna.locator(".stage").get_by_role("group", name="Box 3")
    for _ in range(18):
        anna.keyboard.press("ArrowRight")
    expect(box.locator(".card")).to_have_count(2)
    anna.keyboard.press("ArrowRight")
    expect(box.get_by_alt_text("6 of hearts")).to_be_visible()

    anna.get_by_role("link", name="What if").click()
    anna.locator("#what-if").get_by_role("group", name="Box 3").get_by_label("Card 3").fill("9h")
    before, after = (anna.locator(".comparison > .panel").nth(side) for side in (0, 1))
    expect(after).to_contain_text("Box 3 was paid 0.00 and is owed 200.00.")
    expect(before.get_by_alt_text("6 of hearts")).to_be_visible()
    anna.get_by_label("Reason").fill("Camera 4 shows the nine of hearts.")
    screenshot(anna, "what-if")
    anna.get_by_role("button", name="Propose this amendment").click()
    expect(anna.get_by_text("another operator must decide")).to_be_visible()
    expect(anna.get_by_role("button", name="Approve")).to_have_count(0)

    bruno = signed_in("operator", name="bruno")
    screenshot(bruno, "floor")
    bruno.get_by_role("link", name="BJ-4 · 1042").click()
    screenshot(bruno, "amendment")
    bruno.get_by_role("button", name="Approve").click()
    expect(bruno.locator(".answer")).to_contain_text("The ledger has gained the difference.")
    caller("cashier").settle()
    (bet,) = caller("cashier").all("/payouts", due="true")
    assert (bet["round"], bet["player"], bet["due"]) == ("1042", "p-307", "200.00")
    bruno.get_by_role("link", name="BJ-4 · 1042").click()
    expect(bruno.locator(".step", has_text="Corrected")).to_contain_text("It was recorded as 6♥.")
    screenshot(bruno, "round")

    anna.get_by_role("link", name="Dispute D-1").click()
    screenshot(anna, "dispute")
    anna.get_by_label("Outcome").select_option("upheld")
    anna.get_by_label("At fault").select_option("system")
    anna.get_by_label("Reason").fill("The shoe misread a card.")
    anna.get_by_role("button", name="Resolve").click()
    expect(anna.locator(".answer")).to_contain_text("It cost the house 200.00")
    expect(anna.get_by_text("A cashier has yet to")).to_contain_text("is owed 200.00")
    assert "Camera4showsthenineofhearts." in text_of(download(anna, "Evidence PDF"))
    assert json.loads(download(anna, "JSON").read_text("utf-8"))["signature"]


def test_markup_in_a_claim_a_note_or_a_player_id_stays_text(play, signed_in):
    feed = Feed()
    play(feed.open(dealer=f"dealer{MARKUP}") + feed.round("1", player=f"player{MARKUP}"))
    page = signed_in("operator")
    page.goto("/disputes/new?table=BJ-1&round=1")
    page.get_by_label("What the patron says").fill(f"claim{MARKUP}")
    page.get_by_role("button", name="Open the dispute").click()
    page.get_by_label("Note").fill(f"note</textarea>{MARKUP}")
    page.get_by_role("button", name="Add the note").click()
    expect(page.get_by_text("The note is added.")).to_be_visible()
    pdf = text_of(download(page, "Evidence PDF"))
    for start in ("claim", "note</textarea>", "player"):
        expect(page.locator("main")).to_contain_text(start + MARKUP)
        assert start + MARKUP.replace(" ", "") in pdf

    for path in ("/disputes/D-1", "/disputes", "/floor", "/tables/BJ-1/rounds/1"):
        page.goto(path)
        expect(page.locator("main")).to_contain_text(MARKUP)
        assert page.locator("img[src=x]").count() == 0
    page.keyboard.press("ArrowRight")
    page.get_by_role("link", name="What if").click()
    page.get_by_label("Stake").fill("20")
    expect(page.locator(".comparison")).to_contain_text(f"player{MARKUP}")
    assert page.locator("img[src=x]").count() == 0
