"""What the routes for recording answer."""

from typing import Annotated, NotRequired, TypedDict

from pitbook.web.problems import FaultAnswer
from pitbook_domain.answers import about


class RecordedAnswer(TypedDict):
    recorded: int
    duplicates: int
    refused: NotRequired[Annotated[list[FaultAnswer], about("Given with `partial`.")]]


class StatusAnswer(TypedDict):
    backlog: Annotated[int, about("Events not yet settled and projected.")]
    failing: Annotated[dict[str, str], about("Streams and other work that fail, and why.")]


class LeftOutRound(TypedDict):
    row: Annotated[int, about("Counted from 1.")]
    table: str
    round: str
    cause: str


class RecordedRoundsAnswer(TypedDict):
    rounds: Annotated[int, about("Rounds of the request that the book now has.")]
    recorded: Annotated[int, about("Their events that are new.")]
    duplicates: Annotated[int, about("Their events that the book had.")]
    passed_over: Annotated[int, about("Other games, and games with no bet.")]
    left_out: Annotated[list[LeftOutRound], about("Rounds that cannot be read without a guess.")]
