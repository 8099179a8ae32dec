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
from pitbook.files.amounts import AmountReader, Currencies, currencies_meant, divided, is_amount
from pitbook.files.cells import Cell, Record, read_text, read_whole_number
from pitbook.files.columns import Layout
from pitbook.files.errors import FileError, FileTooLargeError
from pitbook.files.json_table import JsonTable
from pitbook.files.layouts import PLAIN
from pitbook.files.options import ReadOptions
from pitbook.files.reading import Reading, SampleRow
from pitbook.files.row_kinds import RowKinds
from pitbook.files.source import Source, opened
from pitbook.files.statement_columns import AMOUNTS, STATEMENT, StatementColumns
from pitbook.files.statement_sums import Sums
from pitbook.files.table import Table
from pitbook.files.unread_columns import UnreadColumns
from pitbook_domain.currencies import DECIMALS
from pitbook_domain.errors import FieldError, Message, quoted
from pitbook_domain.events import MAX_BOX
from pitbook_domain.matching import NO_TABLE, BetsNamed, Movement, StatementRow, unusual_decimals
from pitbook_domain.money import Unit, unit_of

# ISO 4217's code for "no currency".
NO_CURRENCY = "XXX"

_SAMPLED_OF_A_KIND = 3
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
    """A row with a stake and a win gives two, and an object with a list one for each item."""
    layout = replace(STATEMENT, own_codes=frozenset(scope.currencies.values()))
    with opened(path, options, reading) as source:
        check_size(source.path.stat().st_size)
        yield from _Statement(source, layout, scope).rows()


def check_size(size_bytes: int) -> None:
    if size_bytes > limits.STATEMENT_BYTES:
        megabytes = limits.STATEMENT_BYTES // limits.MEGABYTE
        raise FileTooLargeError(
            Message("The statement is over the limit of {limit} MB.", limit=megabytes)
        )


class _Statement:
    def __init__(self, source: Source, layout: Layout, scope: Scope) -> None:
        self._reading = reading = source.reading
        self._is_json = reading.format == "json"
        self._table: Table | JsonTable
        if self._is_json:
            self._table = JsonTable(source, layout)
            names, wallet = self._table.names, self._table.wallet
        else:
            names = StatementColumns(layout, source.options)
            self._table = Table(source, layout, names)
            wallet = names.wallet_of(self._table.header.titles)
        named = {*names.needed_by(wallet), *names.named_by(wallet).keys() & reading.columns.keys()}
        self._kinds = RowKinds(source, wallet, named)
        reading.layout = None if wallet is PLAIN else wallet.name
        reading.scale = source.options.scale or wallet.scale
        self._scope = scope
        self._usual_currency = scope.usual_currency
        self._amounts = AmountReader(
            source.options.decimal,
            reading,
            lambda: self._table.cells_of(layout.amounts),
            point_is_decimal=self._is_json,
            own_codes=layout.own_codes,
        )
        self._own_codes = layout.own_codes
        self._units = {table: scope.unit_at(table) for table in scope.currencies}
        self._units_in_use = sorted(set(self._units.values()))
        self._sums = Sums()
        self._unread = UnreadColumns()
        self._sampled: Counter[str] = Counter()
        # By whether it is negative: the first row with such a stake.
        self._stake_signs: dict[bool, int] = {}
        self._last_row = 0

    def rows(self) -> Iterator[StatementRow]:
        count = 0
        for count, (row, record) in enumerate(self._table.records(), 1):
            if count > limits.STATEMENT_ROWS:
                cause = Message(
                    "The statement is over the limit of {limit:,} rows.",
                    limit=limits.STATEMENT_ROWS,
                )
                raise FileTooLargeError(cause, row=row)
            if "round" not in record and self._is_bare_total(record):
                text = " ".join(str(record[name]) for name in AMOUNTS if name in record)
                self._reading.pass_over(row, "total", text)
                continue
            self._note_unread(row, record)
            columns = self._table.header.places
            failed = self._kinds.has_failed(row, record, columns)
            for kind, amount_field in self._kinds.parts(row, record, columns):
                yield self._row(row, record, kind, amount_field, failed=failed)
            self._last_row = row
        self._kinds.finish(count)
        self._unread.check(self._reading)
        self._check_total()

    def _note_unread(self, row: int, record: Record) -> None:
        header, cells = self._table.header, self._table.cells
        if header.unknown:
            size = len(cells)
            self._unread.note(
                row, [(header.titles[at], cells[at]) for at in header.unknown if at < size]
            )
        # "Opération" may head references, or words such as "mise".
        if self._last_row < limits.ROWS_ABOVE_HEADER and "reference" in record:
            self._unread.note(
                row, [(header.titles[header.places["reference"]], record["reference"])]
            )

    def _row(
        self, row: int, record: Record, kind: Movement | None, amount_field: str, *, failed: bool
    ) -> StatementRow:
        read: dict[str, Any] = {}
        is_aside = failed or kind == "other"
        name = "table"
        try:
            for name, reader in _READERS.items():
                if name in record and (name != "reverses" or kind == "rollback"):
                    read[name] = reader(record[name], self._is_json)
            name = "currency"
            named = _currencies_named(str(record[name]), self._own_codes) if name in record else ()
            table = intern(read.get("table") or self._scope.table or NO_TABLE)
            name = "round"
            may_be_bare = is_aside or "reverses" in read
            round_id = read.get(name) or ("" if may_be_bare else _missing())
            name = amount_field
            has_amount = name in record or not may_be_bare
            text, signs = self._amount(record, name) if has_amount else ("0", ())
            box, player = read.get("box"), read.get("player")
            usual: Currencies = (self._scope.currencies.get(table, self._usual_currency),)
            if len(named) != 1 and (of_bets := self._scope.currencies_of_bets):
                usual = of_bets((table, round_id, box, player)) or usual
            unit = self._unit(table, self._currency(usual, named, signs), text)
            amount = unit.read(text, signed=True)
            if kind == "stake" and amount and not failed:
                self._check_sign(row, amount)
        except FieldError as error:
            raise FileError(error.message, row=row, field=name) from None
        except FileError as error:
            if error.row is None:
                error.row, error.field = row, name
            raise
        sort = "failed" if failed else kind or "win"
        self._sums.add(amount_field, sort, unit, amount)
        found = StatementRow(
            row,
            table,
            round_id,
            abs(amount) if kind in ("stake", "rollback") else amount,
            unit.code,
            box,
            player,
            read.get("reference"),
            unusual_decimals(unit),
            kind=kind,
            failed=failed,
            reverses=read.get("reverses"),
            brand=read.get("brand") and intern(read["brand"]),
        )
        if self._sampled[sort] < _SAMPLED_OF_A_KIND:
            self._sampled[sort] += 1
            self._reading.sample.append(_sample(found, unit, has_amount=has_amount))
        return found

    def _amount(self, record: Record, name: str) -> tuple[str, Currencies]:
        text, signs = self._amounts.read(record[name] if name in record else _missing())
        return divided(text, self._reading.scale), signs

    def _check_sign(self, row: int, stake: int) -> None:
        """A wallet may write every stake as a debit, with a minus. A mixture means something."""
        self._stake_signs.setdefault(stake < 0, row)
        if len(self._stake_signs) > 1:
            raise FileError(
                Message(
                    "This stake and that of row {row} have opposite signs. Mark a stake that was "
                    "given back as a rollback.",
                    row=self._stake_signs[stake > 0],
                )
            )

    def _unit(self, table: str, code: str, amount: str) -> Unit:
        """The table's. For a row that fits no table, the narrowest in use that holds the amount."""
        if (unit := self._units.get(table)) is not None and unit.code == code:
            return unit
        units = [unit for unit in self._units_in_use if unit.code == code]
        if code in DECIMALS and (not units or units[-1].decimals < DECIMALS[code]):
            units.append(unit_of(code))
        needed = len(amount.partition(".")[2].rstrip("0"))
        if table == NO_TABLE and code == NO_CURRENCY:
            # Its bet will give its currency, so any table's scale may be its own.
            units += sorted(Unit(code, unit.decimals) for unit in self._units_in_use)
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
        amounts = record.keys() & AMOUNTS
        return (
            bool(amounts)
            and record.keys() <= {*AMOUNTS, "currency"}
            and not self._is_json
            and all(self._adds_up(record, name) for name in amounts)
        )

    def _adds_up(self, record: Record, name: str) -> bool:
        try:
            return self._sums.could_total(name, Fraction(self._amount(record, name)[0]))
        except FileError:
            return False

    def _check_total(self) -> None:
        """A grand total that differs may mean that rows were lost before the file was sent."""
        if len(self._table.totals) != 1:
            return
        ((row, record),) = self._table.totals
        for name in AMOUNTS if row > self._last_row > 0 else ():
            sums = self._sums.of(name).values()
            is_figure = is_amount(record.get(name, ""), self._own_codes)
            if sums and is_figure and not self._adds_up(record, name):
                self._reading.warn(
                    Message(
                        "Row {row} gives a total of {total}. The rows add up to {sums}.",
                        row=row,
                        total=quoted(record[name]),
                        sums=", ".join(f"{money} {money.unit.code}" for money in sums),
                    )
                )


def _sample(found: StatementRow, unit: Unit, *, has_amount: bool) -> SampleRow:
    return SampleRow(
        row=found.row,
        kind=found.kind or "win",
        failed=found.failed,
        table=found.table or None,
        round=found.round,
        player=found.player,
        reference=found.reference,
        reverses=found.reverses,
        amount=unit.write(found.amount) if has_amount else None,
        currency=found.currency,
    )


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
    **dict.fromkeys(("table", "round", "player", "reference", "reverses", "brand"), _name),
    "box": _box,
}
