"""What a version stood on, kept so that the next can say what has happened since."""

from datetime import date, timedelta

from msgspec import Struct

from pitbook.ledger.of_day import daily_wins
from pitbook.log.database import Connection
from pitbook.rounds.day_marks import marks_between

# A year and some, so that January's reports still tell of changes to December.
DAYS_WATCHED = timedelta(days=400)


class Baseline(Struct):
    day: date
    # For each table and cage, the position of its last event of the day.
    marks: dict[str, int]
    # By day, then by currency.
    wins: dict[date, dict[str, str]]


def baseline_of(connection: Connection, day: date) -> Baseline:
    marks = {mark.stream: mark.last_seq for mark in marks_between(connection, day, day)}
    wins = {
        each: {currency: str(win) for currency, win in by_currency.items()}
        for each, by_currency in daily_wins(connection, day - DAYS_WATCHED, day).items()
    }
    return Baseline(day, marks, wins)
