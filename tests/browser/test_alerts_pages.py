import pytest
from playwright.sync_api import expect

from pitbook.alerts.detecting import detect_all
from pitbook_domain.simulation import NO_ERRORS, Faults, simulate


@pytest.fixture
def alerts(book, play, caller):
    """By kind."""
    faults = {
        "BJ-": {"faults": Faults(missing=("K",))},
        "<i>&": {"faults": Faults(dealt_as={"blackjack_pays": "6:5"}), "boxes": 5},
        "C-": {"faults": Faults(short_count=20), "round_seconds": 2400},
    }
    for prefix, table in faults.items():
        play(simulate(1, 90, seed=1, prefix=prefix, errors=NO_ERRORS, **table))
    detect_all(book)
    return {alert["kind"]: alert["id"] for alert in caller("operator").all("/alerts")}


def test_an_operator_reads_an_alert_sees_its_rounds_and_answers_it(alerts, signed_in, screenshot):
    page = signed_in("operator")
    expect(page.locator(".answer")).to_contain_text("Needs attention: 3 alerts to review")
    expect(page.locator("#floor h2").first).to_have_text("Alerts")
    screenshot(page, "floor-alerts")
    page.goto("/alerts")
    expect(page.locator(".answer")).to_have_text("3 alerts are waiting for an operator.")
    expect(page.locator("table")).to_contain_text("Table <i>&1 seems to follow another rule")
    screenshot(page, "alerts")

    page.get_by_role("link", name="Cards in the shoe").click()
    expect(page.locator(".answer")).to_contain_text("Kings may be missing")
    expect(page.locator(".ranks .named text")).to_have_text(["0", "K"])
    expect(page.locator("table.data tbody tr")).to_have_count(10)
    screenshot(page, "alert-shoe")

    # The watch has not weighed the last few rounds yet, and they had no kings either.
    page.get_by_role("link", name="Who was affected").click()
    screenshot(page, "alert-impact")
    page.get_by_role("link", name="include those rounds").click()
    expect(page.locator(".stats dd").first).to_have_text("90")
    expect(page.locator(".answer")).not_to_contain_text("played on")
    page.goto(f"/alerts/{alerts['shoe']}")

    page.fill("[name=reason]", "  ")
    page.get_by_role("button", name="Acknowledge").click()
    expect(page.get_by_role("alert")).to_contain_text("Give a reason.")
    page.fill("[name=reason]", "<b>Decks</b> changed.")
    page.get_by_role("button", name="Acknowledge").click()
    expect(page.locator(".facts")).to_contain_text("<b>Decks</b> changed.")
    page.fill("[name=reason]", "Refunded.")
    page.get_by_role("button", name="Dismiss").click()
    expect(page.locator(".alert-side .badge")).to_have_text("Dismissed")
    expect(page.locator("[name=reason]")).to_have_count(0)


def test_compliance_reads_alerts_in_french_and_cannot_answer(alerts, signed_in, screenshot):
    page = signed_in("compliance", language="fr")
    page.goto(f"/alerts/{alerts['other_rule']}")
    expect(page.locator(".answer")).to_contain_text("le blackjack paie 6:5")
    expect(page.locator("[name=reason]")).to_have_count(0)
    screenshot(page, "alert-rule-fr")

    page.goto(f"/alerts/{alerts['short_counts']}")
    expect(page.locator("table.data td:last-child")).to_have_text(["−200,00"] * 6)
    screenshot(page, "alert-counts-fr")
