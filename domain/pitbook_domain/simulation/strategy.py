"""Basic strategy, as the odds work it out, remembered hand by hand so that play stays quick."""

from pitbook_domain.cards import Card
from pitbook_domain.odds.game import Move
from pitbook_domain.odds.strategy import best_move
from pitbook_domain.rules import Rules
from pitbook_domain.simulation.hands import Hand


class Strategy:
    def __init__(self, rules: Rules) -> None:
        self._rules = rules
        self._known: dict[tuple[object, ...], Move] = {}

    def move(self, hand: Hand, up: Card, hands_in_box: int) -> Move:
        cards = hand.cards
        # A later hand may be the house's stake, which depends on the card that was split.
        split_from = hand.number > 1 and cards[0][0]
        if len(cards) == 2:
            situation: tuple[object, ...] = (cards[0][0], cards[1][0], hands_in_box)
        else:
            situation = (hand.total, hand.is_soft, len(cards))
        situation += (up[0], split_from)
        move = self._known.get(situation)
        if move is None:
            move = best_move(self._rules, cards, up, hands=hands_in_box, number=hand.number)
            self._known[situation] = move
        return move
