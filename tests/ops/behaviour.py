"""A day's work on a new book, to learn each command's exit status and which settings are read.

`python -m tests.ops.behaviour` prints what it finds. It changes its process, so it needs its own.
"""

import json
import os
import re
import shlex
import tempfile
from collections import defaultdict
from contextlib import chdir
from pathlib import Path
from types import SimpleNamespace
from unittest.mock import patch

import psycopg
from click.testing import CliRunner

from pitbook import cli, wiring
from pitbook.log.opening import open_book
from pitbook.settings import Settings
from pitbook_ops.ports import free_port
from pitbook_ops.servers import postgres, redis
from tests.support.feed import Feed

ON_A_SOUND_BOOK = """
    --help; --version; nonsense; status --nonsense; status; migrate
    user add ana --role operator --json; user add ana --role operator; user add bo --role king
    user list; user reset nobody; user disable nobody; user roles ana --role operator --role feed
    edge vegas; edge reno; simulate --rounds 1; simulate --rounds 0; simulate --rules reno
    audit clean.jsonl; audit faulty.jsonl; audit faulty.jsonl --json; audit junk.txt; audit nowhere
    import faulty.jsonl; import faulty.jsonl; import online.jsonl; import junk.txt; import nowhere
    reconcile agrees.csv --day 2026-03-14 --table LIVE-1; reconcile breaks.csv --day 2026-03-14
    reconcile junk.txt --day 2026-03-14; reconcile agrees.csv --day soon
    report 2026-03-14 -o report.zip; report 2026-03-14 --version 9; report 2999-01-01; report soon
    seal; key; key rotate; key inherit junk.txt; rebuild; resettle; resettle --reason none
    verify; verify --json; verify report.zip --key key.pem; verify junk.txt --key key.pem
    backup book.zip; backup nowhere/book.zip; verify book.zip --key key.pem; restore book.zip
    up --port 70000; demo --port 70000; worker --queue none
"""
ON_A_TAMPERED_BOOK = "verify; verify --json; backup tampered.zip"
ON_AN_EMPTY_BOOK = "restore junk.txt; restore tampered.zip; restore book.zip; verify"
WITH_NO_SERVERS = "api; worker; scheduler"
WITH_THE_DATABASE_AWAY = "status; verify; migrate"
TAMPER = """
    ALTER TABLE events DISABLE TRIGGER append_only;
    UPDATE events SET body = convert_to(replace(convert_from(body, 'UTF8'), '"AS"', '"9S"'), 'UTF8')
    WHERE type = 'card_dealt'
"""


def observe():
    defaults, text = defaultdict(set), Settings.text

    def noted(settings, name, default=""):
        defaults[name].add(default)
        return text(settings, name, default)

    with (
        tempfile.TemporaryDirectory() as folder,
        chdir(folder),
        postgres(Path(folder)) as database,
        redis(Path(folder)) as broker,
        patch.object(Settings, "text", noted),
        patch("os.cpu_count", lambda: 3),
    ):
        for name in [name for name in os.environ if name.startswith("PITBOOK_")]:
            if name != "PITBOOK_SERVER_PATH":
                del os.environ[name]  # They could name a real book.
        os.environ.update(PITBOOK_DATA=folder, PITBOOK_TIMEZONE="UTC")
        _write_files()
        Path("key.pem").write_text(_run("key").stdout)
        statuses = _statuses("a sound book", ON_A_SOUND_BOOK)
        _use_every_part(database.url, broker.url)
        with psycopg.connect(database.url, autocommit=True) as owner:
            owner.execute(TAMPER)
            owner.execute("CREATE DATABASE empty")
        statuses |= _statuses("a tampered book", ON_A_TAMPERED_BOOK)
        empty = {"database_url": database.url.replace("/pitbook?", "/empty?"), "seals_folder": "s"}
        statuses |= _statuses("no schema", "verify; migrate", **empty)
        statuses |= _statuses("an empty book", ON_AN_EMPTY_BOOK, **empty)
        statuses |= _statuses("no servers", WITH_NO_SERVERS)
        statuses |= _statuses("no database", WITH_THE_DATABASE_AWAY, database_url=f"host={folder}")
        statuses |= _statuses("a bad setting", "status", day_starts="noon")
    settings = {name: " or ".join(sorted(some - {""})) for name, some in defaults.items()}
    return {"exit status": statuses, "default of setting": settings}


def _write_files():
    feed, online = Feed(), Feed("LIVE-1")
    clean = feed.open() + feed.round("1", paid="25.00")
    files = {"clean": clean, "faulty": clean + feed.round("2", paid="20.00")}
    files["online"] = online.open(payouts="cashier") + online.round("1")
    for name, events in files.items():
        Path(f"{name}.jsonl").write_text("\n".join(map(json.dumps, events)))
    first = "reference,table,round,box,amount\nw-1,LIVE-1,1,1,"
    Path("agrees.csv").write_text(first + "25.00\n")
    Path("breaks.csv").write_text(first + "99.00\n")
    Path("junk.txt").write_text("Nothing of use.")


def _run(command, **values):
    variables = {f"PITBOOK_{name.upper()}": value for name, value in values.items()}
    return CliRunner(env=variables).invoke(cli.main, shlex.split(command), catch_exceptions=False)


def _statuses(state, commands, **values):
    found = {}
    for command in map(str.strip, re.split("[;\n]", commands.strip())):
        name = f"pitbook {command}, with {state}"
        found[name + ", again" * (name in found)] = _run(command, **values).exit_code
    return found


def _use_every_part(database_url, redis_url):
    """Each job runs once. The API and the worker are set up as ever, but do not go on to serve."""
    with open_book(Settings.load(), wiring.projectors) as book:
        for job in wiring.jobs():
            job.run(book)
    password = json.loads(_run("user reset ana --json").stdout)["password"]

    def see_the_floor(server):
        server.cfg.when_ready(SimpleNamespace(LISTENERS=[]))
        client = server.load().test_client()
        token = re.search('"csrf_token" value="(.*?)"', client.get("/sign-in").text)[1]
        form = {"csrf_token": token, "name": "ana", "password": password}
        assert client.post("/sign-in", data=form, follow_redirects=True).status_code == 200

    urls = {"database_url": database_url, "redis_url": redis_url}
    with (
        patch("gunicorn.app.base.BaseApplication.run", see_the_floor),
        patch("celery.apps.worker.Worker.start"),
    ):
        assert _run("api", port=str(free_port("127.0.0.1")), **urls).exit_code == 0
        assert _run("worker", **urls).exit_code == 0


if __name__ == "__main__":
    print(json.dumps(observe()))
