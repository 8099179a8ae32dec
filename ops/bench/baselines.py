"""What the same Postgres does with no book in the way. Each gives events a second."""

import os
import sys
import time
from collections.abc import Sequence
from uuid import UUID, uuid4

import msgspec
from eventsourcing.application import Application
from eventsourcing.domain import Aggregate, event
from psycopg.conninfo import conninfo_to_dict

from bench.client import Wire, send
from bench.paths import BATCH, Load
from bench.rig import Rig, free_port, running, wait_for_port
from pitbook.log.database import connect

_EVENT_BYTES = 209


def copy_rate(rig: Rig, events: Sequence[Wire]) -> float:
    """One connection, ready-made `jsonb` events of 209 bytes, a key and a unique index."""
    rows = [(e["table"], seq, e["id"], _padded(e)) for seq, e in enumerate(events)]
    with rig.database() as url, connect(url) as connection:
        connection.execute(
            "CREATE TABLE copied (stream text, seq bigint, id text, body jsonb,"
            " PRIMARY KEY (stream, seq), UNIQUE (stream, id))"
        )
        started = time.perf_counter()
        for start in range(0, len(rows), BATCH):
            with (
                connection.transaction(),
                connection.cursor().copy("COPY copied FROM STDIN") as copy,
            ):
                for row in rows[start : start + BATCH]:
                    copy.write_row(row)
        return len(rows) / (time.perf_counter() - started)


class Table(Aggregate):
    @event("Happened")
    def happen(self, what: Wire) -> None:
        """Nothing follows from an event: the library is timed on saving alone."""


def library_rate(rig: Rig, events: Sequence[Wire]) -> float:
    """The `eventsourcing` library, saving the same batches and doing nothing with them."""
    with rig.database() as url:
        place = conninfo_to_dict(url)
        names = {"DBNAME": "dbname", "HOST": "host", "PORT": "port", "USER": "user"}
        settings = {f"POSTGRES_{name}": str(place[key]) for name, key in names.items()}
        settings |= {"PERSISTENCE_MODULE": "eventsourcing.postgres"}
        application: Application[UUID] = Application(
            env=settings | {"POSTGRES_PASSWORD": uuid4().hex}
        )
        table = Table()
        started = time.perf_counter()
        for start in range(0, len(events), BATCH):
            for sent in events[start : start + BATCH]:
                table.happen(sent)
            application.save(table)
        seconds = time.perf_counter() - started
        application.close()
    return len(events) / seconds


def bare_route_rate(rig: Rig, load: Load) -> float:
    port, processes = free_port(), min(os.cpu_count() or 1, 4)
    options = (
        f"-b 127.0.0.1:{port} -w {processes} --threads 8 --no-control-socket --log-level error"
    )
    # With its connections shared out as evenly as Pitbook's.
    options += " --worker-class pitbook.web.processes.SharingProcess"
    server = [sys.executable, "-m", "gunicorn", *options.split(), "bench.bare_route:make_app()"]
    with rig.database() as url, connect(url) as connection:
        connection.execute("CREATE TABLE bare (id bigserial PRIMARY KEY, body bytea)")
        with running(server, {**os.environ, "BARE_URL": url}):
            wait_for_port(port)
            send(port, "", [share[:50] for share in load.requests])
            return load.events / send(port, "", load.requests, reconnects=load.reconnects)


def _padded(sent: Wire) -> str:
    room = _EVENT_BYTES - len(msgspec.json.encode(sent | {"pad": ""}))
    return msgspec.json.encode(sent | {"pad": "x" * max(room, 0)}).decode()
