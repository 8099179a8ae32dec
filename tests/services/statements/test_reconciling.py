import csv
import io
import json
from decimal import Decimal

import openpyxl
import pytest

from pitbook.cashier.reconciliation import queries, service, stored
from pitbook.cashier.reconciliation.tasks import finish_waiting
from pitbook.log import blobs
from pitbook.log.appending import lock
from pitbook.log.rebuilding import rebuild
from tests.support.books import projections
from tests.support.feed import Feed
from tests.support.reference import reference, reference_lines
from tests.support.service import until

DAY = "2026-03-14"
STATEMENT = "reference,table,round,amount\na,LIVE-1,1,25.00\nb,LIVE-1,2,24.99\n=c,LIVE-1,99,5.00\n"
BREAKS = [("underpaid", "2", "-0.01"), ("unpaid", "3", "-25.00"), ("unknown", "99", "5.00")]
UNREADABLE = STATEMENT + "d,LIVE-1,3,about 25\n"


def in_brief(breaks):
    return [(found["kind"], found["round"], found["difference"]) for found in breaks]


def as_workbook(rows):
    book, out = openpyxl.Workbook(), io.BytesIO()
    book.active.append(list(rows[0]))
    for row in rows:
        book.active.append([Decimal(v) if v[0].isdigit() else v for v in row.values()])
    book.save(out)
    return out.getvalue()


@pytest.mark.parametrize("book_settings", [{"timezone": "Europe/Paris"}])
def test_the_reference_day_gives_its_breaks_from_every_form_of_file(play, reconcile, cashier):
    play(reference_lines("day.events.jsonl"))
    day = json.loads(reference("day.expected.json").read_text())
    expected, plain = day["reconciliation"], reference("day.statement.csv").read_text()
    rows = list(csv.DictReader(io.StringIO(plain)))
    french = reference("day.statement.excel-fr.csv").read_bytes()
    for statement in (plain, french, json.dumps(rows), as_workbook(rows)):
        done = reconcile(statement, day["day"], table=expected["table"])
        assert (done["rows"], done["totals"]) == (expected["rows"], expected["totals"])
        assert (done["matched"], done["reading"]["warnings"]) == (39, [])
        breaks = cashier.all(f"/reconciliations/{done['id']}/breaks")
        assert sorted(in_brief(breaks)) == sorted(in_brief(expected["breaks"]))


def test_a_reconciliation_waits_for_settlement_and_shows_each_breaks_rows(feed, reconcile, cashier):
    done = reconcile(STATEMENT)
    assert (done["status"], done["rows"], done["matched"], done["breaks"]) == ("done", 3, 1, 3)
    assert done["totals"] == [
        {"currency": "EUR", "expected": "75.00", "stated": "54.99", "difference": "-20.01"}
    ]
    breaks = cashier.all("/reconciliations/R-1/breaks")
    assert in_brief(breaks) == BREAKS
    assert (breaks[0]["rows"], breaks[0]["statement"][0]["reference"]) == ([3], "b")
    assert (breaks[0]["box"], breaks[0]["player"], breaks[0]["expected"]) == (1, "p-2", "25.00")


def test_a_dealers_mispay_is_the_statements_business_only_if_it_names_the_bet(
    play, reconcile, cashier
):
    feed = Feed()
    play(feed.open() + feed.round("1", paid="20.00") + feed.round("2", paid="30.00"))
    reconcile("table,round,amount\nBJ-1,1,5.00\n")
    assert cashier.all("/reconciliations/R-1/breaks") == []
    reconcile("table,round,amount\nBJ-1,1,4.00\n")
    assert in_brief(cashier.all("/reconciliations/R-2/breaks")) == [("underpaid", "1", "-1.00")]


def test_one_table_can_be_reconciled_alone(feed, play, reconcile, cashier):
    other = Feed("LIVE-2")
    play(other.open(payouts="cashier") + other.round("1"))
    reconcile("round,amount,table\n1,25,\n2,25,\n3,25,\n1,25,LIVE-2\n", table="LIVE-1")
    assert in_brief(cashier.all("/reconciliations/R-1/breaks")) == [("unknown", "1", "25.00")]


@pytest.mark.parametrize("content_type", ["application/x-www-form-urlencoded", "application/json"])
def test_the_content_type_plays_no_part(feed, cashier, content_type):
    headers = {"Content-Type": content_type, "Idempotency-Key": "k"}
    for _ in range(2):
        answer = cashier.post("/reconciliations", data=STATEMENT, headers=headers, day=DAY)
        assert (answer.status_code, answer.json["id"]) == (201, "R-1")


def test_a_form_upload_is_kept_byte_for_byte(feed, cashier):
    content = ("Relevé\n" + STATEMENT).encode("cp1252")
    form = {"file": (io.BytesIO(content), "a.csv")}
    answer = cashier.post("/reconciliations", data=form, headers={"Idempotency-Key": "k"}, day=DAY)
    assert answer.json["reading"]["passed_over"] == [{"row": 1, "why": "title", "text": "Relevé"}]
    assert cashier.get("/reconciliations/R-1/statement").data == content


def test_an_unreadable_row_refuses_the_statement_and_stores_nothing(feed, cashier, owner):
    answer = cashier.post("/reconciliations", data=UNREADABLE, day=DAY)
    (error,) = answer.json["errors"]
    assert (answer.status_code, error["row"], error["field"]) == (422, 5, "amount")
    assert cashier.all("/reconciliations") == []
    assert owner.execute("SELECT count(*) FROM blobs").fetchone() == (0,)


def test_a_large_statement_fails_by_name_and_supersedes_nothing(
    feed, reconcile, cashier, monkeypatch
):
    monkeypatch.setattr(service, "READ_AT_ONCE_BYTES", 0)
    assert reconcile(STATEMENT)["reading"]["header_row"] == 1
    failed = reconcile(UNREADABLE)
    assert (failed["status"], failed["errors"][0]["row"], failed["totals"]) == ("failed", 5, [])
    assert cashier.post("/reconciliations/R-2/booking").status_code == 409
    assert cashier.post("/reconciliations/R-1/booking").status_code == 200


def test_an_ambiguous_amount_names_the_parameter_that_settles_it(feed, cashier, reconcile):
    statement = "table;round;net\nLIVE-1;1;1,250\n"
    answer = cashier.post("/reconciliations", data=statement, day=DAY, column="amount=net")
    assert answer.json["errors"][0]["message"].endswith("Give decimal=comma or decimal=point.")
    done = reconcile(statement, column="amount=net", decimal="point")
    assert done["totals"][0]["stated"] == "1250.00"


@pytest.mark.parametrize(
    "query",
    [
        {"table": "nowhere"},
        {"day": "0001-01-01"},
        {"encoding": "zip"},
        {"column": "x"},
        {"source": "a\nb"},
    ],
)
def test_a_wrong_parameter_is_named(feed, cashier, query):
    answer = cashier.post("/reconciliations", data=STATEMENT, **{"day": DAY} | query)
    assert (answer.status_code, [e["field"] for e in answer.json["errors"]]) == (422, [*query])


def test_breaks_are_paged_and_filtered_across_stored_pages(feed, reconcile, cashier, monkeypatch):
    monkeypatch.setattr(stored, "PAGE_ITEMS", 2)
    reconcile(STATEMENT)
    path = "/reconciliations/R-1/breaks"
    assert in_brief(cashier.all(path, limit=1)) == BREAKS
    assert [found["number"] for found in cashier.all(path, kind="unknown")] == [3]


def test_a_break_is_resolved_once_and_the_totals_stand(feed, reconcile, cashier):
    before = reconcile(STATEMENT)
    path = "/reconciliations/R-1/breaks"
    assert (
        cashier.post(f"{path}/2/resolution", {"reason": "x", "amendment": "no"}).status_code == 422
    )
    assert cashier.post(f"{path}/2/resolution", {"reason": " "}).status_code == 422
    answer = cashier.post(f"{path}/2/resolution", {"reason": "Paid tomorrow."})
    assert answer.json["resolution"]["reason"] == "Paid tomorrow."
    again = [cashier.post(f"{path}/{n}/resolution", {"reason": "x"}) for n in (2, 0, 4, 10**30)]
    assert [answer.status_code for answer in again] == [409, 404, 404, 404]
    assert [found["number"] for found in cashier.all(path, resolved=False)] == [1, 3]
    assert cashier.get("/reconciliations/R-1").json == before | {"unresolved": 2}


def test_breaks_are_exported_with_amounts_as_numbers_and_text_as_text(feed, reconcile, cashier):
    reconcile(STATEMENT)
    path = "/reconciliations/R-1/breaks"
    rows = list(csv.DictReader(io.StringIO(cashier.get(path, format="csv").text)))
    assert (in_brief(rows), rows[2]["references"]) == (BREAKS, "'=c")
    assert ";25,00;24,99;-0,01;" in cashier.get(path, format="csv", lang="fr").text
    book = openpyxl.load_workbook(io.BytesIO(cashier.get(path, format="xlsx").data))
    assert [cell.value for cell in book["Breaks"]["J"]] == ["difference", -0.01, -25, 5]
    assert [cell.value for cell in book["Totals"][2]] == ["EUR", 75, 54.99, -20.01]


def test_a_redacted_upload_is_gone_and_its_breaks_stay(feed, reconcile, cashier, book):
    reconcile("For Ann Smith\n" + STATEMENT)
    with book.transaction() as connection:
        for digest in queries.upload_digests(connection, "R-1"):
            blobs.blank(connection, digest)
    assert cashier.get("/reconciliations/R-1/statement").status_code == 404
    assert "Smith" not in cashier.get("/reconciliations/R-1").text
    assert in_brief(cashier.all("/reconciliations/R-1/breaks")) == BREAKS


def test_a_rebuild_gives_the_same_reconciliations(feed, reconcile, cashier, book):
    reconcile(STATEMENT)
    cashier.post("/reconciliations/R-1/breaks/1/resolution", {"reason": "Rounded."})
    cashier.post("/reconciliations/R-1/booking")
    reconcile(STATEMENT)
    cashier.post("/reconciliations", data=STATEMENT, day=DAY)
    before = projections(book)
    assert dict(rebuild(book))["reconciliations"] == 8
    assert projections(book) == before


def test_a_worker_killed_in_the_middle_loses_nothing(feed, cashier, book, owner, service):
    cashier.post("/reconciliations", data=STATEMENT, day=DAY)
    blocked = "SELECT pid FROM pg_locks WHERE NOT granted"
    with book.transaction() as connection:
        # The worker gets as far as recording its result, and waits there.
        lock(connection, ["reconciliations"])
        service.start("jobs", "scheduler")
        until(lambda: owner.execute(blocked).fetchone())
        service.kill("jobs")
    assert cashier.get("/reconciliations/R-1").json["status"] == "running"
    service.start("jobs")
    until(lambda: cashier.get("/reconciliations/R-1").json["status"] == "done")
    assert in_brief(cashier.all("/reconciliations/R-1/breaks")) == BREAKS
    finish_waiting(book)
    ended = "SELECT count(*) FROM events WHERE type = 'reconciliation_done'"
    assert owner.execute(ended).fetchone() == (1,)


def test_the_command_needs_no_worker_and_its_status_tells_breaks_from_bad_input(feed, pitbook):
    def run(statement, *options):
        return pitbook("reconcile", "-", "--day", DAY, *options, input=statement)

    with_breaks = run(STATEMENT, "--json")
    assert (with_breaks.returncode, in_brief(json.loads(with_breaks.stdout)["items"])) == (
        1,
        BREAKS,
    )
    clean = run("round;net\n1;25\n2;25\n3;25", "--table", "LIVE-1", "--column", "amount=net")
    assert (clean.returncode, "expected 75.00, stated 75.00" in clean.stdout) == (0, True)
    unreadable = run(UNREADABLE)
    assert (unreadable.returncode, "row 5, amount" in unreadable.stderr) == (2, True)


def test_a_row_of_an_unknown_table_is_in_the_currency_of_the_days_play(feed, play, reconcile):
    play(Feed("NV-1", start="2026-03-01T20:00:00Z").open(currency="USD", chips="100"))
    done = reconcile("table,round,amount\nLIVE-9,1,25.00\n")
    assert done["totals"] == [
        {"currency": "EUR", "expected": "75.00", "stated": "25.00", "difference": "-50.00"}
    ]
