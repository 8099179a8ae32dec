"""Reads a wallet's or a cage's statement. One row that cannot be read stops the whole of it."""

import re
from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from fractions import Fraction
from functools import lru_cache
from pathlib import Path
from sys import intern
from typing import Any

from pitbook.files import limits
from pitbook.files.amounts import AmountReader, Currencies, currencies_meant, is_amount
from pitbook.files.cells import SPACES, Cell, Record, read_text, read_whole_number
from pitbook.files.columns import USUAL_NAMES, ColumnNames, Header, Layout
from pitbook.files.errors import FileError, FileTooLargeError
from pitbook.files.json_values import json_objects
from pitbook.files.options import ReadOptions
from pitbook.files.reading import Reading
from pitbook.files.source import Source, opened
from pitbook.files.table import Records, Table, describe_columns
from pitbook_domain.currencies import DECIMALS
from pitbook_domain.errors import FieldError, Message, quoted
from pitbook_domain.events import MAX_BOX
from pitbook_domain.matching import BetsNamed, StatementRow, unit_at_scale, unusual_decimals
from pitbook_domain.money import Money, Unit, sum_by_currency, unit_of

# ISO 4217's code for "no currency".
NO_CURRENCY = "XXX"

STATEMENT = Layout(
    names=USUAL_NAMES
    | {
        "reference": "ref, transaction, transaction ref, transaction reference, txn, tx, "
        "payment reference, payment ref, reference du paiement, operation, id"
    },
    required=("table", "round", "amount"),
    identifying=("table", "round"),
    amounts=("amount",),
    is_entry=lambda record: (
        is_amount(record.get("amount", "")) and " " not in str(record.get("round", " "))
    ),
)

_LONGEST_NAME = 128
_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f\ud800-\udfff]")


@dataclass(frozen=True)
class Scope:
    """What the book can say for a row that leaves out its table or its currency."""

    table: str | None
    currencies: Mapping[str, str]
    of_the_day: frozenset[str] = frozenset()
    # By table. One that is left out has its currency's own.
    decimals: Mapping[str, int] = field(default_factory=dict)
    # The currencies of the bets that a row names, unless all are in their table's.
    currencies_of_bets: Callable[[BetsNamed], Currencies] | None = None

    def unit_at(self, table: str) -> Unit:
        code = self.currencies[table]
        return Unit(code, self.decimals[table]) if table in self.decimals else unit_of(code)

    @property
    def usual_currency(self) -> str:
        if self.table is not None and self.table in self.currencies:
            return self.currencies[self.table]
        used = set(self.of_the_day or self.currencies.values())
        return used.pop() if len(used) == 1 else NO_CURRENCY


def read_statement(
    path: Path, options: ReadOptions, scope: Scope, reading: Reading
) -> Iterator[StatementRow]:
    layout = STATEMENT if scope.table is None else replace(STATEMENT, required=("round", "amount"))
    layout = replace(layout, own_codes=frozenset(scope.currencies.values()))
    with opened(path, options, reading) as source:
        check_size(source.path.stat().st_size)
        yield from _Statement(source, layout, scope).rows()


def check_size(size_bytes: int) -> None:
    if size_bytes > limits.STATEMENT_BYTES:
        megabytes = limits.STATEMENT_BYTES // limits.MEGABYTE
        raise FileTooLargeError(
            Message("The statement is over the limit of {limit} MB.", limit=megabytes)
        )


class _JsonTable:
    """JSON objects as rows, with their keys named as columns are."""

    def __init__(self, source: Source, layout: Layout) -> None:
        self._source = source
        self._names = ColumnNames(layout, source.options)
        self._header_of = lru_cache(maxsize=256)(self._header)
        self.header = Header(0, [])
        self.totals: list[tuple[int, Record]] = []

    def records(self) -> Records:
        for row, fields in json_objects(self._source):
            self.header = self._header_of(tuple(fields))
            if self.header.clash:
                self.header.clash.row = row
                raise self.header.clash
            yield row, _record(self.header, list(fields.values()))

    def cells_of(self, names: tuple[str, ...]) -> Iterator[Cell]:
        for _, fields in json_objects(self._source):
            record = _record(self._header_of(tuple(fields)), list(fields.values()))
            yield from (record[name] for name in names if name in record)

    def _header(self, keys: tuple[str, ...]) -> Header:
        header = self._names.header(0, keys)
        describe_columns(header, self._source.reading)
        return header


def _record(header: Header, values: list[Any]) -> Record:
    cells = ((name, values[place]) for name, place in header.places.items())
    tidy = ((name, cell.strip(SPACES) if type(cell) is str else cell) for name, cell in cells)
    return {name: cell for name, cell in tidy if cell is not None and cell != ""}


class _Statement:
    def __init__(self, source: Source, layout: Layout, scope: Scope) -> None:
        self._reading = source.reading
        self._is_json = source.reading.format == "json"
        self._table = (_JsonTable if self._is_json else Table)(source, layout)
        self._scope = scope
        self._usual_currency = scope.usual_currency
        self._amounts = AmountReader(
            source.options.decimal,
            source.reading,
            lambda: self._table.cells_of(layout.amounts),
            point_is_decimal=self._is_json,
            own_codes=layout.own_codes,
        )
        self._own_codes = layout.own_codes
        self._units = {table: scope.unit_at(table) for table in scope.currencies}
        self._units_in_use = sorted(set(self._units.values()))
        self._sums: Counter[tuple[str, int | None]] = Counter()
        self._last_row = 0

    def rows(self) -> Iterator[StatementRow]:
        for count, (row, record) in enumerate(self._table.records(), 1):
            if count > limits.STATEMENT_ROWS:
                cause = Message(
                    "The statement is over the limit of {limit:,} rows.",
                    limit=limits.STATEMENT_ROWS,
                )
                raise FileTooLargeError(cause, row=row)
            if "round" not in record and self._is_bare_total(record):
                self._reading.pass_over(row, "total", str(record["amount"]))
                continue
            read = self._row(row, record)
            self._sums[read.currency, read.decimals] += read.amount
            self._last_row = row
            yield read
        self._check_total()

    def _row(self, row: int, record: Record) -> StatementRow:
        read: dict[str, Any] = {}
        name = "table"
        try:
            for name, reader in _READERS.items():
                if name in record:
                    read[name] = reader(record[name], self._is_json)
            name = "currency"
            named = _currencies_named(str(record[name]), self._own_codes) if name in record else ()
            name = "table"
            table = intern(read.get(name) or self._scope.table or _missing())
            name = "round"
            round_id = read.get(name) or _missing()
            name = "amount"
            text, signs = self._amounts.read(record[name] if name in record else _missing())
            box, player = read.get("box"), read.get("player")
            usual: Currencies = (self._scope.currencies.get(table, self._usual_currency),)
            if len(named) != 1 and (of_bets := self._scope.currencies_of_bets):
                usual = of_bets((table, round_id, box, player)) or usual
            unit = self._unit(table, self._currency(usual, named, signs), text)
            amount = unit.read(text, signed=True)
        except FieldError as error:
            raise FileError(error.message, row=row, field=name) from None
        except FileError as error:
            if error.row is None:
                error.row, error.field = row, name
            raise
        reference = read.get("reference")
        return StatementRow(
            row, table, round_id, amount, unit.code, box, player, reference, unusual_decimals(unit)
        )

    def _unit(self, table: str, code: str, amount: str) -> Unit:
        """The table's. For a row that fits no table, the narrowest in use that holds the amount."""
        if (unit := self._units.get(table)) is not None and unit.code == code:
            return unit
        units = [unit for unit in self._units_in_use if unit.code == code]
        if code in DECIMALS and (not units or units[-1].decimals < DECIMALS[code]):
            units.append(unit_of(code))
        needed = len(amount.partition(".")[2].rstrip("0"))
        return next((unit for unit in units if unit.decimals >= needed), units[-1])

    def _currency(self, usual: Currencies, named: Currencies, signs: Currencies) -> str:
        """A sign such as $ stands for the bet's or the table's own currency where it can."""
        allowed = named or signs or self._table.header.currencies or usual
        if named and signs:
            allowed = tuple(currency for currency in named if currency in signs)
            if not allowed:
                raise FileError(
                    Message(
                        "The amount is in {sign}, and the row says {currency}.",
                        sign=signs[0],
                        currency=named[0],
                    )
                )
        if len(usual) == 1:
            return usual[0] if usual[0] in allowed else allowed[0]
        meant = [code for code in usual if code in allowed] or allowed[:1]
        return meant[0] if len(meant) == 1 else NO_CURRENCY

    def _is_bare_total(self, record: Record) -> bool:
        """An amount with no label is a total only if it is the sum of the rows above it."""
        return (
            "amount" in record
            and record.keys() <= {"amount", "currency"}
            and not self._is_json
            and self._adds_up(record["amount"])
        )

    def _sums_so_far(self) -> list[Money]:
        sums = (Money(amount, unit_at_scale(*scale)) for scale, amount in self._sums.items())
        return list(sum_by_currency(sums).values())

    def _adds_up(self, total: Cell) -> bool:
        sums = [Fraction(str(money)) for money in self._sums_so_far()]
        try:
            return bool(sums) and Fraction(self._amounts.read(total)[0]) in (*sums, sum(sums))
        except FileError:
            return False

    def _check_total(self) -> None:
        """A grand total that differs may mean that rows were lost before the file was sent."""
        if len(self._table.totals) != 1:
            return
        ((row, record),) = self._table.totals
        total = record.get("amount", "")
        if (
            row > self._last_row > 0
            and is_amount(total, self._own_codes)
            and not self._adds_up(total)
        ):
            sums = ", ".join(f"{money} {money.unit.code}" for money in self._sums_so_far())
            warning = f"Row {row} gives a total of {quoted(total)}. The rows add up to {sums}."
            self._reading.warnings.append(warning)


def _missing() -> Any:
    raise FileError(Message("It is missing."))


def _name(cell: Cell, as_written: bool) -> str:
    text = cell if as_written and isinstance(cell, str) else read_text(cell)
    if len(text) > _LONGEST_NAME:
        raise FileError(
            Message(
                "{cell} is over the limit of {limit} characters.",
                cell=quoted(text),
                limit=_LONGEST_NAME,
            )
        )
    if not text.isprintable() and _CONTROL.search(text):
        raise FileError(
            Message(
                "{cell} holds a line break, a NUL or another control character.", cell=quoted(text)
            )
        )
    return text


def _box(cell: Cell, _: bool) -> int:
    if not 1 <= (box := read_whole_number(cell)) <= MAX_BOX:
        raise FileError(
            Message("{box} is no box. Boxes run from 1 to {limit}.", box=box, limit=MAX_BOX)
        )
    return box


@lru_cache(maxsize=256)
def _currencies_named(text: str, own_codes: frozenset[str]) -> Currencies:
    if not (currencies := currencies_meant(text, own_codes)):
        raise FileError(
            Message("{text} is no currency. Give an ISO 4217 code, such as EUR.", text=quoted(text))
        )
    return currencies


_READERS: dict[str, Callable[[Cell, bool], Any]] = {
    **dict.fromkeys(("table", "round", "player", "reference"), _name),
    "box": _box,
}
