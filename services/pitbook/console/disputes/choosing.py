"""Choosing the round that a dispute is about. It is seen before the dispute is tied to it."""

from dataclasses import dataclass
from datetime import datetime

from pitbook.console.frame import language, typed, typed_amount, typed_moment, typed_number
from pitbook.disputes.claim import Place
from pitbook.disputes.play import LONGEST_ROUND
from pitbook.rounds.around import Around, rounds_around
from pitbook.rounds.queries import MOST_SEATED, RoundFilter, list_tables
from pitbook.rounds.reading import read_rounds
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
    return Place(
        table=typed("table") or "",
        round=typed("round"),
        at=typed_moment("at"),
        has_no_round=bool(typed("has_no_round")),
        box=typed_number("box"),
        player=typed("player"),
        amount=typed_amount("amount"),
    )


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
