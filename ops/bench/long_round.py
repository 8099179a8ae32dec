"""One round of very many events, against one of a tenth as many."""

import resource
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from contextlib import closing
from datetime import UTC, datetime
from itertools import cycle, islice
from multiprocessing import get_context
from pathlib import Path
from sys import platform
from threading import Thread

import click

from bench.client import Wire
from bench.rig import open_rig
from pitbook import wiring
from pitbook.access.service import find_user
from pitbook.evidence.service import round_evidence
from pitbook.log.book import Book
from pitbook.log.checkpoints import wait_for, work_a_shift
from pitbook.log.garbage import collect_rarely
from pitbook.recording.service import record_values
from pitbook.rounds.queries import get_round
from pitbook.settings import Settings

_REQUEST_EVENTS = 500
_NUDGE_SECONDS = 0.02

# Its seconds of CPU, and its process's peak megabytes.
Cost = tuple[float, int]


@click.command("long-round")
@click.option("--short", default=5000, show_default=True, help="Events in the short round.")
@click.option("--long", default=50_000, show_default=True, help="Events in the long round.")
def long_round(short: int, long: int) -> None:
    """The CPU and memory that settling one round takes, and its evidence PDF."""
    with open_rig() as rig, rig.book() as subject:
        book, settings = subject.book, subject.book.settings
        costs: dict[str, list[Cost]] = {}

        def measure(name: str, work: Callable[[Book, str], object], table: str) -> None:
            with ProcessPoolExecutor(1, get_context("spawn")) as apart:
                cost = apart.submit(_cost, settings.data, dict(settings.values), work, table)
                costs.setdefault(name, []).append(cost.result())

        for size in (short, long):
            _send(book, f"whole-{size}", size)
            measure("settling what has arrived", _settle, f"whole-{size}")
            measure("settling as it arrives", _settle_as_sent, f"live-{size}")
            measure("its evidence PDF", _print, f"whole-{size}")
    click.echo(f"Seconds of CPU and peak MB, for {short:,} and {long:,} events.")
    for name, ((few, least), (many, most)) in costs.items():
        click.echo(f"{name:28}{few:6.2f} {many:6.2f}  ratio {many / few:4.1f}  {least:4} {most:4}")


def _cost(
    data: Path, values: dict[str, str], work: Callable[[Book, str], object], table: str
) -> Cost:
    collect_rarely()
    with closing(Book(Settings(data, values), wiring.projectors)) as book:
        wait_for(book, {})
        started = time.thread_time()
        work(book, table)
        seconds = time.thread_time() - started
        peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
        if get_round(book, table, "1")["status"] != "settled":
            raise click.ClickException(f"The round at {table} did not settle.")
    return seconds, peak // (2**20 if platform == "darwin" else 2**10)


def _settle(book: Book, _table: str) -> None:
    wait_for(book)


def _settle_as_sent(book: Book, table: str) -> None:
    sender = Thread(target=_send, args=(book, table, int(table.partition("-")[2])))
    sender.start()
    while sender.is_alive():
        work_a_shift(book, seconds=3)
        time.sleep(_NUDGE_SECONDS)
    wait_for(book)


def _print(book: Book, table: str) -> None:
    round_evidence(book, "bench", table, "1", "pdf")


def _send(book: Book, table: str, size: int) -> None:
    with book.connection() as connection:
        sender = find_user(connection, "bench")
    assert sender is not None
    place = {"table": table, "at": f"{datetime.now(UTC):%FT%TZ}"}
    events = (place | each | {"id": f"e-{n}"} for n, each in enumerate(_play(size)))
    while batch := list(islice(events, _REQUEST_EVENTS)):
        record_values(book, sender, batch)


def _play(size: int) -> Iterator[Wire]:
    """The costliest kind: a crowd bets behind one blackjack, and each is left unpaid."""
    cards = zip(cycle(("player", "dealer")), ("AS", "9H", "KD", "TD"))
    players = [{"player": f"p-{number}"} for number in range(size - 5)]
    steps: list[Wire] = [
        *({"type": "bet_placed", "amount": "10", **player} for player in players),
        *({"type": "card_dealt", "to": to, "card": card} for to, card in cards),
        {"type": "round_ended"},
    ]
    yield {"type": "table_opened", "currency": "EUR"}
    yield from (step | {"round": "1"} for step in steps)
