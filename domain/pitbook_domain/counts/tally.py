"""The one function that counts a table. It is pure, and any well-formed events can be counted."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Sequence
from datetime import date
from typing import NamedTuple

from pitbook_domain.book_events import TableAmended
from pitbook_domain.catalogue import Affects, kinds_of, types_of
from pitbook_domain.chart import CAGE, accounts_of
from pitbook_domain.counts.legs import Cover, Leg, Route, leg_of
from pitbook_domain.counts.sheet import Count, Flag, Slip
from pitbook_domain.counts.slips import slip_flags
from pitbook_domain.counts.spans import ONE_DAY, Span, spans_of
from pitbook_domain.counts.timeline import (
    BEGINNING,
    END,
    Closer,
    Play,
    Point,
    Timeline,
    chips_of,
    day_of,
    is_closer,
    is_opener,
)
from pitbook_domain.events import (
    ChipsBought,
    CreditSent,
    DropCounted,
    Event,
    FillReceived,
    TableClosed,
    TableOpened,
)
from pitbook_domain.money import minor
from pitbook_domain.station import unit_opened

Slipped = FillReceived | CreditSent
Counted = TableOpened | Closer | DropCounted | Slipped | ChipsBought
COUNTED_TYPES = types_of(Event, Affects.COUNT)
COUNTED_KINDS = kinds_of(Event, Affects.COUNT)


class TableCounts(NamedTuple):
    counts: list[Count]
    legs: list[Leg]
    covers: list[Cover]
    # The last time that chips were counted. Play and buy-ins after it change nothing yet.
    horizon: Point


def count_table(table: str, events: Sequence[Event], play: Play) -> TableCounts:
    """`events` are the table's events outside rounds, as amended, in order of arrival."""
    if not any(isinstance(event, TableOpened) for event in events):
        return TableCounts([], [], [], BEGINNING)
    timeline = Timeline([event for event in events if isinstance(event, COUNTED_KINDS)], play)
    return _Counting(table, timeline).counted()


def may_post(event: Event, horizon: Point) -> bool:
    """Whether it can change the legs of a table whose chips were last counted at `horizon`."""
    if isinstance(event, Slipped | ChipsBought):
        return event.at <= horizon.at
    return isinstance(event, (*COUNTED_KINDS, TableAmended))


class _Counting:
    def __init__(self, table: str, timeline: Timeline) -> None:
        self.table = table
        self.accounts = accounts_of(table)
        self.timeline = timeline
        self.openings = [event for event in timeline.events if isinstance(event, TableOpened)]
        self.drops: dict[date, list[DropCounted]] = defaultdict(list)
        for event in timeline.events:
            if isinstance(event, DropCounted):
                self.drops[event.day].append(event)
        self.counts: dict[date, Count] = {}
        self.legs: list[Leg] = []
        self.covers: list[Cover] = []
        # The day of the count that each event is shown on.
        self.shown_on: dict[str, date] = {}

    def counted(self) -> TableCounts:
        last: Span | None = None
        spans = spans_of(self.timeline)
        for span, following in zip(spans, [*spans[1:], None], strict=True):
            self._between_counts(last, span)
            if span.closer:
                self._closed(span, span.closer, last)
            else:
                self._not_closed(span, following.day - ONE_DAY if following else date.max)
            last = span
        self._between_counts(last, None)
        for day, drops in self.drops.items():
            self._count(day, drops[0]).drop = _sum(drops)
        self._post_late_first_opener()
        self._flag_slips()
        counted = self._flag_openers()
        counts = [self.counts[day] for day in sorted(self.counts)]
        horizon = self.timeline.point(counted) if counted else BEGINNING
        return TableCounts(counts, self.legs, self.covers, horizon)

    def _count(self, day: date, event: Event) -> Count:
        """A day's count. A new one takes the table as it was opened by the time of `event`."""
        if day not in self.counts:
            point = self.timeline.point
            opening = self.openings[
                max(bisect_right(self.openings, point(event), key=point) - 1, 0)
            ]
            self.counts[day] = Count(
                table=self.table,
                day=day,
                currency=opening.currency,
                decimals=unit_opened(opening).decimals,
                tracked=opening.tracked,
            )
        return self.counts[day]

    def _take(self, count: Count, event: Event) -> None:
        self.shown_on[event.id] = count.day
        if isinstance(event, Slipped):
            count.slips.append(_slip(event))

    def _not_closed(self, span: Span, last_day: date) -> None:
        """With no closer yet, each slip is shown on its own day."""
        if span.opener:
            self._count(span.day, span.opener).opener = chips_of(span.opener)
        for event in self.timeline.between(span.start, span.end):
            opens_next_count = (
                isinstance(event, TableOpened) and self.timeline.point(event) == span.end
            )
            if isinstance(event, Slipped | TableOpened) and not opens_next_count:
                day = max(span.day, min(day_of(event), last_day))
                self._take(self._count(day, event), event)

    def _closed(self, span: Span, closer: Closer, last: Span | None) -> None:
        count = self._count(span.day, closer)
        count.closer, count.play = chips_of(closer), self.timeline.play(span.start, span.end)
        if span.opener:
            count.opener = chips_of(span.opener)
        else:
            count.flags.append(Flag("no_opener", closer.id))
        for event in self.timeline.between(span.start, span.end):
            self._take(count, event)
        drops = self._drops_of(span, count, last)
        if drops:
            count.drop = _sum(drops)
            drop_short = self.timeline.bought(span.start, span.end) - count.drop
            to = self.accounts.variance if count.tracked else self.accounts.win
            self._post(
                Cover(span.start, span.end, self._route(span.day, "count", to)),
                chips=-(count.unexplained or 0) - drop_short,
                drop=drop_short,
                event=max(closer, *drops, key=lambda event: event.seq),
            )

    def _drops_of(self, span: Span, count: Count, last: Span | None) -> list[DropCounted]:
        """The day's drop and, once that is in, those of the days without a closer before it."""
        drops = self.drops.pop(span.day, [])
        began = day_of(span.opener or self.timeline.events[0])
        passed = [d for d in self.drops if began <= d < span.day and not (last and d <= last.day)]
        if drops and passed:
            count.flags.append(
                Flag("several_days", drops[0].id, names={"since": min(passed).isoformat()})
            )
            drops += [drop for day in passed for drop in self.drops.pop(day)]
        return drops

    def _between_counts(self, last: Span | None, span: Span | None) -> None:
        """What moved while no count was running, and what the next opener says of the chips."""
        shown = span or last
        start, end = last.end if last else BEGINNING, span.start if span else END
        if shown is None:
            return
        events = self.timeline.between(start, end)
        slips = [event for event in events if isinstance(event, Slipped)]
        for slip in slips:
            self.shown_on[slip.id] = shown.day
            flag = Flag(
                "outside_count", slip.id, {"amount": minor(slip.amount)}, {"slip": slip.slip}
            )
            self._count(shown.day, shown.closer or shown.opener or slip).flags.append(flag)
        if last and last.closer and span and isinstance(span.opener, TableOpened):
            bought = self.timeline.bought(start, end)
            moved = sum(minor(s.amount) * (1 if isinstance(s, FillReceived) else -1) for s in slips)
            book = chips_of(last.closer) + moved - bought + self.timeline.play(start, end)
            # No game was on, so even at an untracked table the difference is no win.
            self._post(
                Cover(start, end, self._route(span.day, "opener_differs", self.accounts.variance)),
                chips=book - chips_of(span.opener),
                drop=bought,
                event=span.opener,
            )
        if span and isinstance(span.opener, TableOpened):
            self.shown_on[span.opener.id] = span.day

    def _route(self, day: date, cause: str, to: str) -> Route:
        return Route(day, cause, to, self.accounts.chips)

    def _post(self, cover: Cover, *, chips: int, drop: int, event: Event) -> None:
        """Bring the book's chips and drop down by what each was found short."""
        from_drop = cover.route._replace(credit=self.accounts.drop)
        self.legs += [Leg(cover.route, chips, event), Leg(from_drop, drop, event)]
        self.covers.append(cover)

    def _post_late_first_opener(self) -> None:
        """The chips of a table that was first opened without a count came from the cage too."""
        first = next((e for e in self.timeline.events if is_opener(e) or is_closer(e)), None)
        if isinstance(first, TableOpened) and not any(map(leg_of, self.openings)):
            route = Route(day_of(first), "opener", self.accounts.chips, CAGE)
            self.legs.append(Leg(route, chips_of(first), first))

    def _flag(self, flag: Flag) -> None:
        if (day := self.shown_on.get(flag.event)) in self.counts:
            self.counts[day].flags.append(flag)

    def _flag_slips(self) -> None:
        for flag in slip_flags(_slip(e) for e in self.timeline.events if isinstance(e, Slipped)):
            self._flag(flag)

    def _flag_openers(self) -> Event | None:
        """Flag each opener that differs from the closer before it. Returns the last of either."""
        before: Event | None = None
        for event in self.timeline.events:
            if is_opener(event) and before and is_closer(before) and self._differs(before, event):
                amounts = {"opener": chips_of(event), "closer": chips_of(before)}
                self._flag(Flag("opener_differs", event.id, amounts))
            if is_opener(event) or is_closer(event):
                before = event
        return before

    def _differs(self, closer: Closer, opener: TableOpened) -> bool:
        point = self.timeline.point
        return chips_of(closer) != chips_of(opener) and (
            isinstance(closer, TableClosed)
            or not self.timeline.traded(point(closer), point(opener))
        )


def _slip(event: Slipped) -> Slip:
    return Slip(
        "fill" if isinstance(event, FillReceived) else "credit",
        event.slip,
        minor(event.amount),
        event.id,
    )


def _sum(drops: list[DropCounted]) -> int:
    return sum(minor(drop.amount) for drop in drops)
