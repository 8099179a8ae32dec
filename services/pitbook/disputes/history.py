"""All that was done about a dispute, folded from its events."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from datetime import datetime
from typing import NamedTuple

from pitbook.disputes import events
from pitbook.disputes.events import DISPUTES
from pitbook.log.database import Connection
from pitbook.log.publishing import events_among
from pitbook.log.reading import read_topics
from pitbook.log.records import Record
from pitbook_domain.goodwill import Status
from pitbook_domain.money import Money


class WhoAndWhen(NamedTuple):
    by: str
    at: datetime


@dataclass
class Resolution:
    event: events.DisputeResolved
    made: WhoAndWhen
    # Who reopened the dispute after it, and the digest of their reason.
    reopened: tuple[WhoAndWhen, str] | None = None


@dataclass
class Grant:
    number: int
    amount: Money
    reason_digest: str
    proposed: WhoAndWhen
    status: Status = "proposed"
    decided: WhoAndWhen | None = None


@dataclass
class History:
    # The play that it is about now.
    about: events.AboutPlay
    # What it was about before, each with who changed that.
    earlier: list[tuple[events.AboutPlay, WhoAndWhen]] = field(default_factory=list)
    resolutions: list[Resolution] = field(default_factory=list)
    attachments: list[tuple[events.DisputeAttached, WhoAndWhen]] = field(default_factory=list)
    grants: list[Grant] = field(default_factory=list)
    payouts: list[tuple[Money, WhoAndWhen]] = field(default_factory=list)

    @property
    def is_resolved(self) -> bool:
        return bool(self.resolutions) and self.resolutions[-1].reopened is None

    @property
    def undecided(self) -> Grant | None:
        return next((grant for grant in self.grants if grant.status == "proposed"), None)

    def resolution_at(self, moment: datetime | None) -> Resolution | None:
        """The one that stood just before a moment or, with none, that stands now."""
        if moment is None:
            return self.resolutions[-1] if self.is_resolved else None
        made = [each for each in self.resolutions if each.made.at < moment]
        is_undone = made and made[-1].reopened and made[-1].reopened[0].at < moment
        return made[-1] if made and not is_undone else None

    def granted(self, zero: Money, before: datetime | None = None) -> Money:
        amounts = (
            grant.amount
            for grant in self.grants
            if grant.status == "approved" and grant.amount.unit.code == zero.unit.code
            if before is None or (grant.decided and grant.decided.at < before)
        )
        return sum(amounts, zero)

    def due(self, zero: Money) -> Money:
        paid = (amount for amount, _ in self.payouts if amount.unit.code == zero.unit.code)
        return self.granted(zero) - sum(paid, zero)

    def follow(self, record: Record, event: events.DisputeEvent) -> None:
        done = WhoAndWhen(record.sender, record.recorded_at)
        match event:
            case events.DisputeTied():
                self.earlier.append((self.about, done))
                self.about = event
            case events.DisputeResolved():
                self.resolutions.append(Resolution(event, done))
            case events.DisputeReopened():
                self.resolutions[-1].reopened = (done, event.reason)
            case events.DisputeAttached():
                self.attachments.append((event, done))
            case events.GoodwillProposed():
                amount = Money.of_stored(event.currency, event.amount)
                self.grants.append(Grant(len(self.grants) + 1, amount, event.reason, done))
            case events.GoodwillDecided():
                self.grants[-1].status, self.grants[-1].decided = event.status, done
            case events.GoodwillPaidOut():
                self.payouts.append((Money.of_stored(event.currency, event.amount), done))


def read_histories(connection: Connection, disputes: Iterable[str]) -> dict[str, History]:
    """One that the book lacks is left out."""
    histories: dict[str, History] = {}
    records = read_topics(connection, DISPUTES, list(disputes))
    for record, event in events_among(records, events.DisputeEvent):
        if isinstance(event, events.DisputeOpened):
            histories[str(record.topic)] = History(event)
        else:
            histories[str(record.topic)].follow(record, event)
    return histories
