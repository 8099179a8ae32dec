"""The rounds on either side of a moment, for someone who knows only about when one was played."""

from dataclasses import replace
from datetime import datetime
from typing import NamedTuple

from pitbook.log.book import Book
from pitbook.rounds.queries import RoundFilter, find_rounds
from pitbook.views.answers import RoundAnswer


class Around(NamedTuple):
    # Newest first.
    rounds: list[RoundAnswer]
    closest: RoundAnswer | None
    # More rounds fit, further from the moment.
    is_cut: bool


def rounds_around(
    book: Book, wanted: RoundFilter, moment: datetime, each_side: int, lang: str
) -> Around:
    """Each side is read outwards from the moment, so the closest is there however many fit."""
    after = find_rounds(book, replace(wanted, since=moment), each_side, lang=lang)
    before = find_rounds(
        book, replace(wanted, until=moment), each_side, newest_first=True, lang=lang
    )
    rounds = [*reversed(after["items"]), *before["items"]]
    closest = min(
        rounds, key=lambda played: abs(datetime.fromisoformat(played["at"]) - moment), default=None
    )
    return Around(rounds, closest, is_cut=bool(after["next"] or before["next"]))
