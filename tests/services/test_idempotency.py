import re
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from itertools import count
from threading import Barrier

import pytest

from pitbook.alerts.detecting import detect_all
from pitbook.cashier.reconciliation.tasks import finish_waiting
from pitbook.errors import ConflictError
from pitbook.log.appending import lock
from pitbook.log.book import Book
from pitbook.log.publishing import publish
from pitbook.web.idempotency import idempotent
from pitbook_domain.simulation import Faults, simulate
from tests.support.feed import Feed
from tests.support.histories import whole
from tests.support.receiver import LOOPBACK, receiving

KEY = {"Idempotency-Key": "k"}


@pytest.fixture
def route(app):
    """Serves a view as a keyed route, and gives the function that posts to it."""

    def serve(view):
        app.add_url_rule("/work", "work", idempotent(view, lambda: "ana"), methods=["POST"])
        app.secret_key = "unused"
        return lambda headers=KEY: app.test_client().post("/work", headers=headers)

    return serve


def write(book):
    return publish(book, "notes", "ana", "noted", {}).seq


def write_elsewhere(book):
    with ThreadPoolExecutor(1) as other:
        other.submit(write, book).result()


def written(connection):
    return connection.execute("SELECT count(*) FROM events WHERE stream = 'notes'").fetchone()[0]


@pytest.mark.parametrize("headers", [{}, KEY])
def test_a_snapshot_sees_one_moment_and_a_lock_the_latest(book, route, headers):
    def view():
        with book.snapshot() as connection:
            seen = [written(connection)]
            write_elsewhere(book)
            with book.snapshot():
                seen.append(written(connection))
        with book.transaction() as connection:
            seen.append(written(connection))
            write_elsewhere(book)
            lock(connection, ["notes"])
            return [*seen, written(connection), write(book)]

    assert route(view)(headers).json == [0, 0, 1, 2, 3]


def test_work_is_undone_with_a_refusal_and_the_key_stays_free(book, route, owner):
    tries = count(1)

    def view():
        with book.snapshot() as connection:
            written(connection)
        seq = write(book)
        if next(tries) == 1:
            raise ConflictError("Not yet.")
        return [seq]

    post = route(view)
    assert (post().status_code, written(owner)) == (409, 0)
    assert (post().json, post().json, written(owner)) == ([1], [1], 1)


def test_work_is_undone_if_its_answer_cannot_be_kept(book, route, owner):
    owner.execute("ALTER TABLE idempotency_keys ADD CHECK (status IS NULL)")
    assert (route(lambda: [write(book)])().status_code, written(owner)) == (500, 0)


@pytest.mark.parametrize("is_refused_twice", [False, True])
def test_racing_retries_work_once_and_get_one_answer(book, route, owner, is_refused_twice):
    together = Barrier(4, timeout=30)

    def view():
        together.wait()
        if (seq := write(book)) > 1 and is_refused_twice:
            raise ConflictError("It is done already.")
        return [seq]

    post = route(view)
    with ThreadPoolExecutor(4) as threads:
        answers = list(threads.map(lambda _: post(), range(4)))
    assert ([answer.json for answer in answers], written(owner)) == ([[1]] * 4, 1)
    assert sum("Idempotent-Replayed" in answer.headers for answer in answers) == 3


def test_a_snapshot_that_cannot_be_one_is_logged_with_its_caller(book, lost_snapshots):
    with book.transaction(), book.snapshot():
        assert "test_idempotency.py" in lost_snapshots.pop().getMessage()
    with book.one_commit():
        write(book)
        with book.snapshot() as connection:
            assert "no snapshot" in lost_snapshots.pop().getMessage()
            assert written(connection) == 1


def post_about_disputes(post, ben):
    dispute = "/disputes/D-1"
    post(f"{dispute}/reopening", {"reason": "A ruling."})
    post(f"{dispute}/round", {"table": "LIVE-1", "round": "1", "box": 1})
    post(f"{dispute}/attachments", {"any": "content"}, name="still.json")
    for number, decision in enumerate(("rejection", "approval"), 1):
        post(f"{dispute}/goodwill", {"amount": "5", "reason": "For the wait."})
        post(f"{dispute}/goodwill/{number}/{decision}", by=ben)
    post(f"{dispute}/payout", {"amount": "5"})


def post_about_a_month(post, ben):
    month = "/periods/2024-02"
    for decision in ("rejection", "approval"):
        post(f"{month}/closing")
        post(f"{month}/{decision}", by=ben)
    post(f"{month}/reopening", {"reason": "Closed in error."})
    post(f"{month}/reopening/approval", by=ben)
    post(f"{month}/closing")
    post(f"{month}/closing/approval", by=ben)
    fill = {"type": "fill_received", "table": "LIVE-1", "amount": "5", "slip": "F-1"}
    late = {"event": fill | {"at": "2024-02-10T20:00:00Z"}, "reason": "Found in a drawer."}
    post(f"/amendments/{post(f'{month}/late-entries', late)['id']}/withdrawal")
    post("/ledger/account-map", {"accounts": {"cage": "Assets:Cage"}})


def post_as_an_admin(post, admin):
    post("/users", {"name": "zoe", "roles": ["cashier"]}, by=admin)
    post("/users/zoe/roles", {"roles": ["auditor"]}, by=admin)
    post("/users/zoe/expiry", {"expires": "2099-01-01"}, by=admin)
    for act in ("disabling", "enabling", "reset", "second-factor/reset"):
        post(f"/users/zoe/{act}", by=admin)
    with receiving() as receiver:
        webhook = post("/webhooks", {"url": receiver.url}, by=admin)["id"]
        post(f"/webhooks/{webhook}/replay", by=admin)
    post("/me/password", {"current": admin.password, "new": "a long sentence of my own"}, by=admin)


@pytest.mark.parametrize("book_settings", [{"webhook_networks": LOOPBACK}])
def test_every_post_keeps_its_snapshots_under_a_key(book, caller, monkeypatch):

    levels, posted, keys, snapshot = set(), [], count(), Book.snapshot
    ana, ben = (caller("feed", "operator", "cashier", "compliance", name=n) for n in ("ana", "ben"))

    @contextmanager
    def watched(self):
        with snapshot(self) as connection:
            levels.add(connection.execute("SHOW transaction_isolation").fetchone()[0])
            yield connection

    def post(path, body=None, by=ana, **query):
        answer = by.post(path, body, headers={"Idempotency-Key": f"k-{next(keys)}"}, **query)
        assert answer.status_code < 300, answer.text
        posted.append("/api/v1" + path)
        by.settle()
        return answer.json

    monkeypatch.setattr(Book, "snapshot", watched)
    feed, bet = Feed("LIVE-1"), {"table": "LIVE-1", "round": "1"}
    post("/events", feed.open(payouts="cashier") + feed.round("1"))
    post("/rounds", whole(at="2026-03-10T12:00:00Z"))
    post("/payouts", bet | {"box": 1, "amount": "5.00", "reference": "r-1"})
    post("/disputes", bet | {"claim": "I bet more."})
    post("/disputes/D-1/notes", {"text": "Asked for the video."})
    post("/disputes/D-1/resolution", {"outcome": "upheld", "reason": "It shows 20."})
    change = {"op": "replace", "event": "e-2", "with": {"amount": "20"}}
    amendment = bet | {"reason": "Seen on video.", "changes": [change]}
    post("/amendments", amendment, dry_run="true")
    for decision in ("rejection", "approval"):
        post(f"/amendments/{post('/amendments', amendment)['id']}/{decision}", by=ben)
    row = bet | {"box": 1, "player": "p-1", "amount": "30.00"}
    statement = f"/reconciliations/{post('/reconciliations', [row], day='2026-03-14')['id']}"
    finish_waiting(book)
    post(f"{statement}/breaks/1/resolution", {"reason": "Known."})
    post(f"{statement}/booking")
    post(f"{statement}/reversal")
    post("/payouts/all", {"reference": "r-2", "player": "p-1", "currency": "EUR", "amount": "45"})
    post_about_disputes(post, ben)
    post_about_a_month(post, ben)
    post_as_an_admin(post, caller("admin"))
    post("/players/p-1/identity", {"name": "A. Patron"})
    post("/players/p-1/merge", {"into": "p"})
    post("/players/p-1/unmerge")
    post("/reports/daily/2026-03-14")
    post("/reports/daily", **{"from": "2026-03-13", "to": "2026-03-14"})
    post("/redactions", {"dispute": "D-1"})
    for prefix in ("A-", "B-"):
        post("/events", list(simulate(1, 60, seed=1, prefix=prefix, faults=Faults(missing=("K",)))))
    detect_all(book)
    for alert, decision in zip(ana.all("/alerts"), ("acknowledgement", "dismissal"), strict=True):
        post(f"/alerts/{alert['id']}/{decision}", {"reason": "Checked."})

    assert levels == {"repeatable read"}
    for path, operations in ana.get("//openapi.json").json["paths"].items():
        if "post" in operations:
            assert any(re.fullmatch(re.sub("{.*?}", "[^/]+", path), done) for done in posted), path


@pytest.mark.parametrize(("bare", "quoted"), [("k", '"k"'), ('a"b\\c', r'"a\"b\\c"')])
@pytest.mark.parametrize("order", [1, -1])
def test_a_quoted_and_a_bare_key_are_one(book, route, bare, quoted, order):
    post = route(lambda: [write(book)])
    keys = [*[bare, quoted][::order], f'"{bare}']
    assert [post({"Idempotency-Key": key}).json for key in keys] == [[1], [1], [2]]


def test_a_key_that_the_first_release_kept_with_its_quotes_still_answers(book, route, owner):
    post = route(lambda: [write(book)])
    post({"Idempotency-Key": 'a"b'})
    owner.execute("UPDATE idempotency_keys SET key = %s", [r'"a\"b"'])
    assert [post({"Idempotency-Key": key}).json for key in (r'"a\"b"', 'a"b')] == [[1], [1]]
