"""A transfer, and the transfers that a batch of events causes."""

from collections.abc import Iterator
from datetime import date, datetime
from typing import NamedTuple

from pitbook.rounds.progress import Progress
from pitbook.rounds.stored import read_day
from pitbook_domain.chip_postings import posting_of
from pitbook_domain.events import ChipsBought, ChipsCashed, Event, RoundEvent
from pitbook_domain.postings import Posting
from pitbook_domain.round.reckoning import Reckoning


class Transfer(NamedTuple):
    stream: str
    # Its round's gaming day.
    day: date
    # The `seq` of its round's first event or, outside rounds, of its own.
    source: int
    # With stream, day and source, this orders the ledger and tells transfers apart.
    position: int
    round: str | None
    # Names a set of transfers that is kept in step by `sync_transfers`.
    key: str | None
    at: datetime
    currency: str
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


def transfers_of_round(stream: str, reckoning: Reckoning) -> list[Transfer]:
    events, round = reckoning.dossier.events, reckoning.dossier.round
    day, source, currency = read_day(reckoning.day), events[0].seq, reckoning.setup.currency
    at_of = {event.seq: event.at for event in events}
    return [
        Transfer(
            stream, day, source, position, round, None, at_of[seq], currency,
            seq, event, cause, debit, credit, amount, read_day(posted_day), box, player,
        )
        for position, (seq, event, cause, debit, credit, amount, posted_day, box, player)
        in enumerate(reckoning.postings)
    ]  # fmt: skip


def transfers_outside_rounds(progress: Progress) -> Iterator[Transfer]:
    for event in progress.events:
        if not isinstance(event, RoundEvent) and (posting := posting_of(event)):
            yield _on_its_own(progress, event, posting)


def _on_its_own(progress: Progress, event: Event, posting: Posting) -> Transfer:
    currency = progress.station.setup.currency if progress.station else ""
    if isinstance(event, ChipsBought | ChipsCashed):
        currency = event.currency or currency
    day = read_day(posting.posted_day)
    place = (progress.stream, day, event.seq, 0, None, None, event.at, currency)
    return Transfer(*place, *posting[:6], day, posting.box, posting.player)
