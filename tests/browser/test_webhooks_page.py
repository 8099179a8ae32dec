import pytest
from playwright.sync_api import expect

from pitbook.webhooks.delivering import start_couriers
from pitbook.webhooks.service import add_webhook
from tests.support.feed import Feed
from tests.support.receiver import LOOPBACK, receiving


@pytest.mark.parametrize("book_settings", [{"webhook_networks": LOOPBACK}])
def test_an_admin_adds_an_endpoint_sees_it_fail_replays_it_and_removes_it(
    book, owner, play, signed_in, screenshot
):
    def deliver():
        for courier in start_couriers(book, stay=False):
            courier.join()

    page, feed, statuses = signed_in("admin"), Feed(), [503, 503, 200]
    with receiving(lambda _: statuses.pop() if statuses else 200) as receiver, receiving() as other:
        page.get_by_role("link", name="Webhooks").click()
        page.fill("[name=url]", receiver.url.replace("http", "ftp"))
        page.check("[value='round.settled']")
        page.get_by_role("button", name="Add").click()
        expect(page.locator(".wrong")).to_contain_text("Give a URL")
        page.fill("[name=url]", receiver.url)
        page.get_by_role("button", name="Add").click()
        secret = page.inner_text("#secret")
        screenshot(page, "webhook-secret")
        add_webhook(book, "test", other.url + "-long" * 30)
        play(feed.open() + feed.round("1") + feed.round("2"))
        deliver()
        a_day_later = "due_at = now(), failing_since = failing_since - interval '1 day'"
        owner.execute(f"UPDATE webhooks SET {a_day_later}")
        deliver()
        page.goto("/webhooks")
        expect(page.locator(".answer")).to_contain_text("1 endpoint is failing")
        screenshot(page, "webhooks")
        page.get_by_role("link", name=receiver.url).click()
        expect(page.locator("tbody tr").first).to_contain_text("503")
        screenshot(page, "webhook-failing")
        page.get_by_role("button", name="Replay from where it stopped").click()
        expect(page.locator("h1")).to_contain_text("Delivering")
        deliver()
    assert [item["data"]["round"] for item in receiver.verified(secret)] == ["1", "2", "2", "2"]
    page.get_by_role("button", name="Remove the webhook").click()
    page.click("#confirm")
    expect(page.locator("tbody tr")).to_have_count(1)
