"""A cashier and compliance on a player's page and in the cash register."""

from playwright.sync_api import expect

from tests.support.cage import at_cage
from tests.support.company import round_in_company
from tests.support.feed import Feed


def a_day_at_the_casino(play, caller):
    feed = Feed()
    play(feed.open() + round_in_company(feed, "1") + feed.event("chips_bought", amount="12000"))
    play(
        [
            at_cage("chips_bought", "5000", "ann", tender="marker"),
            at_cage("deposit_made", "700", "card-7", tender="cheque"),
            at_cage("chips_cashed", "1250.50", "ann"),
        ]
    )
    claim = {"table": "BJ-1", "round": "1", "box": 1, "player": "ann", "claim": "I was short."}
    caller("operator").post("/disputes", claim)


def test_a_cashier_takes_a_repayment_and_records_who_paid(play, caller, signed_in, screenshot):
    a_day_at_the_casino(play, caller)
    page = signed_in("cashier")
    page.get_by_role("link", name="Cash register").click()
    page.get_by_role("link", name="Key in").click()
    page.get_by_role("link", name="Marker repaid").click()
    page.fill("#key-in [name=amount]", "2000")
    page.fill("#key-in [name=player]", "ann")
    screenshot(page, "marker-repaid")
    page.get_by_role("button", name="Record").click()
    page.get_by_role("link", name="Cash register").click()
    expect(page.locator("#exchanges tbody tr")).to_have_count(5)
    expect(page.locator("#exchanges")).to_contain_text("Not identified")
    screenshot(page, "cash-register")
    with page.expect_download() as download:
        page.get_by_role("link", name="XLSX").click()
    assert download.value.suggested_filename == "cash-register.xlsx"
    page.get_by_role("link", name="ann").first.click()
    expect(page.locator(".stats")).to_contain_text("3,000.00")
    page.fill("[name=name]", "Ann <b>Lee</b>")
    page.fill("[name=birth_date]", "1971-08-23")
    page.get_by_role("button", name="Record the identity").click()
    expect(page.locator(".subtitle")).to_have_text("Ann <b>Lee</b>")


def test_compliance_merges_undoes_it_and_redacts(play, caller, signed_in, screenshot):
    a_day_at_the_casino(play, caller)
    caller("cashier").post("/players/ann/identity", {"name": "Ann Lee", "document": "ID 123456"})
    page = signed_in("compliance", language="fr")

    def find(player):
        page.get_by_role("link", name="Joueurs", exact=True).click()
        page.fill("[name=id]", player)
        page.keyboard.press("Enter")

    find("ANN")
    expect(page.locator(".answer").get_by_role("link")).to_have_text("ann")
    screenshot(page, "player-unknown")
    find("card-7")
    page.fill("[name=into]", "ann")
    page.get_by_role("button", name="Fusionner").click()
    expect(page.locator("main")).to_contain_text("Ann Lee")
    page.click("#confirm")
    expect(page.locator("#exchanges tbody tr")).to_have_count(3)
    screenshot(page, "player")
    with page.expect_download() as download:
        page.get_by_role("link", name="Relevé PDF").click()
    assert download.value.suggested_filename == "statement-ann-fr.pdf"
    page.get_by_role("button", name="Annuler la fusion").click()
    page.click("#confirm")
    expect(page.locator("#exchanges tbody tr")).to_have_count(1)
    find("ann")
    page.get_by_role("button", name="Effacer ce joueur").click()
    expect(page.locator("main")).to_contain_text("I was short.")
    screenshot(page, "player-redaction")
    page.click("#confirm")
    expect(page.locator("main")).to_contain_text("2 éléments")
    expect(page.locator("main")).not_to_contain_text("Ann Lee")
