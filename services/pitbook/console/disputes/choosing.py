"""Choosing the round that a dispute is about. It is seen before the dispute is tied to it."""

from dataclasses import dataclass
from datetime import datetime

from pitbook.console.frame import _, confirm, language, typed, typed_moment, typed_number
from pitbook.console.frame.typed import typed_amount, unit_at
from pitbook.disputes.claim import Place
from pitbook.disputes.play import LONGEST_ROUND
from pitbook.rounds.around import Around, rounds_around
from pitbook.rounds.queries import MOST_SEATED, RoundFilter, list_tables
from pitbook.rounds.reading import read_rounds
from pitbook.rounds.spellings import spellings
from pitbook.views.answers import RoundAnswer
from pitbook.views.rounds import describe_reckoning
from pitbook.web.routes import current_book

_EACH_SIDE = 8


@dataclass(frozen=True)
class Choice:
    tables: list[str]
    table: str | None = None
    at: datetime | None = None
    # What there is to choose from, once a table and a time are given.
    around: Around | None = None
    is_made: bool = False
    played: RoundAnswer | None = None


def choice_so_far(table: str | None = None, at: datetime | None = None) -> Choice:
    """By what the request holds, or else by the table and time given."""
    book = current_book()
    tables = [each["table"] for each in list_tables(book)["items"]]
    table, at = typed("table") or table, typed_moment("at") or at
    if played := round_shown(table, typed("round"), typed("player")):
        return Choice(tables, table, is_made=True, played=played)
    if table is None or at is None:
        return Choice(tables, table, at)
    if typed("has_no_round"):
        return Choice(tables, table, at, is_made=True)
    wanted = RoundFilter(table=table, since=at - 2 * LONGEST_ROUND, until=at + 2 * LONGEST_ROUND)
    return Choice(tables, table, at, rounds_around(book, wanted, at, _EACH_SIDE, language()))


def typed_place() -> Place:
    """Asks first where the patron who is named has no such bet in the round."""
    place = Place(
        table=typed("table") or "",
        round=typed("round"),
        at=typed_moment("at"),
        has_no_round=bool(typed("has_no_round")),
        box=typed_number("box"),
        player=_typed_player(),
        amount=typed_amount("amount", unit_at(typed("table"))),
    )
    if doubt := _doubt_about(place):
        confirm(_("Is this the right round?"), _("It is this round"), details=[doubt])
    return place


def _typed_player() -> str | None:
    """As the book spells it, or goodwill would go to a player who does not exist."""
    player = typed("player")
    with current_book().connection() as connection:
        known = spellings(connection, "player", player or "")
    return known[0] if len(known) == 1 else player


def _doubt_about(place: Place) -> str | None:
    if place.round is None or (place.box is None and place.player is None):
        return None
    with current_book().snapshot() as connection:
        found = read_rounds(connection, place.table, [place.round]).get(place.round)
    if found is None:
        return None
    bettors = {bet.player for bet in found.bets if place.box in (None, bet.box)}
    if place.player is None:
        return None if bettors else _("Box {box} has no bet in this round.", box=place.box)
    if bettors & {place.player, None}:
        return None
    if place.box is None:
        return _("{player} has no bet in this round.", player=place.player)
    return _("Box {box} has no bet of {player} in this round.", player=place.player, box=place.box)


def round_shown(
    table: str | None, round_id: str | None, player: str | None = None
) -> RoundAnswer | None:
    """Of a crowd, only the part of the player who disputes it."""
    if table is None or round_id is None:
        return None
    with current_book().snapshot() as connection:
        found = read_rounds(connection, table, [round_id]).get(round_id)
    if found is None:
        return None
    is_in_crowd = len(found.bets) > MOST_SEATED and any(bet.player == player for bet in found.bets)
    return describe_reckoning(found, language(), player if is_in_crowd else None)
