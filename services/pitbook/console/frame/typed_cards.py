"""Cards as a person types them, with the ranks of any of the console's languages."""

from functools import cache

from pitbook.console.frame.language import _
from pitbook.views.sentences import RANK_LETTERS
from pitbook.words import LANGUAGES, Words
from pitbook_domain.cards import Card, read_card
from pitbook_domain.errors import FieldError, quoted


@cache
def _ranks_by_letter() -> dict[str, str]:
    """English comes last, so that its letters keep their meaning. Some decks number the ace."""
    return {"1": "A"} | {
        Words(language).say(letter): rank
        for language in reversed(LANGUAGES)
        for rank, letter in RANK_LETTERS.items()
    }


def read_typed_card(text: str, field: str) -> Card:
    """The rank always comes first, so `D` is a queen and `DD` the queen of diamonds."""
    english = text.upper()
    if not english.startswith("10"):
        english = _ranks_by_letter().get(english[:1], english[:1]) + english[1:]
    try:
        return read_card(english)
    except FieldError as error:
        message = _("{text} is no card. Type its rank, then S, H, D or C.", text=quoted(text))
        raise FieldError(message, field) from error
