"""Reconciles a two-sided statement and one ten times its size, while another table settles."""

import io
import time
from collections.abc import Iterator
from contextlib import AbstractContextManager, closing
from datetime import UTC, date, datetime, timedelta
from itertools import count, islice
from random import Random
from statistics import median
from typing import Any, NamedTuple

import click
import msgspec
import psutil

from bench.client import EVENTS, Client, Wire
from bench.rig import PITBOOK, Subject, open_rig, peak_megabytes, running
from pitbook.access.service import add_user
from pitbook.files.writing import Column, Sheet, write_csv, write_xlsx
from pitbook.log.publishing import SHELL

TABLES = 10
BOXES = 2
PLAYERS_A_BOX = 25
BETS_A_ROUND = BOXES * PLAYERS_A_BOX
WRONG_ONE_IN = 100
COLUMNS = [
    *map(Column, ("reference", "kind", "round", "player")),
    Column("amount", "number"),
    Column("currency"),
]
RECONCILIATIONS = "/api/v1/reconciliations"


class Measure(NamedTuple):
    seconds: float
    worker_cpu_seconds: float
    megabytes: int


@click.command()
@click.option("--rows", default=1_000_000, show_default=True, help="In the larger statement.")
@click.option("--format", "formats", type=click.Choice(["csv", "xlsx"]), multiple=True)
def statement(rows: int, formats: tuple[str, ...]) -> None:
    """Time from upload to done, peak memory, and settlement meanwhile. It needs Linux."""
    days = {date(2024, 3, 1): rows // 10, date(2024, 3, 2): rows}
    # No scheduler: its other jobs would be catching up on the filling, at the smaller one's cost.
    with open_rig() as rig, rig.book() as subject, _worker(subject, "settle"):
        token = add_user(subject.book, SHELL, "cashier", ["feed", "cashier"]).token
        with subject.api():
            _fill(subject, token, days)
        for format in formats or ["csv"]:
            # The short run is the noisier, so it is made on both sides of the long one.
            before, large, after = (
                _measure(subject, token, day, days[day], format) for day in [*days, min(days)]
            )
            ratio = 2 * large.seconds / (before.seconds + after.seconds)
            click.echo(f"{format}: {ratio:.1f} times as long")


def _worker(subject: Subject, queue: str) -> AbstractContextManager[None]:
    return running([*PITBOOK, "worker", "--queue", queue], subject.environment)


def _fill(subject: Subject, token: str, days: dict[date, int]) -> None:
    """A bet for every two rows: online tables, where many players back each box."""
    opened = {"id": "open", "type": "table_opened", "at": "2024-03-01T12:00:00Z"}
    setup = {"currency": "EUR", "payouts": "cashier"}
    tables = [*(f"LIVE-{n}" for n in range(TABLES)), "PROBE"]
    with closing(Client(subject.port, token)) as client:
        client.call(EVENTS, msgspec.json.encode([opened | setup | {"table": t} for t in tables]))
        for day, rows in days.items():
            at = f"{day}T12:00:00Z"
            events = (e for table, name in _rounds(day, rows) for e in _round(table, name, at))
            while batch := list(islice(events, 5000)):
                client.call(EVENTS, msgspec.json.encode(batch))
    subject.drained()


def _rounds(day: date, rows: int) -> Iterator[tuple[str, str]]:
    return ((f"LIVE-{n % TABLES}", f"{day.day}-{n}") for n in range(rows // 2 // BETS_A_ROUND))


def _round(table: str, name: str, at: str) -> list[Wire]:
    """Every box wins with 20 against 19, so each bet of 10.00 is owed 20.00."""
    boxes = range(1, BOXES + 1)
    bets: list[Wire] = [
        {"type": "bet_placed", "box": 1 + n % BOXES, "player": f"w-{name}-{n}", "amount": "10.00"}
        for n in range(BETS_A_ROUND)
    ]
    cards: list[Wire] = [
        {"type": "card_dealt", "to": "player", "box": b, "card": "K"} for b in boxes
    ]
    events: list[Wire] = [
        *bets,
        *cards,
        {"type": "card_dealt", "to": "dealer", "card": "9"},
        *cards,
        {"type": "card_dealt", "to": "dealer", "card": "T"},
        {"type": "round_ended"},
    ]
    where = {"table": table, "round": name, "at": at}
    return [event | where | {"id": f"{name}-{n}"} for n, event in enumerate(events)]


def _statement(day: date, size: int, format: str) -> bytes:
    """A stake and a win for each bet, with no table and in no order. Some wins are a cent short."""
    rounds, order = list(_rounds(day, size)), list(range(size))
    Random(1).shuffle(order)
    rows = (
        (
            f"TX-{n:012}",
            "bet" if n % 2 else "win",
            name,
            f"w-{name}-{seat}",
            "10.00" if n % 2 else "20.00" if n % WRONG_ONE_IN else "19.99",
            "EUR",
        )
        for n in order
        for name, seat in [(rounds[n // 2 // BETS_A_ROUND][1], n // 2 % BETS_A_ROUND)]
    )
    out = io.BytesIO()
    if format == "csv":
        write_csv(out, COLUMNS, rows)
    else:
        write_xlsx(out, [Sheet("Payments", COLUMNS, rows)])
    return out.getvalue()


def _measure(subject: Subject, token: str, day: date, size: int, format: str) -> Measure:
    """On a new API and a new worker, so that the peak is this statement's own."""
    body = _statement(day, size, format)
    with subject.api(), _worker(subject, "jobs"), closing(Client(subject.port, token)) as client:
        _reconcile(client, b"table,round,amount\n", day - timedelta(days=30))
        cpu_before = {process: process.cpu_times().user for process in _processes()}
        started = time.perf_counter()
        done, settling = _reconcile(client, body, day)
        measure = Measure(
            time.perf_counter() - started,
            max(process.cpu_times().user - before for process, before in cpu_before.items()),
            max(map(peak_megabytes, cpu_before)),
        )
    wrong = size // WRONG_ONE_IN
    if (done["matched"], done["kinds"]) != (size - wrong, {"underpaid": wrong}):
        raise click.ClickException(f"The reconciliation is wrong: {done}")
    click.echo(
        f"{format}, {size:,} rows: {measure.seconds:.1f} s "
        f"({measure.worker_cpu_seconds:.1f} s of CPU), peak {measure.megabytes} MB; "
        f"{len(settling)} other rounds settled meanwhile, "
        f"in {median(settling) * 1000:.0f} ms (median) and {max(settling) * 1000:.0f} ms at most"
    )
    return measure


def _reconcile(client: Client, body: bytes, day: date) -> tuple[dict[str, Any], list[float]]:
    shown = msgspec.json.decode(client.call(f"{RECONCILIATIONS}?day={day}", body))
    settling = []
    while shown["status"] == "running":
        settling.append(_settle_a_round(client))
        time.sleep(0.1)
        shown = msgspec.json.decode(client.call(f"{RECONCILIATIONS}/{shown['id']}"))
    return shown, settling


_PROBES = count()


def _settle_a_round(client: Client) -> float:
    started = time.perf_counter()
    events = _round("PROBE", str(next(_PROBES)), datetime.now(UTC).isoformat())
    client.call(EVENTS, msgspec.json.encode(events))
    while msgspec.json.decode(client.call("/api/v1/status"))["backlog"]:
        time.sleep(0.01)
    return time.perf_counter() - started


def _processes() -> list[psutil.Process]:
    """The service's own, without its servers."""
    return [p for p in psutil.Process().children(recursive=True) if "pitbook" in p.cmdline()]
