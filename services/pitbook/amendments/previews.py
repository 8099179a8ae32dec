"""What an amendment would do: its rounds and counts before and after, and whom it affects."""

from collections.abc import Iterator
from datetime import UTC, date, datetime

from msgspec import Struct, field, structs

from pitbook.amendments.counting import changed_counts
from pitbook.amendments.effects import Effects
from pitbook.amendments.plans import Plan
from pitbook.amendments.selection import PAGE_ROUNDS
from pitbook.errors import ConflictError, InvalidError
from pitbook.log.book import Book
from pitbook.log.database import Connection
from pitbook.log.reading import read_ids
from pitbook.rounds.logged import events_of
from pitbook.rounds.reading import preview_rounds
from pitbook_domain.amending.impact import Impact
from pitbook_domain.book_events import Adjust, Insert, Replace, RoundAmended, Strike
from pitbook_domain.counts.sheet import Count
from pitbook_domain.counts.timeline import Point, day_of
from pitbook_domain.errors import Fault, Message, quoted
from pitbook_domain.round.dossier import Setup
from pitbook_domain.round.reckoning import Reckoning
from pitbook_domain.round.units import bets_by_unit
from pitbook_domain.round.view import Sheet, sheet_of
from pitbook_domain.streams import name_of


class PreviewedRound(Struct, array_like=True):
    round: str
    day: str
    at: datetime
    setup: Setup
    sheet: Sheet


class Side(Struct):
    rounds: list[PreviewedRound] = field(default_factory=list)
    counts: list[Count] = field(default_factory=list)


class Preview(Struct):
    before: Side = field(default_factory=Side)
    after: Side = field(default_factory=Side)
    impact: Impact = field(default_factory=Impact)
    # The gaming days whose figures it touches.
    days: set[date] = field(default_factory=set)

    def cut_to(self, rounds: int) -> "Preview":
        before, after = (Side(s.rounds[:rounds], s.counts) for s in (self.before, self.after))
        return structs.replace(self, before=before, after=after)


def preview_of(
    book: Book, connection: Connection, plan: Plan, *, rounds_shown: int, with_counts: bool = True
) -> Preview:
    seq = plan.basis + 1
    effects = Effects(connection, plan, seq, datetime.now(UTC), book.calendar)
    preview, chips_moved = Preview(), list[tuple[Point, int]]()
    for before, after in _reckonings(connection, plan, effects.on_rounds()):
        if after.dossier.round in plan.rounds[:1]:
            _check_adjustments(plan, after)
        preview.impact.add(before, after)
        preview.days |= {date.fromisoformat(one.day) for one in (before, after) if one}
        if len(preview.after.rounds) < rounds_shown:
            preview.before.rounds += [_previewed(before)] if before else []
            preview.after.rounds.append(_previewed(after))
        chips_moved += _chips_moved(before, after)
    outside = effects.outside and structs.replace(effects.outside, seq=seq)
    if with_counts and plan.table and (outside or chips_moved):
        counts = changed_counts(connection, book.calendar, plan.table, outside, chips_moved)
        preview.before.counts, preview.after.counts = counts
        preview.days |= {count.day for side in counts for count in side}
    if outside:
        preview.days |= _days_named(connection, plan)
    return preview


def _reckonings(
    connection: Connection, plan: Plan, amendments: list[RoundAmended]
) -> Iterator[tuple[Reckoning | None, Reckoning]]:
    events = [structs.replace(event, seq=plan.basis + 1) for event in amendments]
    for start in range(0, len(events), PAGE_ROUNDS):
        yield from preview_rounds(
            connection, name_of(plan.stream), events[start : start + PAGE_ROUNDS]
        )


def _check_adjustments(plan: Plan, after: Reckoning) -> None:
    for row, change in enumerate(plan.changes, 1):
        if not isinstance(change, Adjust):
            continue
        if not after.verdict.is_decided:
            cause = Message("The round is held, so nothing is owed yet. Correct or void it first.")
            raise ConflictError(cause, faults=[Fault(row, "op", cause)])
        bet = after.bet(change.box, change.player)
        if bet is None or not (bet.staked or bet.paid):
            name, cause = "box", Message("Box {box} has no bet in this round.", box=change.box)
            if change.player:
                name = "player"
                cause = Message(
                    "Box {box} has no bet of {player} in this round.",
                    box=change.box,
                    player=quoted(change.player),
                )
            raise InvalidError(cause, faults=[Fault(row, name, cause)])


def _days_named(connection: Connection, plan: Plan) -> set[date]:
    named = [change.event for change in plan.changes if isinstance(change, Replace | Strike)]
    events = events_of(read_ids(connection, plan.stream, named))
    events += (change.corrected for change in plan.changes if isinstance(change, Replace))
    events += (change.inserted for change in plan.changes if isinstance(change, Insert))
    return set(map(day_of, events))


def _previewed(reckoning: Reckoning) -> PreviewedRound:
    round = reckoning.dossier.round
    return PreviewedRound(round, reckoning.day, reckoning.at, reckoning.setup, sheet_of(reckoning))


def _chips_moved(before: Reckoning | None, after: Reckoning) -> list[tuple[Point, int]]:
    """A round that changes its day takes all its play along."""
    seq, was = after.dossier.events[0].seq, _play(before) if before else 0
    if before and before.day != after.day:
        moves = [(Point(before.at, seq), -was), (Point(after.at, seq), _play(after))]
    else:
        moves = [(Point(after.at, seq), _play(after) - was)]
    return [(point, chips) for point, chips in moves if chips]


def _play(reckoning: Reckoning) -> int:
    """A tray holds only the table's own currency."""
    unit = reckoning.setup.unit
    own = bets_by_unit(reckoning.bets, unit)[unit]
    return sum(bet.staked - bet.paid + bet.paid_by_cashier for bet in own)
