"""A round, the steps of its replay and a count, as they are given out."""

from typing import Annotated, Any, Literal, NotRequired, TypedDict

from msgspec import Meta

from pitbook_domain.answers import AmountText, DayText, TimeText, about
from pitbook_domain.counts.sheet import FlagCode
from pitbook_domain.events import Funding, Payouts
from pitbook_domain.round.story import How
from pitbook_domain.round.verdict import FINDING_CODES, Outcome, Status


class CardsAnswer(TypedDict):
    cards: Annotated[list[str], about('"??" is still face down.')]
    total: int


class HandAnswer(CardsAnswer):
    box: int
    hand: int
    outcome: Outcome | None


class LineAnswer(TypedDict):
    kind: str
    hand: int | None
    staked: AmountText
    owed: AmountText | None
    why: str
    audited: NotRequired[Annotated[bool, about("Given only where it is false.")]]
    free: NotRequired[Annotated[AmountText, about("A free stake, which is no part of `staked`.")]]


class BetAnswer(TypedDict):
    box: int
    player: str | None
    currency: Annotated[str, about("That of all its amounts.")]
    brand: str | None
    funding: Funding
    reference: str | None
    staked: AmountText
    owed: AmountText | None
    paid: AmountText
    due: AmountText | None
    lines: list[LineAnswer]


class FindingAnswer(TypedDict):
    code: Annotated[str, Meta(extra_json_schema={"enum": list(FINDING_CODES)})]
    event: str
    message: str


class FeltAnswer(TypedDict):
    dealer_hand: CardsAnswer
    hands: list[HandAnswer]
    bets: list[BetAnswer]


class OnePlayer(TypedDict):
    player: str
    of_bets: Annotated[int, about("How many bets the whole round has.")]


class RoundAnswer(FeltAnswer):
    only: NotRequired[Annotated[OnePlayer, about("Given where it shows one player's part alone.")]]
    table: str
    round: str
    day: DayText
    at: TimeText
    status: Status
    summary: str
    currency: str
    dealer: str | None
    shoe: str | None
    payouts: Payouts
    rules: dict[str, Any]
    findings: list[FindingAnswer]


class InferredMove(TypedDict):
    """A move that the feed left out."""

    move: Literal["hit", "stood"]
    box: int
    hand: int
    text: str


class StepAmended(TypedDict):
    """What an amendment did to a step's event."""

    how: How
    amendment: str
    original: dict[str, Any] | None


class ReplayStep(TypedDict):
    step: int
    seq: int
    event: dict[str, Any]
    text: str
    amended: StepAmended | None
    inferred: list[InferredMove]
    findings: list[FindingAnswer]
    table: FeltAnswer


class SlipAnswer(TypedDict):
    kind: Literal["fill", "credit"]
    slip: str
    amount: AmountText
    event: str


class CountFlag(TypedDict):
    code: FlagCode
    event: str
    message: str


class TableCount(TypedDict):
    table: str
    day: DayText
    currency: str
    tracked: bool
    opener: AmountText | None
    fills: AmountText
    credits: AmountText
    drop: AmountText | None
    closer: AmountText | None
    counted_win: AmountText | None
    variance: AmountText | None
    play: Annotated[AmountText | None, about("Stakes less table payouts.")]
    hold: Annotated[float | None, about("Win over drop: 0.2 is 20%.")]
    slips: list[SlipAnswer]
    flags: list[CountFlag]
