"""Reports made by hand, for the tests that need no book."""

import io

from pypdf import PdfReader

from pitbook.compliance.document.report import Report
from pitbook.compliance.sections import SECTIONS
from pitbook.compliance.sections.figures import PLAY

HEAD = {
    "casino": "Casino de l’Étang",
    "day": "2026-03-28",
    "from": "2026-03-28T05:00:00Z",
    "to": "2026-03-29T04:00:00Z",
    "timezone": "Europe/Paris",
    "version": 1,
    "issued_at": "2026-03-29T04:01:00Z",
    "issued_by": "scheduler",
    "complete": True,
    "large_cash_above": "10000",
    "large_cash_inclusive": False,
    "large_cash_tenders": ["cash"],
    "large_win_from": "10000",
}
AT = "2026-03-28T20:15:00Z"


def report_of(folder, head=None, **rows):
    report = Report(folder, HEAD | (head or {}))
    for name, section in SECTIONS.items():
        report.fill(section, sorted(map(section.row, rows.get(name, ())), key=section.key_of))
    return report


def play(win, rounds=100, currency="EUR", **more):
    zeros = dict.fromkeys(PLAY, "0.00")
    figures = {"staked": "52305.00", "owed": "48669.00", "paid": "48903.00", "win": win}
    to_date = {"win_month_to_date": "184291.00", "win_year_to_date": "1204291.50"}
    return {"currency": currency, "rounds": rounds, **zeros, **figures, **to_date, **more}


def finding(round_id, amount="5.00", table="BJ-1", code="mispaid"):
    where = {"table": table, "round": round_id, "at": AT, "dealer": "d-1", "currency": "EUR"}
    return {"kind": "finding", "code": code, "amount": amount, **where}


def busy(folder, player="=1+2", findings=70, head=None):
    count = {"opener": "30000.00", "fills": "5000.00", "credits": "2000.00", "drop": "16000.00"}
    count |= {"closer": "18343.00", "counted_win": "1343.00", "hold": "0.0839"}
    wins = ["1636.00", "-2077.50", "578.00", "9120.00", "-310.00", "44.00", "3.00", "2.00", "1.00"]
    amendment = {
        "kind": "amendment",
        "table": "BJ-1",
        "round": "7",
        "currency": "EUR",
        "amount": "20.00",
        "amendment": "a-1",
        "message": "Carte mal lue: <b>#strong[é]</b> $x$",
        "proposed_by": "olga",
        "approved_by": "omar",
        "approved_at": AT,
        "new_approver": True,
        "before": {"status": "settled", "staked": "10.00", "owed": "0.00", "paid": "0.00"},
        "after": {"status": "settled", "staked": "10.00", "owed": "20.00", "paid": "0.00"},
    }
    return report_of(
        folder,
        head,
        totals=[play("8996.50", 900, hold="0.0839", theoretical_win="2300.00")],
        tables=[
            play(win, table=f"BJ-{n}", theoretical_win="260.00", variance="-59.00", **count)
            for n, win in enumerate(wins, 1)
        ],
        exceptions=[amendment, *(finding(str(n), f"{n}.00") for n in range(1, findings + 1))],
        large_cash=[
            {"player": player, "currency": "EUR", "cash_in": "10000.01", "cash_out": "0.00"}
        ],
        month=[
            {
                "day": f"2026-03-{day:02}",
                "currency": "EUR",
                "win": f"{day * 3571 % 11000 - 2500}.00",
            }
            for day in range(1, 29)
        ],
    )


def pdf_pages(content):
    """Each page's text, with every kind of space made plain."""
    return [" ".join(page.extract_text().split()) for page in PdfReader(io.BytesIO(content)).pages]
