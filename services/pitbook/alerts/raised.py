"""An alert that the book has raised, and what became of it."""

from datetime import datetime, timedelta
from typing import Literal, get_args

from pitbook.alerts.wording import in_words
from pitbook.rounds.queries import RoundFilter
from pitbook_domain.alerts.alert import Alert

Status = Literal["open", "acknowledged", "dismissed"]
STATUSES: tuple[Status, ...] = get_args(Status)
MAX_REASON = 2000
ONE_SECOND = timedelta(seconds=1)


def id_of(number: int) -> str:
    return f"AL-{number}"


class RaisedAlert(Alert, kw_only=True):
    number: int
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
        return self.end + ONE_SECOND

    @property
    def rounds(self) -> RoundFilter:
        """The rounds that show it. A shoe's or a count's fault is in no round more than another."""
        findings = {"overpayments": "mispaid", "error_rate": "any", "other_rule": "any"}
        return RoundFilter(
            table=self.table,
            dealer=self.dealer,
            player=self.player,
            since=self.start,
            until=self.until,
            finding=findings.get(self.kind),
        )

    @property
    def lead(self) -> Alert:
        """What was detected, alone. Programs know it by this name."""
        return Alert(**{name: getattr(self, name) for name in Alert.__struct_fields__})

    def message(self, lang: str = "en") -> str:
        return in_words(self, lang)
