"""Work that kills its worker is given up, with a cause, and holds up nothing else."""

import pickle
import signal
import subprocess
import sys
from datetime import timedelta
from types import SimpleNamespace

import flask
import pytest

from pitbook import wiring
from pitbook.amendments import applying, service
from pitbook.cashier.reconciliation import booking, reconciling
from pitbook.cashier.reconciliation.tasks import finish_waiting
from pitbook.compliance import issuing
from pitbook.log import attempts, checkpoints
from pitbook.log.attempts import MOST_DEATHS, GivenUpError, attempt, run_counted
from pitbook.rounds import settling
from tests.support.feed import Feed

CAUSE = "Its worker died 5 times in a row while at it, probably for lack of memory."
KILLED_AT_WORK = """
import os, pickle, signal, sys
from pitbook.log.attempts import attempt
from pitbook.log.book import Book
book = Book(pickle.load(sys.stdin.buffer), list)
with book.transaction(), attempt(book, "work"):
    os.kill(os.getpid(), signal.SIGKILL)
"""


class Death(BaseException):
    pass


@pytest.fixture
def deadly(monkeypatch):
    """`deadly(module, name)` makes a function end its process: nothing after it is written."""
    dying, forget = [], attempts.forget
    monkeypatch.setattr(attempts, "forget", lambda *args: dying.pop() if dying else forget(*args))

    def make(module, name, when=lambda *_: True):
        alive = getattr(module, name)

        def die(*args, **named):
            if when(*args):
                dying.append(True)
                raise Death
            return alive(*args, **named)

        monkeypatch.setattr(module, name, die)

    return make


def deaths_of(job, book):
    for deaths in range(20):
        try:
            job(book)
        except Death:
            continue
        return deaths
    pytest.fail("It goes on killing its worker.")


def failing(caller):
    return caller("operator").get("/status").json["failing"]


@pytest.mark.slow
def test_an_attempt_outlives_its_process_and_its_transaction(book, owner):
    command, settings = [sys.executable, "-c", KILLED_AT_WORK], pickle.dumps(book.settings)
    assert subprocess.run(command, input=settings, check=False).returncode == -signal.SIGKILL
    assert owner.execute("SELECT work, begun FROM attempts").fetchall() == [("work", 1)]


def test_an_error_is_no_death(book, owner):
    for _ in range(MOST_DEATHS + 1):
        with pytest.raises(ZeroDivisionError), attempt(book, "work"):
            divmod(1, 0)
    assert owner.execute("SELECT FROM attempts").fetchall() == []


@pytest.mark.parametrize(("deaths", "minutes"), [(5, 10), (6, 20), (30, 1280)])
def test_work_is_tried_again_after_a_rest_that_doubles(book, owner, caller, deaths, minutes):
    owner.execute("INSERT INTO attempts VALUES ('work', %s)", [deaths])
    age = "UPDATE attempts SET begun_at = now() - %s"
    owner.execute(age, [timedelta(minutes=minutes - 1)])
    with pytest.raises(GivenUpError), attempt(book, "work"):
        pass
    owner.execute(age, [timedelta(minutes=minutes + 1)])
    with attempt(book, "work"):
        assert list(failing(caller)) == ["work"]
    assert failing(caller) == {}


def test_a_statement_fails_and_the_next_is_reconciled(book, caller, play, deadly):
    play(Feed().open())
    cashier = caller("cashier")
    for source in "ab":
        cashier.post(
            "/reconciliations", data="table,round,amount\n", day="2026-03-14", source=source
        )
    deadly(reconciling, "_match", lambda _book, _connection, found, _rows: found.id == "R-1")
    assert deaths_of(finish_waiting, book) == MOST_DEATHS
    first, second = (cashier.get(f"/reconciliations/R-{n}").json for n in (1, 2))
    assert (first["status"], first["errors"][0]["message"]) == ("failed", CAUSE)
    assert (second["status"], failing(caller)) == ("done", {})


def test_a_booking_rests_until_it_is_asked_for_again(book, caller, play, deadly, monkeypatch):
    feed, cashier = Feed(), caller("cashier")
    play(feed.open(payouts="cashier") + feed.round("1"))
    cashier.post("/reconciliations", data="table,round,amount\nBJ-1,1,25\n", day="2026-03-14")
    finish_waiting(book)
    with monkeypatch.context() as patch:
        patch.setattr(booking, "_status_after", lambda *_: "running")
        patch.setattr(booking, "book_rest", lambda *_: iter(()))
        cashier.post("/reconciliations/R-1/booking")
    deadly(booking, "_take_step", lambda *_: not flask.has_request_context())
    assert deaths_of(finish_waiting, book) == MOST_DEATHS
    assert failing(caller) == {"reconcile R-1": CAUSE}
    assert cashier.post("/reconciliations/R-1/booking").json["booking"]["status"] == "done"
    assert failing(caller) == {}


def test_a_report_fails_until_it_is_asked_for_again(book, caller, deadly):
    officer = caller("compliance")
    officer.post("/reports/daily/2026-03-14")
    deadly(issuing, "_issue")
    assert deaths_of(issuing.issue_requested, book) == MOST_DEATHS
    issuing.issue_requested(book, retry_failed=True)
    assert CAUSE in officer.get("/reports/daily/2026-03-14").json["detail"]
    assert failing(caller) == {"report 2026-03-14": CAUSE}
    officer.post("/reports/daily/2026-03-14")
    assert deaths_of(issuing.issue_requested, book) == MOST_DEATHS


def test_an_amendment_rests_and_is_named(book, caller, play, deadly, monkeypatch):
    feed = Feed()
    play(feed.open() + feed.round("1"))
    monkeypatch.setattr(service, "ROUNDS_AT_APPROVAL", 0)
    asked = {"table": "BJ-1", "round": "1", "reason": "Video.", "changes": [{"op": "void"}]}
    name = caller("operator", name="ana").post("/amendments", asked).json["id"]
    caller("operator", name="ben").post(f"/amendments/{name}/approval")
    deadly(applying, "apply_all")
    assert deaths_of(applying.apply_approved, book) == MOST_DEATHS
    assert failing(caller) == {f"amendment {name}": CAUSE}


def test_a_table_rests_and_those_in_its_batch_are_settled(book, caller, deadly, monkeypatch):
    for feed in map(Feed, ("BJ-1", "BJ-2", "BJ-3")):
        caller("feed").send(feed.open() + feed.round("1"))
    monkeypatch.setattr(checkpoints, "_LATE", timedelta())
    deadly(settling, "_settle", lambda _connection, folds, _progress: "table:BJ-2" in folds)
    assert deaths_of(checkpoints.catch_up, book) == MOST_DEATHS
    assert failing(caller) == {"table:BJ-2": CAUSE}
    assert [round["table"] for round in caller("operator").all("/rounds")] == ["BJ-1", "BJ-3"]


def test_any_other_job_rests_as_a_whole(book, caller, deadly):
    job = SimpleNamespace(run=print)
    deadly(job, "run")
    assert deaths_of(lambda book: run_counted(book, "seal", job.run), book) == MOST_DEATHS
    assert failing(caller) == {"job seal": CAUSE}


def test_only_the_jobs_that_are_tested_here_count_for_themselves():
    assert {job.name for job in wiring.jobs() if job.counts_attempts} == {
        *("catch_up", "reconcile", "apply_amendments", "issue_reports", "schedule_reports"),
        "deliver_webhooks",
    }
