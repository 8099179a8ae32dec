"""Tables and their events, as the API gives them."""

from typing import Annotated, TypedDict

from pitbook.web.json_schemas import open_ended
from pitbook_domain.answers import DayText, TimeText, about
from pitbook_domain.catalogue import Fields


class TableAnswer(TypedDict):
    table: str
    open: bool
    tracked: bool
    shared: Annotated[bool, about("Whether its feed shows only some of its bets.")]
    currency: str
    decimals: Annotated[int, about("How many every amount at this table has.")]
    payouts: str
    dealer: str | None
    shoe: str | None
    rules: Fields
    round_in_play: str | None
    last_event_at: TimeText
    last_recorded_at: TimeText


@open_ended
class StoredEvent(TypedDict):
    """The event's own fields, and these."""

    id: str
    type: str
    at: TimeText
    gaming_day: DayText
    seq: int
    sender: str
    recorded_at: TimeText
    hash: str
