"""Players and their exchanges, as the API gives them."""

from typing import Annotated, Literal, TypedDict

from pitbook.alerts.answers import AlertFacts
from pitbook.disputes.answers import DisputeFacts
from pitbook_domain.answers import AmountText, DayText, TimeText, about
from pitbook_domain.events import Tender


class ExchangeAnswer(TypedDict):
    """Money or credit that changed hands with a player, as amendments have left it."""

    at: TimeText
    place: Annotated[str, about("The table or the cage.")]
    player: str | None
    direction: Annotated[Literal["in", "out"], about("As the casino sees it.")]
    tender: Tender
    amount: AmountText
    currency: str
    unidentified: Annotated[bool, about("It names no player.")]
    kind: Annotated[str, about("The type of its event.")]
    place_kind: Literal["table", "cage"]
    day: DayText
    event: str
    amendment: Annotated[str | None, about("The last that corrected or added it.")]


class PlayerTotal(TypedDict):
    currency: str
    rounds: Annotated[int, about("Settled or void, like the four amounts that follow.")]
    staked: AmountText
    owed: AmountText
    paid: AmountText
    due: AmountText
    in_play: Annotated[AmountText, about("Staked in rounds that are open or held.")]
    cash_in: Annotated[AmountText, about("By any tender but a marker.")]
    cash_out: AmountText
    markers: Annotated[AmountText, about("Credit still owed at the end of the last day.")]
    deposits: Annotated[AmountText, about("Front money held at the end of the last day.")]


class IdentityReceipt(TypedDict):
    """It leaves out who the player is, since an answer may be kept for a retry."""

    player: str
    digest: str
    by: str
    at: TimeText


class IdentityAnswer(IdentityReceipt):
    redacted: bool
    name: str | None
    birth_date: DayText | None
    document: str | None


class Merge(TypedDict):
    player: str
    into: str
    by: str
    at: TimeText


class Person(TypedDict):
    player: Annotated[str, about("The id that all the others were merged into.")]
    ids: Annotated[list[str], about("That one first, then each that counts with it.")]
    merges: list[Merge]


_Span = TypedDict("_Span", {"from": DayText | None, "to": DayText | None})


class PlayerAnswer(Person, _Span):
    identity: Annotated[IdentityAnswer | None, about("The last recorded under any of the ids.")]
    totals: list[PlayerTotal]
    disputes: list[DisputeFacts]
    alerts: list[AlertFacts]
    settled: Annotated[bool, about("False if the totals may lack events that were recorded.")]
