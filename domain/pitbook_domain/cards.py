"""Cards and what they count. A card is its rank and, if the feed knows it, its suit: "AS", "T"."""

from collections.abc import Iterable
from functools import cache
from typing import NamedTuple

from pitbook_domain.errors import FieldError, Message, quoted

Card = str

RANKS = "A23456789TJQK"
SUITS = "SHDC"
HIDDEN: Card = "??"

CARDS: frozenset[Card] = frozenset(rank + suit for rank in RANKS for suit in ("", *SUITS))
_POINTS = {card: min(RANKS.index(card[0]) + 1, 10) for card in CARDS} | {HIDDEN: 0}
# U+FE0E and U+FE0F follow a suit that was typed as an emoji.
_SYMBOLS = str.maketrans("♠♥♦♣♤♡♢♧", "SHDCSHDC", " \ufe0e\ufe0f")


class Count(NamedTuple):
    total: int
    is_soft: bool


# A named tuple is slow to make, and one is needed for every card dealt.
_count = cache(Count)


def read_card(text: str) -> Card:
    """The card that `AS`, `10h` or `A♠` names."""
    card = text.translate(_SYMBOLS).upper()
    if card.startswith("10"):
        card = "T" + card[2:]
    if card not in CARDS:
        cause = Message(
            "{text} is no card. Give a rank of {ranks} and a suit of {suits}, as in AS.",
            text=quoted(text),
            ranks=RANKS,
            suits=SUITS,
        )
        raise FieldError(cause, "card")
    return card


def points(card: Card) -> int:
    """What a card counts, with an ace as 1 and a hidden card as 0."""
    return _POINTS[card]


def is_ace(card: Card) -> bool:
    return card[0] == "A"


def count(cards: Iterable[Card]) -> Count:
    """The best total of the cards that are known."""
    total, has_ace = 0, False
    for card in cards:
        worth = _POINTS[card]
        total += worth
        has_ace = has_ace or worth == 1
    if has_ace and total <= 11:
        return _count(total + 10, True)
    return _count(total, False)


def could_be_same(one: Card, other: Card) -> bool:
    """Whether two readings agree, given that either may lack its suit."""
    return one.startswith(other) or other.startswith(one)
