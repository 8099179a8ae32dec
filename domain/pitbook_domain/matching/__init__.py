"""Matches a statement against the book. Every cent of the difference ends up in one break."""

from pitbook_domain.matching.booking import still_to_book
from pitbook_domain.matching.engine import LookUp, Matching
from pitbook_domain.matching.naming import BetsNamed, other_currencies
from pitbook_domain.matching.records import (
    KINDS,
    NO_TABLE,
    BetKind,
    BookBet,
    BookRound,
    Break,
    Claim,
    Movement,
    RowKind,
    Side,
    StatementRow,
    Total,
    unit_at_scale,
    unusual_decimals,
)

__all__ = [
    "KINDS",
    "NO_TABLE",
    "BetKind",
    "BetsNamed",
    "BookBet",
    "BookRound",
    "Break",
    "Claim",
    "LookUp",
    "Matching",
    "Movement",
    "RowKind",
    "Side",
    "StatementRow",
    "Total",
    "other_currencies",
    "still_to_book",
    "unit_at_scale",
    "unusual_decimals",
]
