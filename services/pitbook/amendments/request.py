"""What an amendment is asked to change, and where."""

from dataclasses import dataclass
from datetime import datetime
from typing import Any

from pitbook.errors import InvalidError
from pitbook_domain.admission.shape import check_text
from pitbook_domain.errors import Message
from pitbook_domain.streams import cage_stream, table_stream

MAX_REASON = 2000


@dataclass(frozen=True)
class Request:
    changes: list[Any]
    table: str | None = None
    cage: str | None = None
    round: str | None = None
    reason: str = ""
    dispute: str | None = None
    # The rounds that began from `start` up to, and not including, `end`.
    start: datetime | None = None
    end: datetime | None = None
    shoe: str | None = None

    @property
    def stream(self) -> str:
        return table_stream(self.table) if self.table else cage_stream(self.cage or "")

    @property
    def is_span(self) -> bool:
        return bool(self.start or self.end or self.shoe)

    def check(self) -> None:
        for name in ("table", "cage", "round", "dispute", "shoe"):
            check_text(getattr(self, name), name)
        if bool(self.table) == bool(self.cage):
            raise InvalidError(Message("Give either a table or a cage."), "table")
        if self.cage and (self.round or self.is_span):
            raise InvalidError(Message("A cage has no rounds."), "cage")
        if self.round and self.is_span:
            raise InvalidError(Message("Give either a round, or a span of rounds."), "round")
        if not self.shoe and bool(self.start) != bool(self.end):
            raise InvalidError(
                Message("A span needs both `from` and `to`."), "to" if self.start else "from"
            )
        if self.start and self.end and self.start >= self.end:
            raise InvalidError(Message("It must be later than `from`."), "to")


def checked_reason(reason: str | None) -> str:
    reason = (reason or "").strip()
    check_text(reason, "reason")
    if not 1 <= len(reason) <= MAX_REASON:
        cause = Message("Say why, in up to {limit:,} characters.", limit=MAX_REASON)
        raise InvalidError(cause, "reason")
    return reason
