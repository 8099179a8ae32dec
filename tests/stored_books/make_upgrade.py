"""Stores a whole data folder of the first release, with that release's answers.

It runs under that release's code, never today's. In a checkout of commit 420ac18:

    pip install babel==2.18.0
    PYTHONPATH=. python THIS_FILE FOLDER

That release took a currency's decimals from Babel. Version 2.18 gives HUF two and RSD none, and
2.19 the reverse, so there is a folder for each. Neither is ever made again.
"""

import gzip
import json
import shutil
import subprocess
import sys
import tempfile
from hashlib import sha256
from pathlib import Path
from unittest.mock import patch

from msgspec.structs import replace

from pitbook.compliance.issuing import issue_now
from pitbook.integrity.backup import back_up
from pitbook.integrity.keyring import Keyring, public_pem
from pitbook.integrity.resettling import resettle
from pitbook.integrity.sealing import seal
from pitbook.integrity.verifying import verify
from pitbook.wiring import jobs
from pitbook_domain.round.judge import judge
from pitbook_ops import servers
from tests.stored_books.make import DAY, SETTINGS, _post, user
from tests.support.books import Shelf
from tests.support.feed import Feed

# Each table's currency, and what its amounts are multiplied by.
TABLES = {"EUR-1": ("EUR", 1), "HUF-1": ("HUF", 100), "RSD-1": ("RSD", 100)}


def _play(table, currency, times):
    def money(amount):
        return str(amount * times)

    feed, bet = Feed(table), money(10)
    events = feed.open(currency, dealer="d-17", chips=money(5000))
    events += feed.event("shoe_shuffled", shoe="s-1")
    events += feed.event("chips_bought", amount=money(12_000), player="p-9")
    events += feed.event("fill_received", amount=money(1000), slip="1")
    events += feed.round("paid", bet=bet, paid=money(25))
    events += feed.round("short", bet=bet, paid=money(20))
    events += feed.round("held", "TS 9S", "9H 5D", bet=bet)
    events += feed.deal("unended", "TC 8C", "7D 9C", bet=bet)
    events += feed.round("misread", "TH KH", "TD QD", bet=bet, paid=money(10))
    events += feed.round("odd", "AH QC", bet=str(10 * times + 1))
    events += feed.event("table_closed", chips=money(4000))
    events += feed.event("drop_counted", amount=money(2000), day=DAY.isoformat())
    cage = {"cage": "main", "at": "2026-03-14T22:00:00Z", "currency": currency, "player": "p-9"}
    return [
        *events,
        cage | {"id": f"in-{currency}", "type": "chips_bought", "amount": money(300)},
        cage | {"id": f"out-{currency}", "type": "chips_cashed", "amount": money(150)},
    ]


def _overpaying():
    """A table that stays open, whose dealer overpays one player until an alert is raised."""
    feed = Feed("HUF-2")
    events = feed.open("HUF", dealer="d-1")
    for number in range(12):
        events += feed.round(f"a{number}", bet="1000", paid="3500", player="p-friend")
        events += feed.round(f"b{number}", bet="1000", paid="2500", player="p-other")
    return events + feed.deal("open", bet="1000")


def _even_money(dossier):
    verdict = judge(dossier)
    verdict.bets[0].lines = [replace(line, owed=2 * line.staked) for line in verdict.bets[0].lines]
    return verdict


def _work(book, ann, bob, cashier, table, times):
    def amend(**asked):
        proposed = _post(ann, "/amendments", {"reason": "Seen on video.", **asked})
        _post(bob, f"/amendments/{proposed['id']}/approval")

    events = ann.all(f"/tables/{table}/events")
    king = next(e["id"] for e in events if e.get("card") == "KH")
    fill = next(e["id"] for e in events if e["type"] == "fill_received")
    claim = {"table": table, "round": "misread", "box": 1, "claim": "I had an ace."}
    dispute = _post(ann, "/disputes", claim | {"amount": str(15 * times)})["id"]
    changes = [{"op": "replace", "event": king, "with": {"card": "AD"}}]
    amend(table=table, round="misread", dispute=dispute, changes=changes)
    resolution = {"outcome": "upheld", "fault": "system", "reason": "It was an ace."}
    _post(ann, f"/disputes/{dispute}/resolution", resolution)
    for round in ("held", "unended"):
        amend(table=table, round=round, changes=[{"op": "refund"}])
    amend(table=table, round="paid", changes=[{"op": "adjust", "box": 1, "amount": str(times)}])
    less = {"amount": str(900 * times)}
    amend(table=table, changes=[{"op": "replace", "event": fill, "with": less}])
    out = f"out-{TABLES[table][0]}"
    amend(cage="main", changes=[{"op": "replace", "event": out, "with": {"amount": str(times)}}])
    asked = {"table": table, "round": "short", "reason": "Unsure.", "changes": [{"op": "void"}]}
    payout = {"table": table, "round": "short", "box": 1, "amount": str(3 * times)}
    _post(cashier, "/payouts", payout | {"reference": f"r-{table}"})
    _post(ann, "/amendments", asked)


def _reconcile(book, sender, cashier, currency, times):
    feed = Feed(f"LIVE-{currency}")
    events = feed.open(currency, payouts="cashier")
    for round in "123":
        events += feed.round(round, bet=str(10 * times))
    sender.send(events)
    sender.settle()
    lines = [
        {"table": feed.table, "round": round, "box": 1, "amount": str(amount * times)}
        for round, amount in (("1", 25), ("2", 24), ("9", 5))
    ]
    started = _post(cashier, "/reconciliations", lines, day=DAY.isoformat(), table=feed.table)
    _run(book, "reconcile")
    _post(cashier, f"/reconciliations/{started['id']}/booking")


def _run(book, *names):
    for job in jobs():
        if job.name in names:
            job.run(book)


def _fill(book):
    sender, cashier = user(book, "feed", "feed"), user(book, "cleo", "cashier")
    ann, bob = user(book, "ann", "operator"), user(book, "bob", "operator")
    misjudged = Feed("RSD-2")
    with patch("pitbook.rounds.settlements.judge", _even_money):
        sender.send(misjudged.open("RSD") + misjudged.round("1", bet="1000", paid="2000"))
        sender.settle()
    resettle(book, "test", verify(book).divergences, "A blackjack was paid 1:1.")
    for table, (currency, times) in TABLES.items():
        sender.send(_play(table, currency, times))
    sender.send(_overpaying())
    sender.settle()
    _run(book, "keep_watch", "keep_odds", "keep_wagers")
    issue_now(book, DAY, "omar")
    seal(book)
    for table, (currency, times) in TABLES.items():
        _work(book, ann, bob, cashier, table, times)
        _reconcile(book, sender, cashier, currency, times)
    sender.settle()
    _run(book, "keep_watch", "keep_odds", "keep_wagers")
    alert = next(each for each in ann.all("/alerts") if each["player"])
    _post(ann, f"/alerts/{alert['id']}/acknowledgement", {"reason": "Surveillance is told."})
    issue_now(book, DAY, "omar")


def _paths(reader):
    """Every route that reads the book. The audit log is last, since a download adds to it."""
    day, days = f"day={DAY}", f"from={DAY}&to={DAY}"
    for version in (1, 2):
        for format in ("json", "zip", "pdf", "xlsx"):
            yield f"/reports/daily/{DAY}?version={version}&format={format}"
    yield from (f"/reports/daily/{DAY}/versions", f"/reports/days?{days}")
    yield from (f"/reports/daily?{days}", f"/counts?{day}", f"/counts?{day}&lang=fr")
    yield from (f"/wins?{days}&by={by}" for by in ("table", "dealer"))
    for name in ("tables", "rounds", "payouts", "ledger/balances", "ledger/transfers"):
        yield f"/{name}?limit=1000"
    yield from (f"/ledger/balances?{day}", f"/ledger/balances?posted_{day}", "/payouts?due=true")
    yield from ("/cages/main/events", "/alerts?lang=fr", "/rounds?table=HUF-1&lang=fr")
    for table in (each["table"] for each in reader.all("/tables")):
        yield from (f"/tables/{table}{part}" for part in ("", "/events?limit=1000", "/edge"))
    for each in reader.all("/rounds"):
        if each["table"] != "HUF-2" or each["round"] in ("a0", "open"):
            path = f"/tables/{each['table']}/rounds/{each['round']}"
            yield from (path, f"{path}/replay")
    parts = {
        "amendments": ("", "/players", "/players?format=csv"),
        "reconciliations": ("", "/breaks", "/breaks?format=csv", "/statement"),
        "disputes": ("",),
        "alerts": ("",),
    }
    for name, endings in parts.items():
        yield f"/{name}"
        yield from (f"/{name}/{x['id']}{end}" for x in reader.all(f"/{name}") for end in endings)
    yield "/audit-log?limit=1000"


def _answer(reader, path):
    answer = reader.get(path)
    assert answer.status_code == 200, (path, answer.text)
    if answer.is_json and "/reports/daily/2026-03-14?" not in path:
        return json.loads(answer.data)
    return answer.text if "csv" in path else {"sha256": sha256(answer.data).hexdigest()}


def _dump(url):
    """The rows of every table, as statements. The schema is that of migration 0011."""
    options = ["--data-only", "--column-inserts", "--exclude-table=alembic_version"]
    lines = subprocess.check_output(["pg_dump", *options, url], text=True).splitlines(True)
    return "".join(line for line in lines if not line.startswith(("--", "\\", "SET ", "\n")))


def write(book, folder):
    folder.mkdir(parents=True)
    book.settings.write_first_file()
    _fill(book)
    reader = user(book, "reader", "feed", "operator", "cashier", "compliance")
    for dispute, format in (("D-1", "json"), ("D-2", "json"), ("D-3", "json"), ("D-2", "pdf")):
        pack = reader.get(f"/disputes/{dispute}/evidence", format=format)
        assert pack.status_code == 200, pack.text
        (folder / f"evidence-{dispute}.{format}").write_bytes(pack.data)
    answers = {"token": reader.token, "answers": {p: _answer(reader, p) for p in _paths(reader)}}
    seal(book)
    found = verify(book)
    assert found.is_sound, found
    back_up(book, folder / "book.zip")
    (folder / "key.pem").write_text(public_pem(Keyring.open(book.settings.key_file).public))
    (folder / "answers.json.gz").write_bytes(gzip.compress(json.dumps(answers).encode()))
    rows = _dump(book.settings.database_url)
    (folder / "rows.sql.gz").write_bytes(gzip.compress(rows.encode()))
    shutil.copytree(book.settings.data, folder / "data", ignore=shutil.ignore_patterns(".*"))


if __name__ == "__main__":
    with (
        tempfile.TemporaryDirectory(prefix="pitbook-stored-") as scratch,
        servers.postgres(Path(scratch)) as postgres,
        Shelf(postgres.url).book(Path(scratch) / "data", **SETTINGS) as book,
    ):
        write(book, Path(sys.argv[1]))
