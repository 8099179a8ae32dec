import csv
import io
from decimal import Decimal

import openpyxl
import pytest
from pypdf import PdfReader

from pitbook.compliance.document.summary import summarise
from pitbook.compliance.formats.pdf import report_pdf
from pitbook.compliance.sections.figures import COUNT, PLAY
from tests.services.compliance.sample import pdf_pages, play, report_of
from tests.support.feed import Feed

PATH = "/reports/daily/2026-03-14"
LONGEST = "999999999999.99999999"


def lost_at(table, currency, bet, **opening):
    feed = Feed(table)
    return feed.open(currency, dealer="d-1", **opening) + feed.round("1", "TS 8D", bet=bet)


def by(rows, key, figure):
    return {row[key]: row[figure] for row in rows}


def test_every_scale_is_exact_in_every_format(play, issue, officer):
    play(lost_at("E2", "EUR", "10.01") + lost_at("E4", "EUR", "0.0005", decimals=4))
    play(lost_at("U1", "USDC", "123456789012.34567891") + lost_at("U2", "USDC", "0.00000001"))
    play(lost_at("G", "GC", "1500", decimals=0))
    report = issue()
    totals = {"EUR": "10.0105", "GC": "1500", "USDC": "123456789012.34567892"}
    for section in ("totals", "dealers", "month"):
        assert by(report[section], "currency", "win") == totals
    assert by(report["tables"], "table", "win") == {
        "E2": "10.01",
        "E4": "0.0005",
        "G": "1500",
        "U1": "123456789012.34567891",
        "U2": "0.00000001",
    }
    assert officer.all(f"{PATH}/versions")[0]["win"] == totals

    plain = officer.get(PATH, format="csv", section="tables").text
    assert by(csv.DictReader(io.StringIO(plain)), "table", "win")["U2"] == "0.00000001"
    french = officer.get(PATH, format="csv", lang="fr").data.decode("utf-8-sig")
    assert by(csv.DictReader(io.StringIO(french), delimiter=";"), "currency", "win") == {
        currency: win.replace(".", ",") for currency, win in totals.items()
    }
    workbook = openpyxl.load_workbook(io.BytesIO(officer.get(PATH, format="xlsx").data))
    header, *rows = workbook["totals"].values
    # A number would keep only 15 of the last one's digits.
    assert [row[header.index("win")] for row in rows] == [10.0105, 1500, totals["USDC"]]
    english, french = (
        " ".join(pdf_pages(officer.get(PATH, format="pdf", lang=lang).data))
        for lang in ("en", "fr")
    )
    assert "won 10.0105 EUR and won 1,500 GC and won 123,456,789,012.34567892 USDC." in english
    assert "U2 USDC 1 0,00000001 0,00000000" in french


def test_the_cage_and_tables_of_two_scales_share_their_accounts(play, issue):
    coarse, fine = Feed("E2"), Feed("E4")
    play(coarse.open() + coarse.event("chips_bought", amount="9999.99", player="p-1"))
    play(fine.open(decimals=4) + fine.event("chips_bought", amount="0.0101", player="p-1"))
    play(coarse.event("fill_received", amount="1.00", slip="1"))
    play(fine.event("fill_received", amount="0.0001", slip="2"))
    report = issue()
    assert [(row["cash_in"], row["cash_out"]) for row in report["large_cash"]] == [
        ("10000.0001", "0.0000")
    ]
    accounts = [row["account"] for row in report["trial_balance"]]
    assert len(accounts) == len(set(accounts))
    assert by(report["trial_balance"], "account", "balance")["cage"].endswith("1.0001")
    assert sum(Decimal(row["balance"]) for row in report["trial_balance"]) == 0


@pytest.mark.parametrize("book_settings", [{"large_win": "1.00000001"}])
def test_a_large_win_is_measured_at_its_tables_scale(play, issue):
    for table, currency, bets in [
        ("J", "JPY", ("1", "2")),
        ("E", "EUR", ("1.00", "1.01")),
        ("U", "USDC", ("1.00000000", "1.00000001")),
    ]:
        feed = Feed(table)
        play(feed.open(currency) + [e for bet in bets for e in feed.round(bet, "TS TD", bet=bet)])
    assert [row["won"] for row in issue()["large_wins"]] == ["1.01", "2", "1.00000001"]


def test_a_finer_table_that_joins_changes_only_the_figures_that_moved(play, issue):
    play(lost_at("E2", "EUR", "10.00"))
    issue()
    play(lost_at("E4", "EUR", "0.0005", decimals=4))
    moved = [change for change in issue()["changes"] if change["section"] == "totals"]
    assert by(moved, "field", "difference").items() >= {("staked", "0.0005"), ("win", "0.0005")}
    assert {change["field"] for change in moved} <= {"rounds", "staked", "win", "theoretical_win"}


def test_an_earlier_day_is_not_listed_for_being_written_with_more_decimals(play, issue):
    play(lost_at("E2", "EUR", "10.00"))
    issue()
    feed = Feed("E4")
    play(feed.open(decimals=4) + feed.round("1", "TS 9D", bet="0.0005"))
    assert issue("2026-03-15")["earlier_days_changed"] == []


@pytest.mark.parametrize(
    ("language", "written"),
    [("en", "999,999,999,999.99999999"), ("fr", "999 999 999 999,99999999")],
)
def test_the_longest_amounts_stay_whole_and_apart_on_the_page(tmp_path, language, written):
    figures = dict.fromkeys((*PLAY, *COUNT, "variance", "theoretical_win"), LONGEST)
    row = play(LONGEST, currency="USDC", table="BJ-1") | figures
    content = report_pdf(summarise(report_of(tmp_path, totals=[row], tables=[row])), language)
    assert f"USDC 100 {' '.join([written] * len(PLAY))}" in " ".join(pdf_pages(content))
    starts = []

    def note_start(text, page_matrix, text_matrix, _font, size):
        if text.strip().endswith("99999999"):
            starts.append((page_matrix[4] + text_matrix[4], page_matrix[5], size))

    PdfReader(io.BytesIO(content)).pages[1].extract_text(visitor_text=note_start)
    assert starts
    # Its 20 digits alone are 9.3 em wide, and the right margin is at 791 pt.
    assert max(x + 9.3 * size for x, _, size in starts) < 791
