"""The events of an amendment's life, and what the staff's trail notes of them."""

from datetime import date
from typing import Any

from msgspec import UNSET, UnsetType, field

from pitbook.access.trail import TrailEvent
from pitbook_domain.catalogue import Blob, StaffEvent
from pitbook_domain.money import Money, Unit

# One stream for all; each event's topic is its amendment's id.
AMENDMENTS = "amendments"


class AmendmentEvent(StaffEvent):
    STREAMS = (AMENDMENTS,)


class AmendmentProposed(AmendmentEvent, tag="amendment_proposed", kw_only=True):
    # The stream of the table or the cage.
    target: str
    round: str | None
    start: str | None = field(name="from")
    end: str | None = field(name="to")
    shoe: str | None
    dispute: str | None
    # As they were asked for.
    changes: list[Any]
    currency: str | None
    difference: str | None
    rounds: int
    left_open: int
    days: list[date]
    reason: Blob
    plan: Blob
    preview: Blob
    # By code, where it reaches bets in other currencies than the table's.
    other_differences: dict[str, str] | UnsetType = UNSET

    @property
    def unit(self) -> Unit | None:
        """None at a cage."""
        if self.currency is None or self.difference is None:
            return None
        return Unit.of_stored(self.currency, self.difference)

    @property
    def differences(self) -> list[Money]:
        """In each currency, the table's first."""
        own = {self.currency: self.difference} if self.currency and self.difference else {}
        others = {} if self.other_differences is UNSET else self.other_differences
        return [Money.of_stored(code, amount) for code, amount in (own | others).items()]


class AmendmentApproved(AmendmentEvent, tag="amendment_approved"):
    # The position in the target's stream at which it takes effect.
    seq: int


class AmendmentRejected(AmendmentEvent, tag="amendment_rejected"):
    reason: Blob | None


class AmendmentWithdrawn(AmendmentEvent, tag="amendment_withdrawn"):
    pass


class AmendmentListed(AmendmentEvent, tag="amendment_listed"):
    """Names the events that a worker is to append, one for each round."""

    events: Blob
    rounds: int


class AmendmentApplied(AmendmentEvent, tag="amendment_applied"):
    """Says how many rounds have had their event."""

    applied: int
    rounds: int
    done: bool


class AmendmentNoted(TrailEvent):
    amendment: str
    table: str | UnsetType = UNSET
    cage: str | UnsetType = UNSET
    round: str | UnsetType = UNSET


class ProposalNoted(AmendmentNoted, tag="amendment_proposed"):
    pass


class ApprovalNoted(AmendmentNoted, tag="amendment_approved"):
    pass


class RejectionNoted(AmendmentNoted, tag="amendment_rejected"):
    pass


class WithdrawalNoted(AmendmentNoted, tag="amendment_withdrawn"):
    pass


class RemedyExported(TrailEvent, tag="remedy_exported"):
    amendment: str
    file: str
