"""The shorthand in which a round is typed from video, and the final hands that it stands for.

A box is one line: `8S 3H x TC / 8D KH ins=5` is a split whose first hand doubled, with insurance.
"""

import re
from collections.abc import Iterable

from pitbook.console.frame import _
from pitbook.console.frame.typed import with_decimal_point
from pitbook.console.frame.typed_cards import read_typed_card
from pitbook_domain.cards import Card
from pitbook_domain.errors import FieldError, quoted
from pitbook_domain.side_bets import SIDE_BETS
from pitbook_domain.whole_rounds.hands import FinalBet, FinalHand, Step, given

_MOVES = {
    **dict.fromkeys(("x", "x2", "double"), "doubled"),
    **dict.fromkeys(("sur", "ab", "surrender", "abandon"), "surrendered"),
}
_INSURANCE = ("ins", "ass", "insurance", "assurance")
_EVEN_MONEY = ("even", "egal", "égal")
_SIDE_BETS = {name: kind for kind, bet in SIDE_BETS.items() for name in (bet.shorthand, kind)}


def read_cards(text: str, name: str) -> list[Card]:
    return [read_typed_card(word, name) for word in text.split()]


def read_play(
    main: FinalBet, text: str, name: str, listed: Iterable[str] = ()
) -> tuple[list[FinalBet], list[FinalHand]]:
    """A main bet with its bettor's other bets, and the hands, as typed in the field `name`.

    `listed` are the table's side bets, which may have names of its own.
    """
    side_bets = {kind.lower(): kind for kind in listed} | _SIDE_BETS
    bets = [main]
    hands: list[list[Step]] = [[]]
    for word in re.findall(r"/|[^\s/]+", text):
        key, has_amount, figure = word.partition("=")
        amount, lowered = with_decimal_point(figure, name) if has_amount else None, key.lower()
        if word == "/":
            hands.append([])
        elif lowered in _MOVES:
            hands[-1].append(given(type=_MOVES[lowered], amount=amount))
        elif not amount and (lowered in _INSURANCE or lowered in side_bets):
            raise FieldError(_("Give its amount, as in {word}=5.", word=key), name)
        elif lowered in _INSURANCE:
            bets.append(FinalBet(main.box, main.player, amount, kind="insurance"))
        elif word.lower() in _EVEN_MONEY:
            main.even_money = True
        elif lowered in side_bets:
            bets.append(FinalBet(main.box, main.player, amount, kind=side_bets[lowered]))
        elif has_amount:
            raise FieldError(_("{text} is no bet that this table knows.", text=quoted(key)), name)
        else:
            hands[-1].append(read_typed_card(word, name))
    if any(not isinstance(hand[0], str) for hand in hands if hand):
        raise FieldError(_("A hand starts with a card: {text}.", text=quoted(text)), name)
    return bets, [FinalHand(hand) for hand in hands if hand]
