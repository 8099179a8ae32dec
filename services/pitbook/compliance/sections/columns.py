"""The columns, and the words for codes, that several sections share."""

from pitbook.compliance.document.section import Column, Row
from pitbook.rounds.of_day import RoundOfDay
from pitbook.views import findings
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
    "late_entry": later("Late entry"),
    **findings.NAMES,
}
# What staff may key in, by the type of its event.
ENTRIES = {
    "table_opened": later("opening"),
    "table_closed": later("closing"),
    "chips_counted": later("count of chips"),
    "drop_counted": later("count of the drop"),
    "fill_received": later("fill received"),
    "credit_sent": later("credit sent"),
    "chips_bought": later("chips bought"),
    "chips_cashed": later("chips cashed"),
    "marker_repaid": later("marker repaid"),
    "deposit_made": later("front money deposited"),
    "deposit_returned": later("front money returned"),
    "rules_changed": later("change of rules"),
    "dealer_changed": later("change of dealer"),
    "shoe_shuffled": later("new shoe"),
    "card_burned": later("burned card"),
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
