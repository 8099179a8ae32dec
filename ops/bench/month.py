"""A month's report on a book of one month, against the same month on a book of ten."""

import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing
from datetime import UTC, datetime, timedelta
from itertools import islice
from statistics import median

import click

from bench.rig import Subject, open_rig
from pitbook.access.service import add_user, get_user
from pitbook.log.book import Book
from pitbook.log.checkpoints import wait_for
from pitbook.log.database import connect
from pitbook.log.publishing import SHELL
from pitbook.periods import downloads, journal, queries, service
from pitbook.recording.service import record_values
from pitbook_domain.months import Month
from pitbook_domain.simulation import Sitting, TablePlan, WireEvent, events_of

MONTH = Month(2025, 10)
_EVENTS_A_BATCH = 5000
_WARMING_TURNS = 2


@click.command()
@click.option("--tables", default=10, show_default=True)
@click.option("--rounds", default=20, show_default=True, help="At each table on each day.")
@click.option("--times", default=10, show_default=True, help="Months in the large book.")
@click.option("--turns", default=20, show_default=True, help="Requests of each kind.")
def month(tables: int, rounds: int, times: int, turns: int) -> None:
    """A month's report before and after its closing, in a book of one month and in one of many.

    The earlier months are closed, and each has since had a late event, so adjustments are sought.
    """
    with open_rig() as rig, ExitStack() as stack:
        subjects = [stack.enter_context(rig.book()) for _ in range(2)]
        for subject, months in zip(subjects, (1, times), strict=True):
            _fill(subject, months, tables, rounds)
        books = [subject.book for subject in subjects]
        click.echo(f"The median of {turns}, in ms, on books of 1 and {times} months.")
        for name, request in _WHILE_OPEN.items():
            _compare(name, request, books, turns)
        for book in books:
            _close(book, MONTH)
        _compare("closed, as a signed ZIP", _downloading("zip"), books, turns)


def _downloading(format: str) -> Callable[[Book], object]:
    form = downloads.MonthForm(format)
    return lambda book: downloads.download(book, SHELL, MONTH, form).file.close()


_WHILE_OPEN: dict[str, Callable[[Book], object]] = {
    "open, as JSON": lambda book: queries.get(book, MONTH),
    "open, as a PDF": _downloading("pdf"),
    "open, as a signed ZIP": _downloading("zip"),
    "its journal": lambda book: journal.download(
        book, SHELL, MONTH.first_day, MONTH.last_day
    ).file.close(),
}


def _compare(name: str, request: Callable[[Book], object], books: list[Book], turns: int) -> None:
    times: list[list[float]] = [[], []]
    # In turn, so that whatever else the machine does weighs on both alike.
    for _ in range(_WARMING_TURNS + turns):
        for seconds, book in zip(times, books, strict=True):
            started = time.perf_counter()
            request(book)
            seconds.append(time.perf_counter() - started)
    small, large = (median(seconds[_WARMING_TURNS:]) * 1000 for seconds in times)
    click.echo(f"{name:32}{small:8.1f} {large:8.1f}  ratio {large / small:.2f}")


def _fill(subject: Subject, count: int, tables: int, rounds: int) -> None:
    add_user(subject.book, SHELL, "tables", ["feed"])
    months = [MONTH]
    while len(months) < count:
        months.insert(0, months[0].before)
    for number in range(1, tables + 1):
        _record(subject.book, _play(months, number, rounds))
    for earlier in months[:-1]:
        _close(subject.book, earlier)
        drop = {"type": "drop_counted", "table": "BJ-1", "amount": "5.00"}
        when = {"day": str(earlier.first_day), "at": f"{earlier.first_day}T23:00:00Z"}
        _record(subject.book, iter([{"id": f"late-{earlier}", **drop, **when}]))
    with closing(connect(subject.book.settings.database_url)) as owner:
        owner.execute("ANALYZE")


def _play(months: list[Month], number: int, rounds: int) -> Iterator[WireEvent]:
    days, noon = [day for each in months for day in each.days], timedelta(hours=12)
    sittings = [
        Sitting(d, datetime(d.year, d.month, d.day, tzinfo=UTC) + noon, rounds) for d in days
    ]
    return iter(events_of(TablePlan(name=f"BJ-{number}", number=number), sittings, number))


def _record(book: Book, events: Iterator[WireEvent]) -> None:
    sender = get_user(book, "tables")
    while batch := list(islice(events, _EVENTS_A_BATCH)):
        record_values(book, sender, batch)
        wait_for(book)


def _close(book: Book, month: Month) -> None:
    service.propose_closing(book, "first", month)
    service.approve_closing(book, "second", month)
