"""Cards as a person types them, with English or French ranks."""

from pitbook.console.frame.language import _
from pitbook_domain.cards import Card, read_card
from pitbook_domain.errors import FieldError, quoted

# Roi, dame, valet, and the ace, which French cards number.
_FRENCH_RANKS = {"R": "K", "D": "Q", "V": "J", "1": "A"}


def read_typed_card(text: str, field: str) -> Card:
    """The rank always comes first, so `D` is a queen and `DD` the queen of diamonds."""
    english = text.upper()
    if not english.startswith("10"):
        english = _FRENCH_RANKS.get(english[:1], english[:1]) + english[1:]
    try:
        return read_card(english)
    except FieldError as error:
        message = _("{text} is no card. Type its rank, then S, H, D or C.", text=quoted(text))
        raise FieldError(message, field) from error
