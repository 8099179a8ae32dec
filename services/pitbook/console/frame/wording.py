"""The pit's words for the book's codes, where more than one area shows them."""

from pitbook.console.frame.language import _, words
from pitbook.views import accounts, cards, findings, sentences, stakes
from pitbook.words import LANGUAGES, later
from pitbook_domain.cards import HIDDEN, Card

# U+FE0E keeps a tablet from drawing them as emoji.
SUIT_SIGNS = {suit: f"{sign}\ufe0e" for suit, sign in cards.SUITS.items()}
ROLES = {
    "feed": later("Feed"),
    "operator": later("Operator"),
    "cashier": later("Cashier"),
    "compliance": later("Compliance"),
    "admin": later("Admin"),
    "auditor": later("Auditor"),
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
    "withdrawn": (later("Proposal withdrawn"), "plain"),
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
FINDINGS = findings.NAMES
MAY_BE_ASSUMED = sentences.MAY_BE_ASSUMED
_RANKS = {"A": later("Ace"), "J": later("Jack"), "Q": later("Queen"), "K": later("King"), "T": "10"}
_SUITS = {
    "S": later("{rank} of spades"),
    "H": later("{rank} of hearts"),
    "D": later("{rank} of diamonds"),
    "C": later("{rank} of clubs"),
}


def word(table: dict[str, str], code: str) -> str:
    """A code's word, or the code itself if it has none."""
    return _(table[code]) if code in table else code


def stake(kind: str) -> str:
    return stakes.stake_name(kind, words())


def told(sentence: str) -> str:
    """A step, a finding or a summary of a round, as the API gives it."""
    return stakes.with_stake_names(sentence, words())


def account(name: str, at_table: str | None = None) -> str:
    return accounts.account_name(name, words(), at_table)


def rank(card: Card) -> str:
    return cards.spell_rank(card[0], words())


def card(code: Card) -> str:
    return cards.spell_card(code, words())


def card_name(card: Card) -> str:
    if card == HIDDEN:
        return _("Face-down card")
    name = word(_RANKS, card[0])
    return _(_SUITS[card[1]], rank=name) if card[1:] else name


def choices(table: dict[str, str]) -> list[tuple[str, str]]:
    """The options of a select."""
    return [(code, _(text)) for code, text in table.items()]


def languages() -> list[tuple[str, str]]:
    return [(code, words().name_of(code)) for code in LANGUAGES]
