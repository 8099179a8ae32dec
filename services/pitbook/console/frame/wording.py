"""The pit's words for the book's codes, where more than one area shows them."""

from pitbook.console.frame.language import _, words
from pitbook.words import LANGUAGES, later
from pitbook_domain.cards import HIDDEN, Card
from pitbook_domain.side_bets import SIDE_BETS

# U+FE0E keeps a tablet from drawing them as emoji.
SUIT_SIGNS = {"S": "♠\ufe0e", "H": "♥\ufe0e", "D": "♦\ufe0e", "C": "♣\ufe0e"}
ROLES = {
    "feed": later("Feed"),
    "operator": later("Operator"),
    "cashier": later("Cashier"),
    "compliance": later("Compliance"),
    "admin": later("Admin"),
}
# Each with its tone. A tone has an icon of its own, so colour is never the only signal.
STATUSES = {
    "open": (later("Open"), "info"),
    "settled": (later("Settled"), "good"),
    "held": (later("Held"), "warn"),
    "void": (later("Void"), "plain"),
    "proposed": (later("Awaiting approval"), "warn"),
    "approved": (later("Approved"), "good"),
    "rejected": (later("Rejected"), "plain"),
    "upheld": (later("Upheld"), "good"),
    "goodwill": (later("Goodwill"), "good"),
    "running": (later("Running"), "info"),
    "done": (later("Done"), "good"),
    "failed": (later("Failed"), "bad"),
}
OUTCOMES = {
    "blackjack": later("Blackjack"),
    "win": later("Win"),
    "push": later("Push"),
    "lose": later("Lose"),
    "bust": later("Bust"),
    "surrender": later("Surrender"),
    "even_money": later("Even money"),
}
STAKES = {
    "main": later("Main bet"),
    "double": later("Double"),
    "split": later("Split"),
    "insurance": later("Insurance"),
    "adjustment": later("Adjustment"),
    **{kind: bet.title for kind, bet in SIDE_BETS.items()},
}
FINDINGS = {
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
_RANKS = {"A": later("Ace"), "J": later("Jack"), "Q": later("Queen"), "K": later("King"), "T": "10"}
_SUITS = {
    "S": later("{rank} of spades"),
    "H": later("{rank} of hearts"),
    "D": later("{rank} of diamonds"),
    "C": later("{rank} of clubs"),
}


def word(table: dict[str, str], code: str) -> str:
    """A code's word, or the code itself where it is a table's own, as a side bet's may be."""
    return _(table[code]) if code in table else code


def card_name(card: Card) -> str:
    if card == HIDDEN:
        return _("Face-down card")
    rank = word(_RANKS, card[0])
    return _(_SUITS[card[1]], rank=rank) if card[1:] else rank


def choices(table: dict[str, str]) -> list[tuple[str, str]]:
    """The options of a select."""
    return [(code, _(text)) for code, text in table.items()]


def languages() -> list[tuple[str, str]]:
    return [(code, words().name_of(code)) for code in LANGUAGES]
