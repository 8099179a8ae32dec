"""The checks on a batch that need no lock: values, time, and the unit of each table."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from datetime import UTC, datetime, timedelta

from pitbook_domain.admission.body import Row
from pitbook_domain.admission.finer_amounts import FinerAmounts, StakesOf, normalise_finely
from pitbook_domain.admission.shape import no_such_field
from pitbook_domain.admission.values import EARLIEST, in_utc, normalise, normalise_in
from pitbook_domain.errors import Fault, FieldError, Message, quoted
from pitbook_domain.events import (
    BOOK_FIELDS,
    FORMAT_VERSION,
    BetPlaced,
    CardDealt,
    ChipsBought,
    ChipsCashed,
    Event,
    Exchanged,
    RoundEvent,
    TableOpened,
)
from pitbook_domain.gaming_day import Calendar
from pitbook_domain.money import Unit, unit_of
from pitbook_domain.streams import TABLE, name_of, stream_of

MAX_AHEAD = timedelta(days=1)

ByStream = dict[str, list[Row]]


class CurrencyChangeError(FieldError):
    pass


class Screening:
    def __init__(
        self,
        currencies: Mapping[str, Unit | str],
        calendar: Calendar,
        now: datetime,
        stakes_of: StakesOf | None = None,
    ) -> None:
        """`currencies` has the unit of each table of the batch that the book knows."""
        self._units: dict[str, Unit] = {}
        self._places: dict[str, tuple[str, Unit]] = {}
        self.learn(currencies)
        self._calendar = calendar
        self._finer = FinerAmounts(stakes_of)
        self._latest = now + MAX_AHEAD
        self._day, self._day_starts, self._day_ends = "", EARLIEST, EARLIEST

    def learn(self, currencies: Mapping[str, Unit | str]) -> None:
        """Add the known tables of a further batch."""
        self._places.clear()
        for table, unit in currencies.items():
            self._units[table] = unit_of(unit) if isinstance(unit, str) else unit

    def screen(self, rows: Iterable[Row]) -> tuple[ByStream, list[Fault]]:
        """Put each event in its stored form, in place, and sort them by stream."""
        passed: ByStream = defaultdict(list)
        faults = []
        for row in rows:
            try:
                passed[self._screen(row[1])].append(row)
            except FieldError as error:
                number, event = row
                is_conflict = isinstance(error, CurrencyChangeError)
                faults.append(Fault(number, error.field, error.message, is_conflict, event.id))
        return dict(passed), faults

    def _screen(self, event: Event) -> str:
        if event.v or event.gaming_day or event.seq or (type(event) is CardDealt and event.salt):
            field = next(name for name in BOOK_FIELDS if getattr(event, name, None))
            raise no_such_field(event.type, field)
        at = event.at
        if at.tzinfo is not UTC or not self._day_starts <= at < self._day_ends:
            self._turn_to(event)
        if at > self._latest:
            raise FieldError(Message("It is over a day ahead. Check the sender's clock."), "at")
        if isinstance(event, RoundEvent):
            stream, unit = self._places.get(event.table) or self._place_of(event.table)
            try:
                normalise_in(event, unit)
            except FieldError as error:
                if error.field != "amount":
                    raise
                normalise_finely(event, unit, self._finer.finest_for(event, unit))
            if type(event) is BetPlaced and event.currency is not None:
                self._finer.note(event, unit)
        else:
            stream = self._screen_outside_rounds(event)
        event.v, event.gaming_day = FORMAT_VERSION, self._day
        return stream

    def _screen_outside_rounds(self, event: Event) -> str:
        # Checked before its values, since it says which stream and which currency are meant.
        event.check()
        stream = stream_of(event)
        if isinstance(event, ChipsBought | ChipsCashed):
            if event.on_credit:
                raise no_such_field(event.type, "on_credit")
            event.on_credit = event.tender == "marker"
        if isinstance(event, TableOpened):
            self._open(event)
        elif isinstance(event, Exchanged) and event.currency is not None:
            normalise(event, event.currency)
        else:
            normalise(event, self._unit_at(name_of(stream)))
        day = getattr(event, "day", None)
        if day is not None and day > self._latest.date() + MAX_AHEAD:
            raise FieldError(Message("That gaming day is still to come."), "day")
        return stream

    def _open(self, event: TableOpened) -> None:
        """The first opening fixes a table's currency and its decimals."""
        decimals = event.decimals
        kept = self._units.get(event.table)
        if kept is not None and kept.code == event.currency:
            if decimals not in (None, kept.decimals):
                raise CurrencyChangeError(
                    Message(
                        "Table {table} counts in {kept} decimals for good. "
                        "Open it under another id for {decimals}.",
                        table=quoted(event.table),
                        kept=kept.decimals,
                        decimals=decimals,
                    ),
                    "decimals",
                )
            normalise(event, kept)
            return
        unit = unit_of(event.currency, decimals)
        normalise(event, unit)
        if kept is not None:
            raise CurrencyChangeError(
                Message(
                    "Table {table} plays in {kept} for good. "
                    "Open it under another id for {currency}.",
                    table=quoted(event.table),
                    kept=kept.code,
                    currency=event.currency,
                ),
                "currency",
            )
        self._units[event.table] = unit

    def _place_of(self, table: str) -> tuple[str, Unit]:
        """Its stream and its unit, kept for the table's further events."""
        place = self._places[table] = (TABLE + table, self._unit_at(table))
        return place

    def _unit_at(self, table: str) -> Unit:
        try:
            return self._units[table]
        except KeyError:
            raise FieldError(never_opened(table), "table") from None

    def _turn_to(self, event: Event) -> None:
        event.at = in_utc(event.at)
        if not self._day_starts <= event.at < self._day_ends:
            day = self._calendar.day_of(event.at)
            self._day = day.isoformat()
            self._day_starts = self._calendar.start_of(day)
            self._day_ends = self._calendar.end_of(day)


def tables_of(rows: Iterable[Row]) -> set[str]:
    return set(filter(None, {getattr(event, "table", None) for _, event in rows}))


def never_opened(table: str) -> str:
    return Message("Table {table} was never opened. Send table_opened first.", table=quoted(table))
