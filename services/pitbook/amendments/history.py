"""A round's replay, with who sent each event and when the book learned of it."""

from datetime import datetime

from pitbook.amendments.answers import ReplayAnswer, StepAnswer
from pitbook.log.book import Book
from pitbook.log.database import Connection
from pitbook.log.reading import read_topics
from pitbook.log.records import Record
from pitbook.rounds.reading import read_round, require_player
from pitbook.views.answers import ReplayStep
from pitbook.views.replay import replay
from pitbook_domain.round.reckoning import Reckoning
from pitbook_domain.round.view import write_time
from pitbook_domain.streams import table_stream

MAX_STEPS = 1000


def round_as_of(book: Book, table: str, round: str, moment: datetime | None = None) -> Reckoning:
    with book.snapshot() as connection:
        return read_round(connection, table, round, moment)


def replay_round(
    book: Book,
    table: str,
    round: str,
    lang: str = "en",
    start: int = 0,
    limit: int = MAX_STEPS,
    as_of: datetime | None = None,
    player: str | None = None,
) -> ReplayAnswer:
    with book.snapshot() as connection:
        reckoning = read_round(connection, table, round, as_of)
        require_player(reckoning.bets, player)
        return replay_of(connection, reckoning, lang, start, limit, player)


def replay_of(
    connection: Connection,
    reckoning: Reckoning,
    lang: str,
    start: int,
    limit: int,
    player: str | None,
) -> ReplayAnswer:
    stream, round = table_stream(reckoning.dossier.table), reckoning.dossier.round
    records = {record.seq: record for record in read_topics(connection, stream, [round])}
    steps, total = replay(reckoning, lang, start, limit, player)
    return {
        "steps": [_with_sender(step, records[step["seq"]]) for step in steps],
        "total": total,
        "next": start + limit if start + limit < total else None,
    }


def _with_sender(step: ReplayStep, record: Record) -> StepAnswer:
    return {**step, "sender": record.sender, "recorded_at": write_time(record.recorded_at)}
