"""The house edge of a rule set: what basic strategy loses on the first round of a fresh shoe."""

from functools import lru_cache

from msgspec import Struct

from pitbook_domain.errors import Message
from pitbook_domain.odds.analysis import analyse
from pitbook_domain.odds.game import POINTS, Game, game_of
from pitbook_domain.odds.side_bets import SideOdds, offer_odds
from pitbook_domain.odds.spread import CHANCE, Spread, spread_of
from pitbook_domain.rules import Rules

# Raise it when a change here alters a figure, so that stored odds are worked out again.
ODDS_VERSION = 1
# Tracking a hand's later cards too doubles the work, and moves the edge by under 0.001 points.
CARDS_TRACKED = 5


class Odds(Struct, frozen=True):
    """All in first stakes: an edge of 0.004 is 0.4%."""

    house_edge: float
    deviation: float
    # Between two boxes of one round.
    covariance: float
    # Without the kinds that have no pay table.
    side_bets: dict[str, SideOdds]
    # The kinds that ride on the dealer's hand, so that all of a round's win or lose as one.
    on_dealer: tuple[str, ...] = ()


def odds_of(rules: Rules) -> Odds:
    game, offers = game_of(rules), rules.offers
    house_edge, spread = _main_game(game)
    side_bets = {kind: offer_odds(offer, game) for kind, offer in offers.items()}
    on_dealer = tuple(kind for kind, offer in offers.items() if offer.bet.cards == "dealer")
    return Odds(house_edge, spread.deviation, spread.covariance, side_bets, on_dealer)


def not_modelled(rules: Rules) -> dict[str, Message]:
    """The bets of these rules that have no figure, each with the reason."""
    why = Message("The table lists it with no lines or pays, so its odds cannot be worked out.")
    return {kind: why for kind, listed in rules.side_bets.items() if listed is None}


@lru_cache(maxsize=1024)
def _main_game(game: Game) -> tuple[float, Spread]:
    chart = {up: analyse(game, up, CARDS_TRACKED) for up in POINTS}
    return -sum(CHANCE[up] * column.value for up, column in chart.items()), spread_of(game, chart)
