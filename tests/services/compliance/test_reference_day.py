import csv
import io
import json
import zipfile
from decimal import Decimal

import openpyxl
import pytest

from pitbook.cashier.reconciliation.reconciling import reconcile
from tests.services.compliance.sample import pdf_pages
from tests.support.reference import reference, reference_lines


@pytest.fixture
def book_settings():
    return {"timezone": "Europe/Paris"}


def as_numbers(row, names):
    text = {name: str("" if row[name] is None else row[name]).replace(",", ".") for name in names}
    return {name: Decimal(value) if value else None for name, value in text.items()}


def test_the_reference_day_has_its_figures_in_every_format(book, caller, play, officer, issue):
    expected = json.loads(reference("day.expected.json").read_text())
    day, path = expected["day"], f"/reports/daily/{expected['day']}"
    play(reference_lines("day.events.jsonl"))
    statement = reference("day.statement.csv").read_bytes()
    started = caller("cashier").post("/reconciliations", data=statement, day=day, table="LIVE-1")
    reconcile(book, started.json["id"])
    report = issue(day)

    def from_csv(section, lang="en"):
        text = officer.get(path, format="csv", section=section, lang=lang).data.decode("utf-8-sig")
        return list(csv.DictReader(io.StringIO(text), delimiter=";" if lang == "fr" else ","))

    def from_xlsx(section):
        header, *rows = workbook[section].values
        return [dict(zip(header, row, strict=True)) for row in rows]

    workbook = openpyxl.load_workbook(io.BytesIO(officer.get(path, format="xlsx").data))
    for read in (report.get, from_csv, lambda section: from_csv(section, "fr"), from_xlsx):
        tables = {row["table"]: row for row in read("tables")}
        assert tables.keys() == expected["tables"].keys()
        (totals,), (cash,) = read("totals"), read("large_cash")
        assert cash["player"] == "p-large"
        pairs = [(totals, expected["totals"]), (cash, {"cash_in": "10000.01", "cash_out": "9000"})]
        pairs += [
            (tables[t], f) for part in ("tables", "counts") for t, f in expected[part].items()
        ]
        for row, figures in pairs:
            assert as_numbers(row, figures) == as_numbers(figures, figures)
        assert sorted(Decimal(str(b["difference"]).replace(",", ".")) for b in read("breaks")) == (
            sorted(Decimal(b["difference"]) for b in expected["reconciliation"]["breaks"])
        )

    printed = " ".join(pdf_pages(officer.get(path, format="pdf").data))
    for currency_or_table, figures in {"EUR": expected["totals"], **expected["tables"]}.items():
        names = ("staked", "owed", "paid", "win", "underpaid", "overpaid", "voided", "in_play")
        line = " ".join([str(figures["rounds"]), *(f"{Decimal(figures[n]):,}" for n in names)])
        assert line in printed, currency_or_table
    bundle = zipfile.ZipFile(io.BytesIO(officer.get(path, format="zip").data))
    assert bundle.read("report.json") == officer.get(path).data
    assert (report["from"], report["to"]) == ("2026-03-28T05:00:00Z", "2026-03-29T04:00:00Z")
    assert [row["round"] for row in report["open_rounds"]] == ["stuck"]
    assert sum(Decimal(row["balance"]) for row in report["trial_balance"]) == 0
