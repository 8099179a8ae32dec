"""One seed's run, and the comparison of the book with the model at its end.

The seed fixes the play and the order of mishaps. The machine's timing decides what each one hits.
"""

import json
import re
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from random import Random

from tests.faults import people
from tests.faults.casino import two_machines
from tests.faults.followers import Follower, compare_changes
from tests.faults.mishaps import MISHAPS
from tests.faults.model import Model, cents
from tests.support.clients import HttpCaller
from tests.support.receiver import receiving
from tests.support.service import until

FEEDS = {
    "feed-1": {"BJ-1": "reported", "LIVE-1": "cashier"},
    "feed-2": {"BJ-2": "reported", "LIVE-2": "cashier"},
    "feed-3": {"LIVE-3": "cashier"},
}
PAYOUTS = {table: payouts for tables in FEEDS.values() for table, payouts in tables.items()}
PAID_BY_CASHIERS = [table for table, payouts in PAYOUTS.items() if payouts == "cashier"]
CASHIERS = ("cashier-1", "cashier-2")
OPERATORS = ("operator-1", "operator-2")
WALLET, ADMIN = "cashier-wallet", "admin-1"
# A guard that has failed may be covered by a second one, such as a unique key. The log tells.
FAILURES = ("request_failed", "job_failed", "stream_failed")


def run_trial(folder, seed, passes):
    """Every mishap happens `passes` times. Gives the model, or raises AssertionError."""
    with receiving() as receiver, two_machines(folder) as casino:
        names = (*FEEDS, *CASHIERS, *OPERATORS, WALLET, ADMIN)
        users = casino.add_users({name: name.partition("-")[0] for name in names})
        model = Model()
        crowd = {
            name: people.Person(Random(f"{seed} {name}"), model, casino.urls, credentials)
            for name, credentials in users.items()
        }
        hook = crowd[ADMIN].post("/webhooks", {"url": receiver.url}, (201,), key="hook").json
        follower = Follower(crowd[WALLET])
        _work_through_mishaps(casino, crowd, follower, model, Random(seed), passes)
        for url in casino.urls:
            _compare(HttpCaller(url, "", users[OPERATORS[0]]), model)
        compare_changes(follower, receiver, hook["secret"], model)
        _check_seals(casino)
    _check_logs(
        casino.logs(), [hook["secret"], *(each for pair in users.values() for each in pair)]
    )
    return model


def _work_through_mishaps(casino, crowd, follower, model, dice, passes):
    closing = threading.Event()
    with ThreadPoolExecutor(len(crowd)) as pool:
        work = [pool.submit(people.feed, crowd[name], FEEDS[name], closing) for name in FEEDS]
        for name in CASHIERS:
            work.append(pool.submit(people.cashier, crowd[name], name, PAID_BY_CASHIERS, closing))
        work.append(pool.submit(people.operators, *map(crowd.get, OPERATORS), PAYOUTS, closing))
        work.append(pool.submit(follower.follow, closing))
        try:
            # Everyone has had an answer before the first mishap, or has failed.
            until(lambda: (model.payouts and model.amendments) or any(w.done() for w in work))
            for _ in range(passes):
                for name in dice.sample(sorted(MISHAPS), len(MISHAPS)):
                    MISHAPS[name](casino, dice)
                    time.sleep(dice.uniform(0.1, 0.9))
        finally:
            closing.set()
        for each in work:
            each.result()


def _compare(reader, model):
    try:
        until(lambda: _backlog(reader) == 0)
    except AssertionError:
        raise AssertionError(f"the backlog does not drain: {_backlog(reader)} events") from None
    for table, acknowledged in model.event_ids.items():
        held = [event["id"] for event in reader.all(f"/tables/{table}/events")]
        _same(
            f"the events of {table}", *(dict(enumerate(ids)) for ids in (_fed(held), acknowledged))
        )
        by_staff = model.payouts[table] + model.amendments[table]
        assert len(held) - len(acknowledged) == by_staff, f"{table} lacks or repeats staff's events"
    rounds = {
        (found["table"], found["round"]): (
            found["status"],
            *(cents(bet[name]) for bet in found["bets"] for name in ("staked", "owed", "paid")),
        )
        for found in reader.all("/rounds")
    }
    _same("the rounds", rounds, model.rounds())
    balances = {row["account"]: cents(row["balance"]) for row in reader.all("/ledger/balances")}
    _same("the balances", {name: sum for name, sum in balances.items() if sum}, model.balances())
    assert not model.overpaid(), f"cashiers paid beyond what was due: {model.overpaid()[0]}"


def _backlog(reader):
    try:
        return reader.get("/status").json.get("backlog")
    except OSError:
        return None


def _fed(ids):
    return [each for each in ids if re.fullmatch(r"e-\d+", each)]


def _same(what, book, model):
    for key in sorted(book.keys() | model.keys()):
        found, wanted = book.get(key), model.get(key)
        assert found == wanted, f"{what} differ at {key}: the book has {found}, the model {wanted}"


def _check_seals(casino):
    """One machine seals and the other verifies."""
    for machine, command in zip(casino.machines, ("seal", "verify"), strict=True):
        done = machine.run(command)
        assert done.returncode == 0, f"{command} failed: {done.stdout}{done.stderr}"


def _check_logs(logs, secrets):
    assert not any(secret in logs for secret in secrets), "a log holds a token or a password"
    assert not re.search(rf"\b{people.HOLE_CARD}\b", logs), "a log holds a face-down card"
    for line in logs.splitlines():
        assert not (line.startswith("{") and json.loads(line)["event"] in FAILURES), line
