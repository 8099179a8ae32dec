"""What a round's times say against its feed. None of it is the dealer's doing."""

from collections.abc import Callable, Iterator
from datetime import timedelta
from itertools import pairwise
from operator import attrgetter

from pitbook_domain.book_events import Correction
from pitbook_domain.events import RoundEvent
from pitbook_domain.round.amended import amendments_of, first_event
from pitbook_domain.round.dossier import Dossier
from pitbook_domain.round.order import counted
from pitbook_domain.round.verdict import Finding, Verdict

# A round may be dated this long before its table's first opening.
MAX_SKEW = timedelta(days=1)

_at = attrgetter("at")


def clock_skew(dossier: Dossier) -> Iterator[Finding]:
    if dossier.table_opened is not None:
        first = first_event(dossier)
        if dossier.table_opened - first.at > MAX_SKEW:
            values = {"day": first.gaming_day, "opened": dossier.table_opened.date().isoformat()}
            yield Finding("clock_skew", first.id, "before_opening", dict(values))


def is_in_time(events: list[RoundEvent]) -> bool:
    times = list(map(_at, events))
    return times == sorted(times)


def out_of_order(
    dossier: Dossier,
    events: list[RoundEvent],
    verdict: Verdict,
    verdict_on: Callable[[list[RoundEvent]], Verdict],
) -> Iterator[Finding]:
    """`verdict` is that on `events` as they arrived, which is not in time."""
    if counted(dossier.events) or _is_corrected(dossier):
        return
    if _amounts(verdict_on(sorted(events, key=_at))) != _amounts(verdict):
        late = next(later for earlier, later in pairwise(events) if later.at < earlier.at)
        yield Finding("out_of_order", late.id, "amounts_differ", {})


def _is_corrected(dossier: Dossier) -> bool:
    """Then operators have put its events as they were, and the times no longer tell."""
    return any(isinstance(c, Correction) for one in amendments_of(dossier) for c in one.changes)


def _amounts(verdict: Verdict) -> dict[tuple[int, str | None], object]:
    units = verdict.units
    return {
        (bet.box, bet.player): (
            units.get((bet.box, bet.player)),
            sum(line.staked for line in bet.lines),
            sum(line.owed or 0 for line in bet.lines) if verdict.is_decided else None,
        )
        for bet in verdict.bets
    }
