"""`pitbook reconcile`."""

import sys
from collections.abc import Iterator
from datetime import date, datetime
from typing import IO

import click
import msgspec

from pitbook.cashier.reconciliation import queries, reconciling, service
from pitbook.cashier.reconciliation.answers import WholeReconciliation
from pitbook.cashier.reconciliation.model import DEFAULT_SOURCE, job_of
from pitbook.files.errors import FileError
from pitbook.files.options import ReadOptions, statement_options
from pitbook.files.reading import Reading
from pitbook.log.book import Book
from pitbook.log.exclusive import exclusive
from pitbook.log.publishing import SHELL
from pitbook.terminal import json_option, opened_book, progress
from pitbook.web.fields import read_day, read_time
from pitbook_domain.errors import FieldError
from pitbook_domain.matching import StatementRow

_BREAKS_PRINTED = 50
_ROWS_A_STEP = 10_000
_STAKES_LINE = (
    "{currency} stakes: expected {stakes_expected}, stated {stakes_stated}, "
    "difference {stakes_difference}."
)
_BREAK_LINE = "{number:>4}  {kind:<18} {difference:>14} {currency}  {table} round {round}"


@click.command()
@click.argument("file", type=click.File("rb"))
@click.option("--day", type=read_day, metavar="DAY", help="As in 2026-03-14.")
@click.option("--from", "since", metavar="TIME", help="In place of a day: when a window starts.")
@click.option("--to", "until", metavar="TIME", help="When it ends, as in 2026-03-14T13:00.")
@click.option("--brand", help="Reconcile this brand's bets alone.")
@click.option("--allow-empty", is_flag=True, help="Let an empty file supersede a full one.")
@click.option("--table", help="Reconcile this table alone.")
@click.option("--source", default=DEFAULT_SOURCE, show_default=True, help="Who paid.")
@json_option
@statement_options
def reconcile(
    file: IO[bytes],
    day: date | None,
    since: str | None,
    until: str | None,
    brand: str | None,
    allow_empty: bool,
    table: str | None,
    source: str,
    as_json: bool,
    options: ReadOptions,
) -> None:
    """Set a wallet's or a cage's statement against the book's bets. It moves no money."""
    with opened_book() as book:
        try:
            started = service.start(
                book, SHELL, file, day, table, source, options,
                since=_moment(book, "--from", since), until=_moment(book, "--to", until),
                brand=brand, allow_empty=allow_empty,
            )  # fmt: skip
            _finish(book, started)
        except FileError as error:
            error.file = file.name
            raise
        shown = queries.get(book, started)
        (_print_json if as_json else _print_text)(book, shown)
    sys.exit(1 if shown["breaks"] else 0)


def _moment(book: Book, flag: str, text: str | None) -> datetime | None:
    if text is None:
        return None
    try:
        return read_time(text, flag.removeprefix("--"), book.calendar)
    except FieldError as error:
        raise click.BadParameter(error.message, param_hint=flag) from None


def _finish(book: Book, reconciliation_id: str) -> None:
    """There may be no worker. If one has taken it up already, this waits for that one."""
    with exclusive(book, job_of(reconciliation_id)):
        reconciling.reconcile(book, reconciliation_id, _with_progress)
    with book.connection() as connection:
        failure = queries.account_of(
            connection, queries.require(connection, reconciliation_id)
        ).failure
    if failure:
        raise failure.as_error()


def _with_progress(rows: Iterator[StatementRow]) -> Iterator[StatementRow]:
    with progress("Rows read") as step:
        for count, row in enumerate(rows, 1):
            if count % _ROWS_A_STEP == 0:
                step(_ROWS_A_STEP)
            yield row


def _print_json(book: Book, shown: WholeReconciliation) -> None:
    """The reconciliation as its route gives it, with every break under `items`."""
    out = sys.stdout.buffer
    out.write(msgspec.json.encode(shown)[:-1] + b',"items":[')
    with book.snapshot() as connection:
        for index, found in enumerate(queries.breaks_of(connection, shown["id"])):
            out.write(b"," * bool(index) + msgspec.json.encode(found))
    out.write(b"]}\n")


def _print_text(book: Book, shown: WholeReconciliation) -> None:
    click.echo(
        "{id}, {day}: {rows:,} rows, {matched:,} matched, breaks: {breaks:,}.".format(**shown)
    )
    click.echo(msgspec.convert(shown["reading"], Reading).in_words())
    for total in shown["totals"]:
        click.echo(
            "{currency}: expected {expected}, stated {stated}, difference {difference}.".format(
                **total
            )
        )
        if "stakes_stated" in total:
            click.echo(_STAKES_LINE.format(**total))
    if shown["unchecked"]:
        click.echo("Bets not checked, as their round is undecided: {unchecked:,}.".format(**shown))
    for passed in shown["passed_over"]:
        click.echo("Passed over as {why}: {amount} {currency}, rows: {rows:,}.".format(**passed))
    for assumed in shown["assumed"]:
        click.echo("Row {row} is taken for the desk's payout {payout}.".format(**assumed))
    for found in queries.list_breaks(book, shown["id"], _BREAKS_PRINTED, None)["items"]:
        rows = ", ".join(map(str, found["rows"][:10]))
        box = f"box {found['box']}" if found["box"] else None
        details = (
            "stake" if found["side"] == "stake" else None,
            box,
            found["player"],
            rows and f"row {rows}",
        )
        click.echo(", ".join([_BREAK_LINE.format(**found), *filter(None, details)]))
    if (more := (shown["breaks"] or 0) - _BREAKS_PRINTED) > 0:
        click.echo(f"And {more:,} more. Give --json for them all.")
