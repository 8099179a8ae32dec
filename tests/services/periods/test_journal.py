import csv
import io
import shutil
import subprocess
from collections import Counter
from decimal import Decimal

import pytest
from openpyxl import load_workbook

from pitbook_domain import chart
from pitbook_domain.simulation import USUAL_ERRORS, simulate
from tests.support.feed import Feed

EVER = {"from": "2020-01-01", "to": "2999-01-01"}
NAMES = {
    "cash": "1010 Caisse",
    "table:*:win": "Revenue:Blackjack:{table}",
    "table:BJ-4:win": "Revenue:Salle privée",
    "table:*:chips": "Assets:Chips",
    "cage": "Assets:Chips",
}


def hledger_balances(text, tmp_path):
    if not shutil.which("hledger"):
        pytest.skip("hledger is not on PATH.")
    (tmp_path / "book.journal").write_bytes(text)
    command = ["hledger", "-f", tmp_path / "book.journal", "balance", "-N", "-O", "csv"]
    printed = subprocess.run(
        [*command, "--layout=bare"], capture_output=True, check=True, env={"LANG": "C.UTF-8"}
    )
    rows = csv.DictReader(io.StringIO(printed.stdout.decode()))
    found = {(r["account"], r["commodity"].strip('"')): Decimal(r["balance"]) for r in rows}
    return {key: balance for key, balance in found.items() if balance}


def ledger_balances(user, rename=lambda account: account, **wanted):
    sums = Counter()
    for row in user.all("/ledger/balances", **wanted):
        sums[rename(row["account"]), row["currency"]] += Decimal(row["balance"])
    return {key: balance for key, balance in sums.items() if balance}


def test_hledger_reads_the_journal_and_gives_the_ledgers_balances(
    march, play, void, officer, tmp_path
):
    play(simulate(1, 60, seed=3, errors=USUAL_ERRORS.times(10), prefix="SIM"))
    odd = [("Café; (1) *", "KWD", None, "1.000"), ("B", "BTC", None, "0.00000002")]
    for table, currency, decimals, bet in [
        *odd,
        ("G", "GC2", 0, "1000"),
        ("F", "EUR", 4, "0.0002"),
    ]:
        feed = Feed(table)
        scale = {} if decimals is None else {"decimals": decimals}
        play(feed.open(currency, **scale) + feed.round("1", bet=bet) + feed.deal("2", bet=bet))
    void("1")
    for by in ("day", "posted_day"):
        text = officer.get("/ledger/journal", format="ledger", by=by, **EVER).data
        assert hledger_balances(text, tmp_path) == ledger_balances(officer)
    assert ledger_balances(officer)["table:Café; (1) *:win", "KWD"] == Decimal("1.5")
    for by in ("day", "posted_day"):
        day = {"from": "2026-03-14", "to": "2026-03-14"}
        text = officer.get("/ledger/journal", format="ledger", by=by, **day).data
        assert hledger_balances(text, tmp_path) == ledger_balances(officer, **{by: "2026-03-14"})


def test_every_format_has_the_same_balanced_entries_under_the_casinos_names(
    march, officer, caller, tmp_path
):
    assert officer.post("/ledger/account-map", {"accounts": NAMES}).json == {"accounts": NAMES}
    cashier = caller("cashier")
    entries = cashier.get("/ledger/journal", **EVER).json["items"]
    lines = [(e["date"], *line.values()) for e in entries for line in e["lines"]]
    assert lines == [
        ("2026-03-14", "Assets:Chips", "0.00", "15.00"),
        ("2026-03-14", "Revenue:Blackjack:BJ-1", "15.00", "0.00"),
        ("2026-03-15", "1010 Caisse", "4000.00", "0.00"),
        ("2026-03-15", "Assets:Chips", "0.00", "3400.00"),
        ("2026-03-15", "Revenue:Salle privée", "0.00", "600.00"),
    ]
    rows = csv.DictReader(io.StringIO(cashier.get("/ledger/journal", format="csv", **EVER).text))
    assert [(r["date"], r["account"], r["debit"], r["credit"]) for r in rows] == lines
    sheet = load_workbook(io.BytesIO(cashier.get("/ledger/journal", format="xlsx", **EVER).data))
    assert [row[-3:] for row in sheet.active.iter_rows(min_row=2, values_only=True)] == [
        (account, float(debit), float(credit)) for _, account, debit, credit in lines
    ]
    text = cashier.get("/ledger/journal", format="ledger", **EVER).data
    assert hledger_balances(text, tmp_path)["Revenue:Salle privée", "EUR"] == -600
    actions = [entry["action"] for entry in officer.all("/audit-log")]
    assert actions[:4] == ["journal_exported"] * 4
    assert "accounts_mapped" in actions


@pytest.mark.parametrize(
    "accounts",
    [
        {"cassh": "Cash"},
        {"table:*:wins": "Win"},
        {"cash": "Two  spaces"},
        {"cash": "Cash\n    cage  5 EUR"},
        {"cash": "(virtual)"},
        {"cash": ""},
        {"cash": "Cash {table}"},
        {"table:*:win": "{table} win"},
        {"cash": 1010},
    ],
)
def test_a_map_that_would_mislead_is_refused_whole(officer, accounts):
    refused = officer.post("/ledger/account-map", {"accounts": {"cage": "Cage", **accounts}})
    assert refused.status_code == 422
    assert officer.get("/ledger/account-map").json == {"accounts": {}}


def test_every_account_of_the_house_can_be_named():
    named = {value for name, value in vars(chart).items() if name.isupper() and name[0] != "_"}
    assert named - {chart.HOUSE_ACCOUNTS} == set(chart.HOUSE_ACCOUNTS)


def test_the_commands_keep_the_map_and_write_the_journal(march, pitbook, tmp_path):
    assert '# "cash" = ""' in pitbook("accounts").stdout
    (tmp_path / "names.toml").write_text('cash = "1010 Cash"\n"table:*:win" = "4000"\n')
    printed = pitbook("accounts", tmp_path / "names.toml").stdout
    (tmp_path / "names.toml").write_text(printed)
    assert pitbook("accounts", tmp_path / "names.toml").stdout == printed
    (tmp_path / "names.toml").write_text("cash = 1010")
    assert "double quotes" in pitbook("accounts", tmp_path / "names.toml").stderr
    out = tmp_path / "march.ledger"
    assert pitbook("journal", "2026-03-01", "--to", "2026-03-31", "-o", out).returncode == 0
    assert hledger_balances(out.read_bytes(), tmp_path)["4000", "EUR"] == -585
    assert pitbook("journal", "2026-03-02", "--to", "2026-03-01").returncode == 2
