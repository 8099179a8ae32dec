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
