"""Layouts and words through the API, and breaks as a file in a language."""

import io

import openpyxl
import pytest

LAYOUT = 'name = "acme"\n[columns]\nkind = "op"\n[kinds]\nstake = ["D"]\n'
STATEMENT = "op,state,round,amount\nD,7,1,1200\nC,7,1,2500\n"
HOW = {"layout": LAYOUT, "kind": "C=win", "status": "7=ok", "scale": 100}


@pytest.fixture(autouse=True)
def _settled(feed, cashier):
    cashier.settle()


def test_a_query_carries_a_layout_words_and_a_scale(reconcile):
    found = reconcile(STATEMENT, **HOW)
    assert (found["reading"]["layout"], found["reading"]["kinds"]) == (
        "acme",
        {"D": "stake", "C": "win"},
    )
    assert [(total["stakes_stated"], total["stated"]) for total in found["totals"]] == [
        ("12.00", "25.00")
    ]


@pytest.mark.parametrize(
    ("change", "said"),
    [
        ({"kind": "X=win"}, "kind=C=win"),
        ({"kind": "C=prize"}, "VALUE=MEANING"),
        ({"scale": 2}, "is no scale"),
        ({"layout": "acme.toml"}, "is no layout"),
        ({"layout": "name = "}, "cannot be read"),
    ],
)
def test_a_wrong_option_is_refused_and_nothing_is_stored(cashier, change, said):
    answer = cashier.post("/reconciliations", data=STATEMENT, day="2026-03-14", **HOW | change)
    assert (answer.status_code, said in answer.json["detail"]) == (422, True)
    assert cashier.all("/reconciliations") == []


def test_a_french_workbook_of_breaks_has_no_english(reconcile, cashier):
    found = reconcile(STATEMENT, **HOW)
    answer = cashier.get(f"/reconciliations/{found['id']}/breaks", format="xlsx", lang="fr")
    breaks, totals = (
        list(sheet.values) for sheet in openpyxl.load_workbook(io.BytesIO(answer.data))
    )
    assert {(row[1], row[-1]) for row in breaks} == {
        ("Type", "Côté"),
        ("Mise différente", "Mise"),
        ("Mise absente", "Mise"),
        ("Impayé", "Gain"),
    }
    assert totals[0][-3:] == ("Mises attendues", "Mises déclarées", "Écart des mises")
    assert totals[1][-3:] == (30, 12, -18)
