"""A preview as routes and pages show it."""

from typing import Any

from pitbook.amendments.previews import Preview, Side
from pitbook.views.counts import show_count
from pitbook.views.rounds import describe
from pitbook_domain.amending.impact import Impact, Sums
from pitbook_domain.money import write_amount
from pitbook_domain.streams import name_of

Json = dict[str, Any]

AMOUNTS = ("staked", "owed_before", "owed_after", "difference", "paid", "due")
PLAYERS_SHOWN = 1000


def show_preview(
    preview: Preview, stream: str, currency: str | None, left_open: int, lang: str
) -> Json:
    impact = None
    if currency is not None:
        impact = {
            "currency": currency,
            **_show_sums(preview.impact.total, currency),
            "left_open": left_open,
            "player_count": len(preview.impact.players),
            "players": show_players(preview.impact, currency)[:PLAYERS_SHOWN],
        }
    return {
        "before": _show_side(preview.before, name_of(stream), lang),
        "after": _show_side(preview.after, name_of(stream), lang),
        "impact": impact,
    }


def show_players(impact: Impact, currency: str) -> list[Json]:
    """Those most affected first."""
    players = sorted(impact.players.items(), key=lambda item: (-abs(item[1].difference), item[0]))
    return [{"player": name or None, **_show_sums(sums, currency)} for name, sums in players]


def _show_sums(sums: Sums, currency: str) -> Json:
    amounts = {name: write_amount(getattr(sums, name), currency) for name in AMOUNTS}
    return {"rounds": sums.rounds, **amounts}


def _show_side(side: Side, table: str, lang: str) -> Json:
    return {
        "rounds": [
            describe(table, r.round, r.day, r.at, r.setup, r.sheet, lang) for r in side.rounds
        ],
        "counts": [show_count(count, lang) for count in side.counts],
    }
