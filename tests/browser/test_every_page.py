"""Every page of the console, in each language, on a phone, a tablet and a desktop."""

import os
import re
from importlib.resources import files
from pathlib import Path
from urllib.parse import urlsplit

import pyotp
import pytest
from playwright.sync_api import expect

from pitbook.access.users import STAFF
from tests.browser.every_page import COLLEAGUE, NOT_PAGES, PDFS, READER, ROUND, addresses
from tests.console.reader import Reader, words
from tests.services.compliance.sample import pdf_pages
from tests.support.receiver import LOOPBACK

PHONE, TABLET, DESKTOP = 390, 768, 1440
FAULTS = Path(__file__).with_name("page_faults.js").read_text()
AXE = files("axe_playwright_python").joinpath("axe.min.js").read_text()
SERIOUS = """async (within) => {
  const options = { resultTypes: ["violations"], preload: false, selectors: false };
  const { violations } = await axe.run(document.querySelector(within) ?? document, options);
  return violations
    .filter((rule) => ["serious", "critical"].includes(rule.impact))
    .map((rule) => `axe ${rule.id}: ${rule.nodes[0].html.slice(0, 140)}`);
}"""
# axe takes longer than all the rest, so each language has it at one end.
AXE_AT = {"fr": PHONE, "en": DESKTOP}
UNFOLD = "document.querySelectorAll('main details').forEach((fold) => (fold.open = true))"

CODES = (
    r"\b[a-z][a-z0-9]*(_[a-z0-9]+)+\b",  # perfect_pairs
    r"\w+\[\d+\]|\b[a-z][\w-]+\.(?!csv|json|pdf|pem|xlsx)[a-z]{2,}\b",  # events[4], with.amount
    r"\btable:\S+|\{\"?\w+|\b(True|False|null)\b",  # An account, JSON or a template's hole.
    r"\b[2-9TJQKA][SHDC]\b|\bT[♠♥♦♣]",  # A card as the log writes it.
    r'\w="|</?\w+>',  # Markup that has leaked.
    r"(?m:^(chips|tracked|reported|assumed|cash|true|false|null)$)",
)
# The other language's court cards, and in French the codes that are English words.
FOREIGN = {
    "en": r"\b[RDV]\s?[♠♥♦♣]",
    "fr": r"\b[KQJ]\s?[♠♥♦♣]|(?i:\b(the|chips|tracked|assumed|reported|cashier|settled|held"
    r"|amount|player|dealer|round|paid|owed|currency|rules)\b)",
}


@pytest.fixture
def book_settings():
    return {"webhook_networks": LOOPBACK}


def codes_in(text, language):
    pattern = "|".join((*CODES, FOREIGN[language]))
    return sorted({f"code: {found[0]}" for found in re.finditer(pattern, text)})


def faults_of(page, language, name):
    """At each width, without loading it again. The menu has a test of its own."""
    faults, folder = [], os.environ.get("PITBOOK_SCREENSHOTS")
    page.evaluate(UNFOLD)
    page.evaluate(AXE)
    for width in (PHONE, TABLET, DESKTOP):
        page.set_viewport_size({"width": width, "height": 900})
        seen = page.evaluate(FAULTS)
        found = seen["faults"][:4]
        if width == AXE_AT[language]:
            found += page.evaluate(SERIOUS, "main")
        faults += [f"{width} px, {fault}" for fault in found]
        if folder:
            file = re.sub(r"\W+", "-", name).strip("-")[:70]
            page.screenshot(path=Path(folder, f"{file}-{language}-{width}.png"), full_page=True)
    return [f"{name} ({language}): {fault}" for fault in faults + codes_in(seen["text"], language)]


def with_second_factor(app, user):
    reader = Reader(app, user)
    key = re.search(r"([A-Z2-7]{4} ){7,}", words(reader.get("/account/second-factor")))[0]
    reader.post("/account/second-factor", code=pyotp.TOTP(key.replace(" ", "")).now())
    return user


def walk(page, paths, reader, guarded):
    """Stops at each page, and at what only typing shows, and gives its name."""

    def sign_in(user):
        page.fill("[name=name]", user.name)
        page.fill("[name=password]", user.password)
        page.press("[name=password]", "Enter")

    page.goto("/sign-in")
    yield "sign-in"
    sign_in(guarded)
    page.wait_for_selector("[name=code]")
    yield "code"
    page.goto("/sign-in")
    sign_in(reader)
    page.wait_for_selector(".account", state="attached")
    for path in paths:
        assert page.goto(path).ok, path
        yield path

    page.goto(f"{ROUND}/1")
    page.evaluate(UNFOLD)
    page.locator(".slot.of-card input:visible").first.fill("9♠")
    page.wait_for_selector("#outcome .comparison")
    yield "what-if"
    page.locator(".slot.of-amount input:visible").first.fill("1.2345")
    page.wait_for_selector("#outcome [role=alert]")
    yield "what-if-refused"
    page.goto("/due")
    page.locator("tbody form button").first.click()
    page.wait_for_selector("#confirm, [role=status]:visible")
    yield "paying"


@pytest.mark.parametrize("language", ["en", "fr"])
def test_every_page_fits_speaks_in_words_and_is_accessible(
    app, book, play, caller, visitor, language
):
    reader, colleague = (caller(*STAFF, "admin", name=name) for name in (READER, COLLEAGUE))
    paths = addresses(app, book, play, reader, colleague)
    guarded = with_second_factor(app, caller("operator", name="guarded"))
    page, routes = visitor(language), app.url_map.bind("")
    faults, visited = [], set()
    for name in walk(page, paths, reader, guarded):
        visited.add(routes.match(urlsplit(page.url).path)[0])
        faults += faults_of(page, language, name)
    for path in PDFS:
        printed = Reader(app, reader, language).get(f"{path}format=pdf&lang={language}").data
        faults += [f"{path}: {code}" for code in codes_in("\n".join(pdf_pages(printed)), language)]

    pages = {
        rule.endpoint
        for rule in app.url_map.iter_rules()
        if rule.endpoint.startswith("console.") and "GET" in rule.methods
    }
    faults += [
        f"{endpoint}: give its address in every_page.py, or say there why it is no page."
        for endpoint in (pages - visited) ^ {f"console.{name}" for name in NOT_PAGES}
    ]
    assert not faults, "\n".join(faults)


def test_the_checks_find_each_kind_of_fault(chromium):
    page = chromium.new_page()
    page.set_content(
        """<html lang="en"><title>Faults</title>
        <div style="width: 30px; overflow: auto; white-space: nowrap">1,234,567.80</div>
        <p style="margin-left: 380px">Pay</p>
        <p>One <span style="margin-left: -30px">Two</span></p>
        <p style="color: #ccc">perfect_pairs with.montant KH</p>"""
    )
    found = "\n".join(faults_of(page, "en", "faults"))
    page.close()
    for fault in (
        *("clipped: 1,234,567.80", "390 px, off the screen: Pay", "overlap: One / Two"),
        *("axe color-contrast", "code: perfect_pairs", "code: with.montant", "code: KH"),
    ):
        assert fault in found


@pytest.mark.parametrize(("width", "height"), [(PHONE, 700), (1024, 600), (1366, 600)])
def test_the_whole_menu_is_in_reach_on_a_small_screen(signed_in, width, height):
    page = signed_in(*STAFF, "admin", language="fr")
    page.set_viewport_size({"width": width, "height": height})
    page.goto("/webhooks")
    expect(page.locator("h1")).to_be_in_viewport()
    if width == PHONE:
        page.get_by_role("button", name="Menu").click()
    expect(page.locator(".menu [aria-current]")).to_be_in_viewport()
    expect(page.locator("[action='/sign-out'] button")).to_be_in_viewport()
    page.evaluate(AXE)
    assert page.evaluate(FAULTS)["faults"] + page.evaluate(SERIOUS, "html") == []
    page.locator(".menu a[href='/floor']").click()
    page.wait_for_url("**/floor")
