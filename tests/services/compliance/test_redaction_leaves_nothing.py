"""A marker in every free-text field is redacted, and then looked for everywhere."""

import logging
import os
import subprocess
import sys
import tempfile
import time
import zipfile
import zlib
from contextlib import suppress
from pathlib import Path

import click
import pytest
from psycopg import sql

from pitbook import cli, wiring
from pitbook.alerts.detecting import detect_all
from pitbook.cashier.reconciliation.tasks import finish_waiting
from pitbook.compliance.copies import remove_copies
from pitbook.integrity.verifying import verify
from pitbook.log.blobs import blank, read_all, read_salts
from pitbook.log.publishing import event_of
from pitbook.log.reading import heads, read_stream
from pitbook.rounds import settlements
from pitbook.temporary import remove_leftovers, temporary_file
from pitbook_domain.catalogue import Holds, StaffEvent, held_by, kinds_of
from pitbook_domain.simulation import Faults, simulate
from tests.support.feed import Feed
from tests.support.judges import even_money_for_blackjack

MARKER = "Zq7marker"
# The longest that a name or an id may be. Text that may be longer is free.
NAME_LENGTH = 128
# What docs/reference/reports.md says stays: a reference, and the book's own blobs.
STAYING_FIELDS = {("/disputes", "video")}
# Long, but nobody's words: a password is only hashed, and the others are a program's.
NOT_PROSE = {
    *(("/me/password", "current"), ("/me/password", "new")),
    *(("/webhooks", "url"), ("/webhooks/{}/replay", "cursor")),
}
STAYING_BLOBS = {
    *("ReportIssued.bundle", "ReportIssued.summary", "ReportIssued.baseline"),
    *("PeriodClosed.bundle", "PeriodClosed.summary", "PeriodClosed.cutoff"),
    *("AmendmentProposed.plan", "AmendmentProposed.preview", "AmendmentListed.events"),
}
KILLED_WITH_A_COPY = """
import os, sys
from pitbook.temporary import temporary_file
with temporary_file() as file:
    file.write(sys.argv[1].encode()); file.flush(); os.kill(os.getpid(), 9)
"""


@pytest.fixture
def temporary(tmp_path, monkeypatch):
    (folder := tmp_path / "tmp").mkdir()
    monkeypatch.setattr(tempfile, "tempdir", str(folder))
    monkeypatch.setenv("TMPDIR", str(folder))
    return folder


class Planter:
    """Sends each request under a key of its own, with a marker in the fields that are named."""

    def __init__(self):
        self.planted, self.retries = set(), []

    def post(self, user, route, *ids, plant=(), data=None, query=None, **body):
        key = str(len(self.retries))
        body |= dict.fromkeys(plant, f"{MARKER} é {key}")
        path = route.format(*ids)

        def send():
            headers = {"Idempotency-Key": key}
            return user.post(
                path, None if data else body, data=data, headers=headers, **query or {}
            )

        answer = send()
        assert answer.status_code < 300, answer.text
        self.planted |= {(route, field) for field in plant}
        self.retries.append((send, answer))
        return answer.json


def free_text_in_requests(document):
    for path, operations in document["paths"].items():
        content = operations.get("post", {}).get("requestBody", {}).get("content", {})
        name = content.get("application/json", {}).get("schema", {}).get("$ref", "").split("/")[-1]
        route = "/".join("{}" if "{" in part else part for part in path.split("/"))
        for field, schema in (
            document["components"]["schemas"].get(name, {}).get("properties", {}).items()
        ):
            is_text = "string" in schema.get("type", ()) and not {"enum", "format", "pattern"} & {
                *schema
            }
            if is_text and field != "amount" and schema.get("maxLength", sys.maxsize) > NAME_LENGTH:
                yield route.removeprefix("/api/v1"), field


def free_text_in_commands(command=cli.main, words=()):
    for option in command.params:
        if option.name in ("reason", "note", "comment", "text", "why"):
            yield " ".join(words), option.name
    if isinstance(command, click.Group):
        for name in command.list_commands(None):
            yield from free_text_in_commands(command.get_command(None, name), (*words, name))


def blob_fields(kind):
    return [name for name, holds in held_by(kind).items() if holds is Holds.BLOB]


def marked_blob_fields(owner):
    for stream in heads(owner):
        for event in map(event_of, read_stream(owner, stream)):
            for name in blob_fields(type(event)) if isinstance(event, StaffEvent) else ():
                value = getattr(event, name)
                contents = read_all(owner, [value] if isinstance(value, str) else []).values()
                if any(MARKER.encode() in content for content in contents):
                    yield f"{type(event).__name__}.{name}"


def places_with_the_marker(book, owner, pitbook, logs, temporary):
    places = {"the logs": logs.encode()}
    tables = owner.execute("SELECT tablename FROM pg_tables WHERE schemaname = current_schema()")
    for (table,) in tables.fetchall():
        query = sql.SQL("SELECT record_send(each) FROM {} AS each").format(sql.Identifier(table))
        places[table] = b"".join(row for (row,) in owner.execute(query))
    for content in read_all(owner, read_salts(owner)).values():
        with suppress(zlib.error):
            places["blob_parts"] += zlib.decompress(content)
    backup = temporary.with_name("backup.zip")
    assert pitbook("backup", backup).returncode == 0
    with zipfile.ZipFile(backup) as archive:
        places["a backup"] = b"".join(map(archive.read, archive.namelist()))
    for name, folder in (("TMPDIR", temporary), ("the data folder", book.settings.data)):
        places[name] = b"".join(path.read_bytes() for path in folder.rglob("*") if path.is_file())
    return {name for name, content in places.items() if MARKER.encode() in content}


@pytest.mark.slow
def test_redacted_text_survives_nowhere(
    book, owner, play, caller, pitbook, temporary, monkeypatch, caplog, capfd
):
    caplog.set_level(logging.DEBUG)
    olga, omar = caller("operator", name="olga"), caller("operator", name="omar")
    cashier, officer, planter = caller("cashier"), caller("compliance"), Planter()
    post, feed = planter.post, Feed("LIVE-1")

    with monkeypatch.context() as patch:
        patch.setattr(settlements, "judge", even_money_for_blackjack)
        play(feed.open(payouts="cashier") + feed.round("1"))
    assert pitbook("resettle", "--reason", MARKER).returncode == 0
    planter.planted.add(("resettle", "reason"))
    play([*feed.round("2"), *simulate(1, 60, seed=1, faults=Faults(missing=("K",)))])
    detect_all(book)

    (alert,) = officer.all("/alerts")
    post(olga, "/alerts/{}/acknowledgement", alert["id"], plant=["reason"])
    post(olga, "/alerts/{}/dismissal", alert["id"], plant=["reason"])
    dispute = post(olga, "/disputes", plant=["claim"], table="LIVE-1", round="2")["id"]
    post(olga, "/disputes/{}/notes", dispute, plant=["text"])
    void = {"table": "LIVE-1", "round": "2", "dispute": dispute, "changes": [{"op": "void"}]}
    rejected = post(olga, "/amendments", plant=["reason"], **void)["id"]
    post(omar, "/amendments/{}/rejection", rejected, plant=["reason"])
    approved = post(olga, "/amendments", plant=["reason"], **void)["id"]
    post(omar, "/amendments/{}/approval", approved)
    olga.settle()
    post(omar, "/disputes/{}/resolution", dispute, plant=["reason"], outcome="upheld")
    post(olga, "/disputes/{}/reopening", dispute, plant=["reason"])
    post(olga, "/disputes/{}/goodwill", dispute, plant=["reason"], amount="5")
    post(olga, "/disputes/{}/attachments", dispute, data=MARKER, query={"name": f"{MARKER}.png"})
    assert olga.get(f"/disputes/{dispute}/attachments/1").text == MARKER
    rows = f"{MARKER}\ntable,round,box,amount,{MARKER}\nLIVE-1,1,1,20.00,{MARKER}\n"
    where = {"day": "2026-03-14", "table": "LIVE-1"}
    statement = post(cashier, "/reconciliations", data=rows, query=where)["id"]
    finish_waiting(book)
    post(cashier, "/reconciliations/{}/breaks/{}/resolution", statement, 1, plant=["reason"])
    post(cashier, "/reconciliations/{}/booking", statement)
    cashier.settle()
    assert cashier.get(f"/reconciliations/{statement}/breaks", format="xlsx").status_code == 200
    # So that a worker meets the bad row, and keeps a failure that quotes it.
    monkeypatch.setattr("pitbook.cashier.reconciliation.service.READ_AT_ONCE_BYTES", 0)
    failed = post(cashier, "/reconciliations", data=rows.replace("20.00", MARKER), query=where)[
        "id"
    ]
    finish_waiting(book)
    post(cashier, "/players/{}/identity", "new", plant=["name", "document"])
    post(officer, "/periods/{}/closing", "2024-02")
    post(omar, "/periods/{}/approval", "2024-02")
    fill = {"type": "fill_received", "table": "LIVE-1", "amount": "5", "slip": "F-1"}
    fill["at"] = "2024-02-10T20:00:00Z"
    late = post(cashier, "/periods/{}/late-entries", "2024-02", plant=["reason"], event=fill)["id"]
    post(officer, "/periods/{}/reopening", "2024-02", plant=["reason"])
    token = ("--token", officer.token)
    assert pitbook("period", "reject", "2024-02", *token).returncode == 0
    assert pitbook("period", "reopen", "2024-02", "--reason", MARKER, *token).returncode == 0
    planter.planted.add(("period reopen", "reason"))
    marked = {*marked_blob_fields(owner)}
    post(officer, "/redactions", plant=["reason"], amendment=rejected)
    subprocess.run([sys.executable, "-c", KILLED_WITH_A_COPY, MARKER], check=False)

    # A new field fails here until it is planted above, or is documented as staying.
    asked = {*free_text_in_requests(officer.get("//openapi.json").json), *free_text_in_commands()}
    assert asked - STAYING_FIELDS - NOT_PROSE == planter.planted
    wiring.projectors()
    stored = {
        f"{kind.__name__}.{name}" for kind in kinds_of(StaffEvent) for name in blob_fields(kind)
    }
    assert stored - STAYING_BLOBS - marked - {*marked_blob_fields(owner)} == set()

    def places():
        logs = caplog.text + "".join(capfd.readouterr())
        return places_with_the_marker(book, owner, pitbook, logs, temporary)

    assert places() == {"blob_parts", "idempotency_keys", "a backup", "TMPDIR"}
    named = [{"alert": alert["id"]}, {"dispute": dispute}, {"amendment": approved}]
    named += [{"reconciliation": statement}, {"reconciliation": failed}, {"player": "new"}]
    for action in ("rounds_resettled", "redacted"):
        (entry,) = officer.all("/audit-log", action=action)
        assert MARKER in entry["details"]["reason"]
        named.append({"digest": entry["details"]["reason_digest"]})
    reopenings = officer.all("/audit-log", action="reopening_proposed")
    named += [{"amendment": late}, *({"digest": e["details"]["reason_digest"]} for e in reopenings)]
    for each in named:
        assert officer.post("/redactions", each).json["redacted"]

    before = heads(owner)
    for send, first in planter.retries:
        again = send()
        assert (again.status_code, again.json.keys()) == (first.status_code, first.json.keys())
        assert (again.headers["Idempotent-Replayed"], MARKER in again.text) == ("true", False)
    assert heads(owner) == before
    assert places() == set()
    assert verify(book).is_sound


def test_only_the_redacted_text_leaves_a_kept_answer(book, owner, play, caller):
    play((feed := Feed()).open() + feed.round("1"))
    operator, planter = caller("operator"), Planter()
    for claim in ("Same words.", "Same words.", "Redacted by the first release."):
        planter.post(operator, "/disputes", table="BJ-1", round="1", claim=claim)
    first, second, third = (answer for _, answer in planter.retries)
    caller("compliance").post("/redactions", {"dispute": first.json["id"]})
    blank(owner, third.json["claim_digest"])
    remove_copies(book)
    again = [send() for send, _ in planter.retries]
    assert again[1].data == second.data
    assert [again[0].json, again[2].json] == [
        each.json | {"claim": None} for each in (first, third)
    ]


def test_a_report_keeps_the_reason_that_it_was_issued_with_and_no_later_version_has_it(
    play, amend, issue, officer
):
    play((feed := Feed()).open() + feed.round("1"))
    name = amend({"op": "void"}, reason=MARKER, table="BJ-1", round="1")
    issue()
    officer.post("/redactions", {"amendment": name})
    play(feed.round("2"))
    later = issue()
    assert (later["version"], MARKER in str(later)) == (2, False)
    assert MARKER in officer.get("/reports/daily/2026-03-14", version=1).text


def test_a_copy_that_is_in_use_or_is_not_ours_is_left_alone(temporary):
    old = time.time() - 7200
    for name, written in (("pitbook-abcd1234", old), ("pitbook-efgh5678", None), ("notes", old)):
        (temporary / name).write_text(MARKER)
        os.utime(temporary / name, written and (written, written))
    with temporary_file() as file:
        remove_leftovers()
        assert Path(file.name).exists()
    assert {path.name for path in temporary.iterdir()} == {"pitbook-efgh5678", "notes"}
