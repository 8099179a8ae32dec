"""What each kind of stake is called, on a page and in a PDF."""

import re

from pitbook.words import Words, later
from pitbook_domain.side_bets import SIDE_BETS

NAMES = {
    "main": later("Main bet"),
    "double": later("Double"),
    "split": later("Split"),
    "insurance": later("Insurance"),
    "adjustment": later("Adjustment"),
    **{kind: bet.title for kind, bet in SIDE_BETS.items()},
}
_QUOTED_CODE = re.compile(r"(?:(?<=“)|(?<=«\s))[a-z0-9_+]+(?=”|\s»)")


def stake_name(kind: str, words: Words) -> str:
    """A table's own side bet has only its code, such as `royal_match`, to be named after."""
    return words.say(NAMES[kind]) if kind in NAMES else kind.replace("_", " ").title()


def with_stake_names(sentence: str, words: Words) -> str:
    """A round's sentences quote a side bet by its code, which programs read. People get a name."""
    return _QUOTED_CODE.sub(lambda found: stake_name(found[0], words), sentence)
