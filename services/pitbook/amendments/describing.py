"""A preview as routes and pages show it."""

from operator import itemgetter
from typing import cast

from pitbook.amendments.answers import (
    AffectedPlayer,
    AmendedSide,
    AmendmentPreview,
    ImpactAnswer,
    SumsAnswer,
)
from pitbook.amendments.previews import Preview, Side
from pitbook.views.counts import show_count
from pitbook.views.rounds import describe
from pitbook_domain.amending.impact import Impact, Sums
from pitbook_domain.money import Money, Unit
from pitbook_domain.streams import name_of

PLAYERS_SHOWN = 1000


def describe_preview(
    preview: Preview, stream: str, unit: Unit | None, left_open: int, lang: str
) -> AmendmentPreview:
    """`unit` is None at a cage."""
    return {
        "before": _describe_side(preview.before, name_of(stream), lang),
        "after": _describe_side(preview.after, name_of(stream), lang),
        "impact": _describe_impact(preview.impact, unit, left_open) if unit else None,
    }


def describe_players(impact: Impact, unit: Unit) -> list[AffectedPlayer]:
    """One for each player and currency. Those most affected come first, by the figure alone."""
    players = [
        (-abs(Money(sums.difference, its_unit).decimal), name, its_unit, sums)
        for its_unit, own in ((unit, impact), *impact.others)
        for name, sums in own.players.items()
    ]
    described = []
    for _, name, its_unit, sums in sorted(players, key=itemgetter(0, 1, 2)):
        player = cast("AffectedPlayer", {"player": name or None, **_describe_sums(sums, its_unit)})
        if its_unit != unit:
            player["currency"] = its_unit.code
        described.append(player)
    return described


def _describe_impact(impact: Impact, unit: Unit, left_open: int) -> ImpactAnswer:
    players = set(impact.players).union(*(own.players for _, own in impact.others))
    described = cast("ImpactAnswer", {"currency": unit.code, **_describe_sums(impact.total, unit)})
    described["left_open"], described["player_count"] = left_open, len(players)
    described["players"] = describe_players(impact, unit)[:PLAYERS_SHOWN]
    if impact.others:
        described["other_currencies"] = [
            {"currency": other.code, **_describe_sums(own.total, other)}
            for other, own in impact.others
        ]
    return described


def _describe_sums(sums: Sums, unit: Unit) -> SumsAnswer:
    return {
        "rounds": sums.rounds,
        "staked": unit.write(sums.staked),
        "owed_before": unit.write(sums.owed_before),
        "owed_after": unit.write(sums.owed_after),
        "difference": unit.write(sums.difference),
        "paid": unit.write(sums.paid),
        "due": unit.write(sums.due),
    }


def _describe_side(side: Side, table: str, lang: str) -> AmendedSide:
    return {
        "rounds": [
            describe(table, r.round, r.day, r.at, r.setup, r.sheet, lang) for r in side.rounds
        ],
        "counts": [show_count(count, lang) for count in side.counts],
    }
