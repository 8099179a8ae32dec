"""The ledger as balanced entries, one for each day and currency, for the casino's accounts."""

from collections.abc import Iterable, Iterator, Mapping
from datetime import date
from itertools import groupby
from typing import IO

import msgspec

from pitbook.days import check_order
from pitbook.downloads import Download, kept_unless_failed
from pitbook.files.writing import (
    CSV_TYPE,
    XLSX_TYPE,
    Column,
    Sheet,
    Value,
    csv_form_of,
    write_csv,
    write_xlsx,
)
from pitbook.ledger.of_period import AccountMove, Dating, account_moves
from pitbook.log.book import Book
from pitbook.log.publishing import publish_event
from pitbook.periods.account_map import own_name, read_map
from pitbook.periods.answers import JournalEntry, JournalLine
from pitbook.periods.events import JournalExported
from pitbook.players.settling import let_all_settle
from pitbook.words import ENGLISH
from pitbook_domain.money import Money, Unit

MEDIA_TYPES = {
    "json": "application/json",
    "csv": CSV_TYPE,
    "xlsx": XLSX_TYPE,
    "ledger": "text/plain",
}
DATINGS: tuple[Dating, ...] = ("day", "posted_day")

_COLUMNS = [
    Column("entry", "number"),
    *(Column(name, "date") for name in ("date", "day", "posted_day")),
    *(Column(name) for name in ("description", "currency", "account")),
    *(Column(name, "number") for name in ("debit", "credit")),
]


def download(
    book: Book,
    by: str,
    first: date,
    last: date,
    format: str = "json",
    dated_by: Dating = "day",
    lang: str = ENGLISH,
) -> Download:
    """Both days are included. `lang` is that of the Excel that is to open a CSV."""
    check_order(first, last)
    let_all_settle(book)
    with kept_unless_failed() as out:
        with book.snapshot() as connection:
            moves = account_moves(connection, first, last, dated_by)
            _write(out, _entries(moves, read_map(connection), dated_by), format, lang)
        name = f"journal-{first}-to-{last}.{format}"
        publish_event(book, by, JournalExported(first, last, name))
    return Download(name, MEDIA_TYPES[format], out)


def _entries(
    moves: Iterable[AccountMove], accounts: Mapping[str, str], dated_by: Dating
) -> Iterator[JournalEntry]:
    for (day, posted_day, currency), own in groupby(moves, lambda move: move[:3]):
        nets: dict[str, Money] = {}
        zero = Money(0, Unit(currency, 0))
        for move in own:
            name, unit = own_name(accounts, move.account), Unit(currency, move.decimals)
            nets[name] = nets.get(name, zero) + Money(move.amount, unit)
        # Their sum is nothing, at the widest scale among them.
        zero = sum(nets.values(), zero)
        if zero:
            raise RuntimeError(f"The ledger does not balance on {day}. Run pitbook verify.")
        if lines := [_line(name, net + zero) for name, net in sorted(nets.items()) if net]:
            posted = "" if posted_day == day else f", posted {posted_day}"
            yield {
                "date": (day if dated_by == "day" else posted_day).isoformat(),
                "day": day.isoformat(),
                "posted_day": posted_day.isoformat(),
                "currency": currency,
                "description": f"Blackjack {day}{posted}",
                "lines": lines,
            }


def _line(account: str, net: Money) -> JournalLine:
    debit, credit = (net.unit.write(max(side, 0)) for side in (net.minor, -net.minor))
    return {"account": account, "debit": debit, "credit": credit}


def _write(out: IO[bytes], entries: Iterator[JournalEntry], format: str, lang: str) -> None:
    match format:
        case "csv":
            write_csv(out, _COLUMNS, _rows(entries), csv_form_of(lang))
        case "xlsx":
            write_xlsx(out, [Sheet("journal", _COLUMNS, _rows(entries))])
        case "ledger":
            out.writelines(f"{line}\n".encode() for line in _plain_text(entries))
        case _:
            out.write(b'{"items": [')
            for number, entry in enumerate(entries):
                out.write((b",\n" if number else b"\n") + msgspec.json.encode(entry))
            out.write(b'\n], "next": null}\n')


def _rows(entries: Iterable[JournalEntry]) -> Iterator[list[Value]]:
    for number, entry in enumerate(entries, 1):
        when = (entry["date"], entry["day"], entry["posted_day"])
        for line in entry["lines"]:
            sides = (line["account"], line["debit"], line["credit"])
            yield [number, *when, entry["description"], entry["currency"], *sides]


def _plain_text(entries: Iterable[JournalEntry]) -> Iterator[str]:
    # Or 1.000 dinars could be read as a thousand.
    yield "decimal-mark ."
    for entry in entries:
        code = entry["currency"]
        commodity = code if code.isalpha() else f'"{code}"'
        yield f"\n{entry['date']} {entry['description']}"
        for line in entry["lines"]:
            net = Money.of_stored(code, line["debit"]) - Money.of_stored(code, line["credit"])
            # A table's id may hold a run of spaces, which would end the name.
            yield f"    {' '.join(line['account'].split()):<40}  {net!s:>16} {commodity}"
