"""What a patron claims, and the limits on what staff write about it."""

from dataclasses import dataclass
from datetime import datetime

from pitbook.errors import InvalidError
from pitbook_domain.errors import Message, joined, term
from pitbook_domain.events import MAX_BOX

OUTCOMES = ("upheld", "rejected", "goodwill")
FAULTS = ("none", "patron", "dealer", "system")
MAX_PROSE = 10_000
MAX_NAME = 128
MAX_VIDEO = 500


@dataclass(frozen=True, kw_only=True)
class Place:
    """Where and when the disputed play was, and whose."""

    table: str
    # The round or, as nobody at a table knows its id, about when it was played.
    round: str | None = None
    at: datetime | None = None
    # None of the rounds that the book has at that time is the one.
    has_no_round: bool = False
    box: int | None = None
    player: str | None = None
    amount: str | None = None

    def __post_init__(self) -> None:
        check_prose(self.table, "table", MAX_NAME)
        if self.round is None and self.at is None:
            raise InvalidError(
                Message("Give the round, or the time at which it was played."), "round"
            )
        if self.round is not None and self.has_no_round:
            raise InvalidError(Message("Give a round, or say that there is none."), "round")
        if self.box is not None and not 1 <= self.box <= MAX_BOX:
            raise InvalidError(
                Message("A box is numbered from 1 to {limit}.", limit=MAX_BOX), "box"
            )
        if self.player is not None:
            check_prose(self.player, "player", MAX_NAME)


@dataclass(frozen=True, kw_only=True)
class Claim(Place):
    claim: str
    supervisor: str | None = None
    video: str | None = None

    def __post_init__(self) -> None:
        super().__post_init__()
        check_prose(self.claim, "claim")
        for field, limit in (("supervisor", MAX_NAME), ("video", MAX_VIDEO)):
            if (text := getattr(self, field)) is not None:
                check_prose(text, field, limit)


def check_prose(text: str, field: str, limit: int = MAX_PROSE) -> None:
    if not text.strip():
        raise InvalidError(Message("The {field} is empty.", field=term(field)), field)
    if len(text) > limit:
        cause = Message(
            "The {field} is over the limit of {limit:,} characters.", field=term(field), limit=limit
        )
        raise InvalidError(cause, field)


def check_choice(choice: str, choices: tuple[str, ...], field: str) -> None:
    if choice not in choices:
        listed = joined(map(term, choices))
        cause = Message("The {field} is one of {choices}.", field=term(field), choices=listed)
        raise InvalidError(cause, field)
