"""A real worker issues a day of a million rounds, then restates it, and is watched for memory."""

import time
import zipfile
from datetime import date
from io import BytesIO
from itertools import islice
from pathlib import Path
from typing import Any

import click
import psutil

from bench.rig import PITBOOK, Subject, open_rig, peak_megabytes, running
from pitbook.access.service import find_user
from pitbook.compliance import downloads, issuing, queries, reading
from pitbook.log.checkpoints import wait_for
from pitbook.log.database import connect
from pitbook.log.publishing import SHELL
from pitbook.recording.service import record_values
from pitbook_domain.simulation import USUAL_ERRORS, simulate

DAY = date(2025, 1, 6)
ROUNDS_A_TABLE = 1000
_EVENTS_A_BATCH = 5000
_MODEL = "table:BJ-1"
# What differs in each copy of the model table's rows.
_COPIED = {
    "rule_sets": {},
    "rounds": {"dealer": "dealer || '-' || copy"},
    "bets": {},
    "ledger_days": {"account": f"replace(account, '{_MODEL}', 'table:BJ-' || copy)"},
}


@click.command()
@click.option("--rounds", default=1_000_000, show_default=True)
@click.option("--errors", default=20, show_default=True, help="Times the usual rate of errors.")
@click.option("--keep", type=click.Path(path_type=Path), help="A folder to unpack the report in.")
def report(rounds: int, errors: int, keep: Path | None) -> None:
    """Time and the worker's peak memory for one day's report. It needs Linux.

    One table's play is recorded and settled; its projections are copied by SQL for the others.
    """
    with open_rig() as rig, rig.book() as subject:
        plan = {"errors": USUAL_ERRORS.times(errors), "round_seconds": 30}
        events = simulate(1, ROUNDS_A_TABLE, seed=1, **plan)  # type: ignore[arg-type]
        while batch := list(islice(events, _EVENTS_A_BATCH)):
            _record(subject, batch)
        _copy(subject, rounds // ROUNDS_A_TABLE)
        with running([*PITBOOK, "worker", "--queue", "jobs"], subject.environment):
            _measure(subject)
            late = {"id": "late", "type": "chips_bought", "table": "BJ-1", "amount": "100.00"}
            _record(subject, [late | {"at": f"{DAY}T15:00:00Z"}])
            _measure(subject)
        if keep:
            with downloads.download(subject.book, SHELL, DAY, downloads.Form("zip")).file as file:
                zipfile.ZipFile(BytesIO(file.read())).extractall(keep)


def _record(subject: Subject, events: list[dict[str, Any]]) -> None:
    with subject.book.connection() as connection:
        sender = find_user(connection, "bench")
    assert sender is not None
    record_values(subject.book, sender, events)
    wait_for(subject.book)


def _copy(subject: Subject, tables: int) -> None:
    with connect(subject.book.settings.database_url) as connection:
        for table, own in _COPIED.items():
            found = connection.execute(f"SELECT * FROM {table} LIMIT 0").description or []
            differing = own | {"stream": "'table:BJ-' || copy"}
            columns = ", ".join(differing.get(column.name, column.name) for column in found)
            connection.execute(
                f"INSERT INTO {table} SELECT {columns} FROM generate_series(2, %s) AS copy, "
                f"{table} WHERE stream = %s ORDER BY copy",
                (tables, _MODEL),
            )
        connection.execute("ANALYZE")


def _measure(subject: Subject) -> None:
    started = time.perf_counter()
    issuing.request(subject.book, SHELL, DAY)
    waiting = "SELECT FROM report_days WHERE requested > answered AND failure IS NULL"
    with subject.book.connection() as connection:
        while connection.execute(waiting).rowcount:
            time.sleep(0.25)
    seconds, standing = time.perf_counter() - started, queries.standing_of(subject.book, DAY)
    if standing.failure:
        raise click.ClickException(standing.failure)
    summary = reading.summary_of(subject.book, standing.version())
    workers = [p for p in psutil.Process().children(recursive=True) if "jobs" in p.cmdline()]
    click.echo(
        f"version {summary.head['version']}: {summary.rows['totals'][0]['rounds']:,} rounds, "
        f"{summary.lengths['exceptions']:,} exceptions, {seconds:.0f} s, "
        f"{sum(worker.cpu_times().user for worker in workers):.0f} s of the worker's CPU so far, "
        f"peak {max(map(peak_megabytes, workers))} MB"
    )
