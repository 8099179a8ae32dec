"""Rules as a person gives them, and their odds as they are shown. It needs no book."""

from typing import get_args

import msgspec

from pitbook.odds.answers import BetOdds, OddsAnswer
from pitbook_domain.admission.body import read_json
from pitbook_domain.admission.shape import shape_event
from pitbook_domain.errors import FieldError, Message, quoted
from pitbook_domain.events import RulesChanged
from pitbook_domain.odds.edge import Odds
from pitbook_domain.rules import Preset, Rules, spell_out

_DECIMALS = 4
# Rules are checked as a table's would be, so that the same mistake gets the same words.
_CARRIER = {"type": "rules_changed", "id": "-", "table": "-", "at": "2000-01-01T00:00:00Z"}


def read_typed_rules(text: str, currency: str = "EUR") -> Rules:
    """The rules that a preset's name or a JSON object gives."""
    presets = get_args(Preset)
    if text not in presets and not text.lstrip().startswith("{"):
        cause = Message(
            "{text} is no preset. Give {presets} or a JSON object of rules.",
            text=quoted(text),
            presets=", ".join(presets),
        )
        raise FieldError(cause, "rules")
    chosen = text if text in presets else read_json(text.encode(errors="replace"))
    event = shape_event(_CARRIER | {"rules": chosen})
    assert isinstance(event, RulesChanged)
    return spell_out(event.rules, currency)


def show_odds(rules: Rules, odds: Odds) -> OddsAnswer:
    return {
        **_figures(odds.house_edge, odds.deviation),
        "side_bets": {kind: _figures(*side) for kind, side in odds.side_bets.items()},
        "rules": msgspec.to_builtins(rules),
    }


def _figures(house_edge: float, deviation: float) -> BetOdds:
    return {
        "house_edge": round(100 * house_edge, _DECIMALS),
        "standard_deviation": round(deviation, _DECIMALS),
    }
