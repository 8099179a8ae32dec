"""Where each month stands. A month has a handful of events, so they are read from the log."""

from dataclasses import dataclass, field
from datetime import datetime
from typing import Literal, NamedTuple

from pitbook.errors import NotFoundError
from pitbook.log.database import Connection
from pitbook.log.publishing import events_among
from pitbook.log.reading import read_stream
from pitbook.periods.events import (
    ClosingProposed,
    PeriodClosed,
    PeriodEvent,
    PeriodReopened,
    ReopeningProposed,
)
from pitbook.recording.closed_months import PERIODS
from pitbook_domain.errors import Message
from pitbook_domain.months import Month, read_month

Status = Literal["open", "proposed", "closed"]


class Step(NamedTuple):
    event: PeriodEvent
    by: str
    at: datetime


class Closing(NamedTuple):
    event: PeriodClosed
    approved_by: str
    at: datetime


@dataclass
class Period:
    month: Month
    steps: list[Step] = field(default_factory=list)
    # Every one that it has had, the oldest first.
    closings: list[Closing] = field(default_factory=list)
    # The one that stands.
    closing: Closing | None = None

    @property
    def proposal(self) -> Step | None:
        """To close it or, where it is closed, to reopen it."""
        if self.steps and isinstance(self.steps[-1].event, ClosingProposed | ReopeningProposed):
            return self.steps[-1]
        return None

    @property
    def status(self) -> Status:
        return "closed" if self.closing else "proposed" if self.proposal else "open"

    def numbered(self, number: int | None) -> Closing | None:
        """That closing, or with no number the one that stands."""
        if number is None:
            return self.closing
        if not 1 <= number <= len(self.closings):
            cause = Message(
                "The month {month} has no closing {number}.", month=str(self.month), number=number
            )
            raise NotFoundError(cause, "closing")
        return self.closings[number - 1]

    def follow(self, step: Step) -> None:
        self.steps.append(step)
        if isinstance(step.event, PeriodClosed):
            self.closing = Closing(step.event, step.by, step.at)
            self.closings.append(self.closing)
        elif isinstance(step.event, PeriodReopened):
            self.closing = None


class Periods:
    """Every month, as of one position in their stream."""

    def __init__(self, connection: Connection) -> None:
        self.position = 0
        self._months: dict[Month, Period] = {}
        for record, event in events_among(read_stream(connection, PERIODS), PeriodEvent):
            month = read_month(event.month)
            period = self._months.setdefault(month, Period(month))
            period.follow(Step(event, record.sender, record.recorded_at))
            self.position = record.seq

    def __getitem__(self, month: Month) -> Period:
        return self._months.get(month) or Period(month)

    @property
    def months(self) -> list[Month]:
        """Those to which anything has been done."""
        return sorted(self._months)

    @property
    def closed(self) -> dict[Month, Closing]:
        return {m: period.closing for m, period in sorted(self._months.items()) if period.closing}
