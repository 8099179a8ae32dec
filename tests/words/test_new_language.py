"""A language is one folder: a copy of the service is given one, and nothing else."""

import shutil
from io import BytesIO
from pathlib import Path

import requests
from pypdf import PdfReader

import pitbook
from tests.support.feed import Feed
from tests.support.service import until

GERMAN = {
    "common": """
msgid ""
msgstr "Plural-Forms: nplurals=2; plural=(n != 1);\\n"

msgid "Box {box}"
msgstr "Feld {box}"
""",
    "anything": """
msgid "{who} was paid {paid} and is owed {owed}."
msgstr "{who} erhielt {paid} statt {owed}."

msgid "Sign in"
msgstr "Anmelden"

msgid "Round {round} at table {table}"
msgstr "Runde {round} am Tisch {table}"

msgid "Daily blackjack report"
msgstr "Tagesbericht Blackjack"
""",
}
VERDICT = "Feld 1 erhielt 22,50 statt 25,00."


def printed(answer):
    assert answer.status_code == 200, answer.text
    return " ".join(PdfReader(BytesIO(answer.data)).pages[0].extract_text().split())


def test_a_new_folder_reaches_answers_pages_and_documents(play, service, tmp_path, monkeypatch):
    copy = shutil.copytree(Path(pitbook.__file__).parent, tmp_path / "source" / "pitbook")
    (folder := copy / "words" / "locales" / "de").mkdir()
    for area, entries in GERMAN.items():
        (folder / f"{area}.po").write_text(entries.lstrip())
    monkeypatch.setenv("PYTHONPATH", str(copy.parent))
    feed = Feed()
    play(feed.open() + feed.round("1", paid="22.50"))
    staff = service.start("api", "jobs").caller("operator", "compliance")

    played = staff.get("/tables/BJ-1/rounds/1", lang="de").json
    assert played["summary"] == VERDICT
    assert played["bets"][0]["lines"][0]["why"] == "Blackjack beats 19 and pays 3:2."

    with requests.Session() as browser:
        browser.trust_env = False
        page = browser.get(f"{service.url}/sign-in", headers={"Accept-Language": "de-AT, en"})
        english = browser.get(f"{service.url}/sign-in")
    assert "Anmelden" in page.text
    assert page.headers["Content-Language"] == "de"
    assert "Deutsch" in english.text
    assert "Français" in english.text

    evidence = printed(staff.get("/tables/BJ-1/rounds/1/evidence", format="pdf", lang="de"))
    assert "Runde 1 am Tisch BJ-1" in evidence
    assert VERDICT in evidence
    assert staff.post("/reports/daily/2026-03-14").status_code == 202
    until(lambda: staff.get("/reports/daily/2026-03-14").status_code == 200)
    report = printed(staff.get("/reports/daily/2026-03-14", format="pdf", lang="de"))
    assert "Tagesbericht Blackjack" in report
    assert "14. März 2026" in report
