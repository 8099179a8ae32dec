"""Odds and wins as the API and the command `edge` give them."""

from typing import Annotated, Any, NotRequired, TypedDict

from pitbook_domain.answers import AmountText, DayText, about


class BetOdds(TypedDict):
    house_edge: Annotated[float, about("In percent of the first stake.")]
    standard_deviation: Annotated[float, about("Of one round, in first stakes.")]


class OddsAnswer(BetOdds):
    side_bets: dict[str, BetOdds]
    not_modelled: NotRequired[
        Annotated[dict[str, str], about("Given where a bet has no figure: by kind, the reason.")]
    ]
    rules: dict[str, Any]


class Win(TypedDict):
    """It has the one of `table`, `dealer` and `day` that `by` names."""

    table: NotRequired[str]
    dealer: NotRequired[str | None]
    day: NotRequired[DayText]
    currency: str
    rounds: int
    staked: AmountText
    win: AmountText
    theoretical_win: AmountText
    band_low: AmountText
    band_high: AmountText
    deviations: float | None
    within_chance: bool
    remedies: NotRequired[Annotated[AmountText, about("The part of `win` that they made.")]]
    untracked_win: NotRequired[Annotated[AmountText, about("The part of `win` from counts.")]]
    not_modelled: NotRequired[
        Annotated[list[str], about("Given where the theoretical win leaves bets out: why.")]
    ]
