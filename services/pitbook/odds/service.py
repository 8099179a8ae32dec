"""The odds of a rule set: worked out once, and shared through Postgres by every process."""

import msgspec

from pitbook.log.book import Book
from pitbook.log.database import Connection
from pitbook.log.exclusive import exclusive
from pitbook.rounds.decided import rules_in_use
from pitbook.rounds.queries import get_table
from pitbook.rounds.stored import digest_of
from pitbook_domain.odds.edge import ODDS_VERSION, Odds, odds_of
from pitbook_domain.rules import Rules

_KEEP = "INSERT INTO odds_cache (digest, odds) VALUES (%s, %s) ON CONFLICT DO NOTHING"


def read_odds(connection: Connection, rules: Rules) -> Odds:
    """Writes nothing, so it is safe inside a snapshot."""
    return _kept(connection, rules) or odds_of(rules)


def keep_odds(book: Book, rules: Rules) -> Odds:
    with book.connection() as connection:
        odds = _kept(connection, rules)
    if odds is None:
        odds = odds_of(rules)
        with book.connection() as connection:
            connection.execute(_KEEP, (_digest(rules), msgspec.json.encode(odds)))
    return odds


def keep_all_odds(book: Book) -> None:
    """Work out the odds of every rule set that a table has used, unless another run is at it."""
    with book.connection() as connection:
        used = rules_in_use(connection)
    for rules in used:
        with book.transaction(), exclusive(book, "odds", wait=False) as is_ours:
            if not is_ours:
                return
            keep_odds(book, rules)


def table_odds(book: Book, table: str) -> tuple[Rules, Odds]:
    """A table's rules as they stand, and their odds."""
    rules = msgspec.convert(get_table(book, table)["rules"], Rules)
    return rules, keep_odds(book, rules)


def _kept(connection: Connection, rules: Rules) -> Odds | None:
    found = connection.execute("SELECT odds FROM odds_cache WHERE digest = %s", (_digest(rules),))
    row = found.fetchone()
    return msgspec.json.decode(row[0], type=Odds) if row else None


def _digest(rules: Rules) -> str:
    return f"{ODDS_VERSION}:{digest_of(rules)}"
