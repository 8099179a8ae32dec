"""A transfer, and the transfers that a batch of events causes."""

from collections.abc import Iterator
from datetime import date, datetime
from typing import Literal, NamedTuple

from pitbook.rounds.progress import Progress
from pitbook.rounds.stored import read_day
from pitbook_domain import goodwill
from pitbook_domain.book_events import GoodwillEvent
from pitbook_domain.catalogue import Affects, kinds_of
from pitbook_domain.chip_postings import postings_of, unit_at_cage
from pitbook_domain.events import Event, RoundEvent
from pitbook_domain.money import Unit
from pitbook_domain.postings import Posting
from pitbook_domain.round.reckoning import Dating, Reckoning

_CORRECTIONS = frozenset(kinds_of(RoundEvent, Affects.HISTORY))


class Transfer(NamedTuple):
    stream: str
    # Its round's gaming day.
    day: date
    # The `seq` of its round's first event or, outside rounds, of its own.
    source: int
    # Its place among the transfers of that source.
    position: int
    round: str | None
    at: datetime
    # Given where it corrects what the chips did during its round: when that round began.
    played_at: datetime | None
    currency: str
    decimals: int
    # The event that caused it.
    seq: int
    event: str
    cause: str
    debit: str
    credit: str
    amount: int
    posted_day: date
    box: int | None = None
    player: str | None = None


class Entry(NamedTuple):
    """One side of a transfer, with what a reader is shown of it."""

    account: str
    side: Literal["debit", "credit"]
    stream: str
    day: date
    source: int
    position: int
    round: str | None
    at: datetime
    currency: str
    decimals: int
    event: str
    cause: str
    amount: int
    posted_day: date
    box: int | None
    player: str | None


def id_of(transfer: Transfer | Entry) -> str:
    """It follows from the log alone, so a rebuild or a restore gives the same."""
    return f"{transfer.stream}/{transfer.source}/{transfer.position}"


def transfers_of_round(stream: str, reckoning: Reckoning, first_seq: int) -> list[Transfer]:
    """Those that the events from `first_seq` on have caused."""
    events, round, unit = reckoning.dossier.events, reckoning.dossier.round, reckoning.setup.unit
    day, source, currency, decimals = (
        read_day(reckoning.day),
        events[0].seq,
        unit.code,
        unit.decimals,
    )
    at_of = {event.seq: event.at for event in events}
    # Only a round that has stages, or was entered by an amendment, holds a correction.
    corrected = {}
    if reckoning.earlier or type(events[0]) in _CORRECTIONS:
        corrected = {event.seq: reckoning.at for event in events if type(event) in _CORRECTIONS}
    transfers = [
        # A named tuple's own constructor takes three times as long.
        tuple.__new__(Transfer, (
            stream, day, source, position, round, at_of[seq], corrected.get(seq), currency,
            decimals, seq, event, cause, debit, credit, amount, read_day(posted_day), box, player,
        ))
        for position, (seq, event, cause, debit, credit, amount, posted_day, box, player)
        in enumerate(reckoning.postings)
        if seq >= first_seq
    ]  # fmt: skip
    if reckoning.posting_units:
        transfers = [_in_unit(t, reckoning.posting_units.get(t.position, unit)) for t in transfers]
    return [_as_dated(t, reckoning.datings) for t in transfers] if reckoning.datings else transfers


def _in_unit(transfer: Transfer, unit: Unit) -> Transfer:
    return transfer._replace(currency=unit.code, decimals=unit.decimals)


def _as_dated(transfer: Transfer, datings: list[Dating]) -> Transfer:
    """A transfer keeps the day that its round had when it was posted."""
    dating = next(each for each in reversed(datings) if each.posting <= transfer.position)
    return transfer._replace(day=read_day(dating.day), played_at=transfer.played_at and dating.at)


def transfers_outside_rounds(progress: Progress) -> Iterator[Transfer]:
    for event in progress.outside_rounds():
        if isinstance(event, GoodwillEvent):
            yield _outside(progress, event, goodwill.posting_of(event), goodwill.unit_of(event))
        for position, posting in enumerate(postings_of(event)):
            unit = progress.station.setup.unit if progress.station else unit_at_cage(event)
            yield _outside(progress, event, posting, unit)._replace(position=position)


def _outside(progress: Progress, event: Event, posting: Posting, unit: Unit) -> Transfer:
    day = read_day(posting.posted_day)
    place = (progress.stream, day, event.seq, 0, None, event.at, None)
    return Transfer(*place, unit.code, unit.decimals, *posting[:6], day, None, posting.player)
