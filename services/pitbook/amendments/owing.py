"""What each player of an amendment is due now, as opposed to when it was proposed."""

from collections import Counter
from collections.abc import Iterator
from datetime import UTC, datetime
from typing import NamedTuple

from pitbook.amendments import queries
from pitbook.amendments.answers import AffectedPlayer, AmendmentAnswer
from pitbook.amendments.plans import Plan
from pitbook.amendments.selection import PAGE_ROUNDS
from pitbook.amendments.state import read_amendment
from pitbook.amendments.storing import load
from pitbook.log.book import Book
from pitbook.log.database import Connection
from pitbook.rounds.reading import read_rounds
from pitbook_domain.money import Unit, minor
from pitbook_domain.round.reckoning import Reckoning

_REACHED = "SELECT round FROM amended_rounds WHERE amendment = %s"


class PlayersList(NamedTuple):
    amendment: AmendmentAnswer
    players: list[AffectedPlayer]
    # When `paid` and `due` were read.
    made_at: datetime


def players_now(book: Book, amendment_id: str) -> PlayersList:
    """Read from the log, so a payout of a moment ago is in it.

    Until the amendment is decided and applied, `due` is what would be due with it.
    """
    made_at = datetime.now(UTC)
    paid, due, found = Counter[tuple[str | None, str]](), Counter[tuple[str | None, str]](), 0
    with book.snapshot() as connection:
        amendment = queries.get(book, amendment_id)
        players = queries.players_of(book, amendment_id)
        for reckoning in _reckonings(connection, amendment_id):
            found += 1
            for bet in reckoning.bets:
                key = bet.player, (bet.unit or reckoning.setup.unit).code
                paid[key] += bet.paid
                due[key] += bet.due or 0
    if found < amendment["rounds"]:
        # Its rounds are not in the book yet, or not listed yet, so the preview is all there is.
        return PlayersList(amendment, players, datetime.fromisoformat(amendment["proposed_at"]))
    is_to_come = amendment["status"] == "proposed" or amendment["applying"]
    for player in players:
        key = player["player"], player["currency"]
        unit = Unit.of_stored(player["currency"], player["paid"])
        if is_to_come:
            due[key] = minor(player["due"]) + minor(player["paid"]) - paid[key]
        player["paid"], player["due"] = unit.write(paid[key]), unit.write(due[key])
    return PlayersList(amendment, players, made_at)


def _reckonings(connection: Connection, amendment_id: str) -> Iterator[Reckoning]:
    plan = load(connection, read_amendment(connection, amendment_id).proposal.plan, Plan)
    reached = (round for (round,) in connection.execute(_REACHED, (amendment_id,)))
    rounds = sorted({*plan.rounds, *reached})
    for start in range(0, len(rounds) if plan.table else 0, PAGE_ROUNDS):
        page = rounds[start : start + PAGE_ROUNDS]
        yield from read_rounds(connection, plan.table or "", page).values()
