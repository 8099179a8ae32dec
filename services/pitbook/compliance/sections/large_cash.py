"""Players who bought in, or cashed out, more than the threshold over all tables and cages."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from pitbook.amendments.of_day import settled_outside_rounds
from pitbook.compliance.document.cells import say_cell
from pitbook.compliance.document.section import Attention, Column, Layout, Row, Section, size
from pitbook.compliance.sections import columns
from pitbook.compliance.sections.head import HEAD
from pitbook.compliance.sections.source import Source
from pitbook.log.database import Connection
from pitbook.rounds.day_marks import DayMark, marks_between
from pitbook.rounds.logged import read_station
from pitbook.rounds.of_day import outside_rounds
from pitbook.words import Words, later
from pitbook_domain.book_events import Insert, Replace
from pitbook_domain.events import ChipsBought, ChipsCashed, Event
from pitbook_domain.large_amounts import Exchange, large_cash
from pitbook_domain.money import Money
from pitbook_domain.streams import name_of

if TYPE_CHECKING:
    from pitbook.compliance.document.summary import Summary

_ABOVE = later(
    "Players with more than {amount} in, or out, over all tables and cages, never netted. "
    "Tenders: {tenders}."
)
_FROM = later(
    "Players with {amount} or more in, or out, over all tables and cages, never netted. "
    "Tenders: {tenders}."
)


def _read(source: Source) -> list[Row]:
    marks = marks_between(source.connection, source.day, source.day)
    exchanges = (each for mark in marks for each in _exchanges(source.connection, mark))
    return [found._asdict() for found in large_cash(exchanges, source.thresholds.cash)]


def _exchanges(connection: Connection, mark: DayMark) -> Iterator[Exchange]:
    at_table = None
    for event in _as_amended(connection, mark):
        if (
            isinstance(event, ChipsBought | ChipsCashed)
            and event.player is not None
            and event.gaming_day == mark.day.isoformat()
        ):
            if not (event.currency or at_table):
                at_table = read_station(connection, name_of(mark.stream)).setup.currency
            amount = Money.of_stored(event.currency or str(at_table), event.amount)
            yield Exchange(event.player, event.tender, amount, isinstance(event, ChipsBought))


def _as_amended(connection: Connection, mark: DayMark) -> Iterator[Event]:
    """The exchanges between the day's marks, and whatever amendments put in or in their place.

    Only that stretch of the stream is read, so a day costs the same in a book of any age.
    """
    amended: dict[str, Event | None] = {}
    for amendment in settled_outside_rounds(connection, mark.stream):
        for change in amendment.changes:
            if isinstance(change, Insert):
                amended[change.inserted.id] = change.inserted
            else:
                amended[change.event] = change.corrected if isinstance(change, Replace) else None
    kinds = (ChipsBought, ChipsCashed)
    sent = outside_rounds(connection, mark.stream, kinds, mark.first_seq - 1, mark.last_seq)
    yield from (event for event in sent if event.id not in amended)
    yield from filter(None, amended.values())


def _say_rule(summary: "Summary", words: Words) -> str:
    head = summary.head
    return words.say(
        _FROM if head["large_cash_inclusive"] else _ABOVE,
        amount=words.number(head["large_cash_above"]),
        tenders=say_cell(HEAD.columns["large_cash_tenders"], head["large_cash_tenders"], words),
    )


LARGE_CASH = Section(
    name="large_cash",
    heading=later("Large cash"),
    key=("player", "currency"),
    columns={
        "player": columns.PLAYER,
        "currency": columns.CURRENCY,
        "cash_in": Column("amount", later("In")),
        "cash_out": Column("amount", later("Out")),
    },
    read=_read,
    layouts=[Layout("player currency cash_in cash_out", notes=[_say_rule], if_empty="explained")],
    attention=[Attention("large_cash", later("Players with large cash"))],
    weight=lambda row: size(row, "cash_in", "cash_out"),
)
