"""Rules as a person gives them, and their odds as they are shown. It needs no book."""

import msgspec

from pitbook.odds.answers import BetOdds, OddsAnswer
from pitbook_domain.admission.typed_rules import read_choice, shape_choice
from pitbook_domain.odds.edge import Odds, not_modelled
from pitbook_domain.rules import Rules, spell_out

_DECIMALS = 4


def read_typed_rules(text: str, currency: str = "EUR") -> Rules:
    """The rules that a preset's name or a JSON object gives."""
    return spell_out(shape_choice(read_choice(text)), currency)


def show_odds(rules: Rules, odds: Odds) -> OddsAnswer:
    main = _figures(odds.house_edge, odds.deviation)
    shown: OddsAnswer = {
        "house_edge": main["house_edge"],
        "standard_deviation": main["standard_deviation"],
        "side_bets": {kind: _figures(*side) for kind, side in odds.side_bets.items()},
        "rules": msgspec.to_builtins(rules),
    }
    if left_out := not_modelled(rules):
        shown["not_modelled"] = {kind: str(why) for kind, why in left_out.items()}
    return shown


def _figures(house_edge: float, deviation: float) -> BetOdds:
    return {
        "house_edge": round(100 * house_edge, _DECIMALS),
        "standard_deviation": round(deviation, _DECIMALS),
    }
