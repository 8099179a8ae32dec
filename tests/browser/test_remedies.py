from playwright.sync_api import expect

from tests.support.feed import Feed

MARKUP = "<b>p-2</b>"


def test_an_operator_refunds_a_span_and_downloads_what_each_player_is_owed(
    play, signed_in, screenshot
):
    feed = Feed()
    events = feed.open(payouts="assumed") + feed.round("1") + feed.round("2", "TS 7H", "TD 8C")
    play(events + feed.round("3", "TS 7H", "TD 8C", "25", player=MARKUP) + feed.deal("4"))
    page = signed_in("operator", name="ana")
    page.goto("/remedies")
    page.click("text=See who is affected")
    expect(page.locator("[name=from]")).to_have_attribute("aria-invalid", "true")

    # As an alert links to it.
    page.goto("/remedies?table=BJ-1&from=2026-03-14T20:00:01Z&to=2026-03-14T20:59:58.5Z")
    expect(page.locator("[name=to]")).to_have_value("2026-03-14T20:59:59")
    page.click("text=See who is affected")
    expect(page.locator(".answer")).to_contain_text("35.00")
    expect(page.locator(".answer")).to_contain_text("1 round is still being played")
    expect(page.locator("#players tbody th").first).to_have_text(MARKUP)
    screenshot(page, "remedy-preview")
    page.fill("[name=reason]", "The shoe had no kings.")
    with page.expect_navigation():
        page.press("[name=reason]", "Enter")

    second = signed_in("operator", name="ben", language="fr")
    second.goto(page.url)
    with second.expect_navigation():
        second.click("form[action$=approval] button")
    second.goto("/remedies")
    screenshot(second, "remedies")
    with second.expect_download() as download:
        second.click("text=CSV")
    assert download.value.suggested_filename.endswith("-approved-players.csv")
    assert f"{MARKUP},EUR,1,25.00,0.00,25.00" in download.value.path().read_text("utf-8")
