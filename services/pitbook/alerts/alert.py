"""An alert: a lead that the book has raised, and what became of it."""

from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Literal, get_args

from pitbook.alerts.wording import in_words
from pitbook.rounds.queries import RoundFilter
from pitbook_domain.watch.lead import Lead

Status = Literal["open", "acknowledged", "dismissed"]
STATUSES: tuple[Status, ...] = get_args(Status)
MAX_REASON = 2000
MOMENT = timedelta(seconds=1)


def id_of(number: int) -> str:
    return f"AL-{number}"


@dataclass(frozen=True)
class Alert:
    number: int
    lead: Lead
    raised_at: datetime
    status: Status
    decided_by: str | None
    decided_at: datetime | None
    reason_digest: str | None

    @property
    def id(self) -> str:
        return id_of(self.number)

    @property
    def until(self) -> datetime:
        """Just after its last round began, as a span leaves its end out."""
        return self.lead.end + MOMENT

    @property
    def rounds(self) -> RoundFilter:
        """The rounds that show it. A shoe's or a count's fault is in no round more than another."""
        lead = self.lead
        findings = {"overpayments": "mispaid", "error_rate": "any", "other_rule": "any"}
        return RoundFilter(
            table=lead.table,
            dealer=lead.dealer,
            player=lead.player,
            since=lead.start,
            until=self.until,
            finding=findings.get(lead.kind),
        )

    def message(self, lang: str = "en") -> str:
        return in_words(self.lead, lang)
