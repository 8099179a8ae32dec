"""The shorthand in which a round is typed from video, and the events that it stands for.

A box is one line: `8S 3H x TC / 8D KH ins=5` is a split whose first hand doubled, with insurance.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from pitbook.console.frame import _
from pitbook.console.frame.typed import with_decimal_point
from pitbook.console.frame.typed_cards import read_typed_card
from pitbook_domain.cards import Card
from pitbook_domain.catalogue import Fields
from pitbook_domain.errors import FieldError, quoted
from pitbook_domain.side_bets import SIDE_BETS

_MOVES = {
    **dict.fromkeys(("x", "x2"), "doubled"),
    **dict.fromkeys(("sur", "ab"), "surrendered"),
}
_OFFERS = {
    **dict.fromkeys(("ins", "ass"), "insurance_taken"),
    **dict.fromkeys(("even", "egal", "égal"), "even_money_taken"),
}
_SIDE_BETS = {bet.shorthand: kind for kind, bet in SIDE_BETS.items()}


@dataclass
class Line:
    """One bet. A later line on the same box, with no cards, is a bettor behind."""

    box: int
    player: str | None
    stake: str
    paid: str | None
    # Each hand's cards and moves, in order.
    hands: list[list[Card | Fields]] = field(default_factory=list)
    side_bets: list[Fields] = field(default_factory=list)
    offers: list[Fields] = field(default_factory=list)

    @property
    def bettor(self) -> Fields:
        return {"box": self.box, "player": self.player} if self.player else {"box": self.box}


def read_cards(text: str, name: str) -> list[Card]:
    return [read_typed_card(word, name) for word in text.split()]


def read_play(line: Line, text: str, name: str) -> None:
    """Fills in a line's hands, side bets and offers from what was typed in the field `name`."""
    hands: list[list[Card | Fields]] = [[]]
    for word in re.findall(r"/|[^\s/]+", text):
        key, has_amount, figure = word.partition("=")
        amount = {"amount": with_decimal_point(figure, name)} if has_amount else {}
        if word == "/":
            hands.append([])
        elif key.lower() in _MOVES:
            hands[-1].append({"type": _MOVES[key.lower()], **amount})
        elif key.lower() in _OFFERS:
            line.offers.append({"type": _OFFERS[key.lower()], **amount})
        elif has_amount:
            line.side_bets.append({"kind": _SIDE_BETS.get(key.lower(), key), **amount})
        else:
            hands[-1].append(read_typed_card(word, name))
    line.hands = [hand for hand in hands if hand]
    if any(not isinstance(hand[0], str) for hand in line.hands):
        raise FieldError(_("A hand starts with a card: {text}.", text=quoted(text)), name)


def events_of(lines: Sequence[Line], dealer: Sequence[Card]) -> list[Fields]:
    """The round in the order in which it is dealt, without ids or times."""
    events: list[Fields] = []
    for line in lines:
        for stake in ({"amount": line.stake}, *line.side_bets):
            events.append({"type": "bet_placed", **line.bettor, **stake})
    dealt = [line for line in lines if line.hands]
    events += [_card(line.box, 1, line.hands[0][0]) for line in dealt]
    events += _to_dealer(dealer[:1])
    for line in dealt:
        events += [_card(line.box, 1, card) for card in _second_card(line)]
    events += [{**offer, **line.bettor} for line in lines for offer in line.offers]
    for line in dealt:
        events += _play(line)
    events += _to_dealer(dealer[1:])
    events += [
        {"type": "payout_made", **line.bettor, "amount": line.paid} for line in lines if line.paid
    ]
    return [*events, {"type": "round_ended"}]


def _second_card(line: Line) -> list[Card | Fields]:
    """The card that completed the opening hand: after a split it starts the second hand."""
    if len(line.hands) > 1:
        return line.hands[1][:1]
    return [card for card in line.hands[0][1:2] if isinstance(card, str)]


def _play(line: Line) -> Iterator[Fields]:
    for number, hand in enumerate(line.hands[1:], 2):
        if number > 2:
            yield _card(line.box, 1, hand[0])
        yield {"type": "split", "box": line.box, "hand": 1}
    already_dealt = 1 if len(line.hands) > 1 else 1 + len(_second_card(line))
    for number, hand in enumerate(line.hands, 1):
        for step in hand[already_dealt:]:
            if isinstance(step, str):
                yield _card(line.box, number, step)
            else:
                yield {**step, "box": line.box, "hand": number}


def _card(box: int, hand: int, card: Card | Fields) -> Fields:
    return {"type": "card_dealt", "to": "player", "box": box, "hand": hand, "card": card}


def _to_dealer(cards: Sequence[Card]) -> list[Fields]:
    return [{"type": "card_dealt", "to": "dealer", "card": card} for card in cards]
