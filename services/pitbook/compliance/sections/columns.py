"""The columns, and the words for codes, that several sections share."""

from pitbook.compliance.document.section import Column, Row
from pitbook.rounds.of_day import RoundOfDay
from pitbook.words import later
from pitbook_domain.streams import name_of

STATUSES = {
    "open": later("open"),
    "held": later("held"),
    "settled": later("settled"),
    "void": later("void"),
    "absent": later("not in the book"),
    "struck": later("struck"),
    "resolved": later("resolved"),
    "running": later("running"),
    "done": later("done"),
    "failed": later("failed"),
    "superseded": later("superseded"),
    "acknowledged": later("acknowledged"),
    "dismissed": later("dismissed"),
}
INCIDENTS = {
    "void": later("Void round"),
    "amendment": later("Amendment"),
    "mispaid": later("Mispaid"),
    "dealer_drew_on_stand": later("Dealer drew on a standing total"),
    "dealer_stood_early": later("Dealer stood early"),
    "missed_peek": later("Missed peek"),
    "card_to_closed_hand": later("Card to a closed hand"),
    "card_changed": later("Card changed"),
    "illegal_double": later("Illegal double"),
    "illegal_split": later("Illegal split"),
    "illegal_surrender": later("Illegal surrender"),
    "illegal_insurance": later("Illegal insurance"),
    "late_bet": later("Late bet"),
    "bet_outside_limits": later("Bet outside limits"),
    "bet_not_offered": later("Bet not offered"),
    "late_void": later("Late void"),
    "impossible_card": later("Impossible card"),
    "incomplete": later("Incomplete"),
    "stray_event": later("Stray event"),
    "round_reused": later("Round id reused"),
    "out_of_order": later("Events out of order"),
    "clock_skew": later("Clock wrong"),
}

ID = Column("text", later("Id"))
DAY = Column("day", later("Day"))
AT = Column("moment", later("Time"))
FROM = Column("moment", later("From"))
TABLE = Column("text", later("Table"))
ROUND = Column("text", later("Round"))
BOX = Column("integer", later("Box"))
PLAYER = Column("text", later("Player"))
DEALER = Column("text", later("Dealer"))
CURRENCY = Column("text", later("Cur."))
KIND = Column("text", later("Kind"))
CODE = Column("text", later("What"), INCIDENTS)
STATUS = Column("text", later("Status"), STATUSES)
# Wording is improved, and reasons are redacted.
MESSAGE = Column("text", later("Details"), drifts=True)
AMOUNT = Column("amount", later("Amount"))
STAKED = Column("amount", later("Staked"))
OWED = Column("amount", later("Owed"))
WIN = Column("amount", later("Win"))
DIFFERENCE = Column("amount", later("Difference"))

OF_A_ROUND = {"table": TABLE, "round": ROUND, "at": AT}


def of_round(found: RoundOfDay) -> Row:
    """Where and when it was played."""
    where = {"table": name_of(found.stream), "round": found.round, "at": found.at}
    return where | {"dealer": found.dealer, "currency": found.currency}
