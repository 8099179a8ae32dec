"""The moves that the rules leave a simulated patron, and the one that basic strategy takes."""

from pitbook_domain.cards import Card, points
from pitbook_domain.rules import Rules
from pitbook_domain.simulation.hands import Hand

_DOUBLES = {"any": range(22), "9-11": range(9, 12), "10-11": range(10, 12)}
_SPLIT = {1: range(1, 11), 2: range(2, 8), 3: range(2, 8), 4: (5, 6), 6: range(2, 7)}
_SPLIT |= {7: range(2, 8), 8: range(1, 11), 9: (2, 3, 4, 5, 6, 8, 9)}
_HARD = {9: range(3, 7), 10: range(2, 10), 11: range(2, 11)}
_SOFT = {13: (5, 6), 14: (5, 6), 15: (4, 5, 6), 16: (4, 5, 6), 17: range(3, 7), 18: range(3, 7)}


class Strategy:
    def __init__(self, rules: Rules) -> None:
        self._rules = rules

    def surrenders(self, hand: Hand, up: Card) -> bool:
        return not hand.is_soft and (hand.total, points(up)) in (
            (16, 9),
            (16, 10),
            (16, 1),
            (15, 10),
        )

    def move(self, hand: Hand, up: Card, hands_in_box: int) -> str:
        shown = points(up)
        if self._may_split(hand, hands_in_box) and shown in _SPLIT.get(points(hand.cards[0]), ()):
            return "split"
        if self.is_closed(hand):
            return "stand"
        if self._may_double(hand) and shown in (_SOFT if hand.is_soft else _HARD).get(
            hand.total, ()
        ):
            return "double"
        if hand.is_soft:
            return "stand" if hand.total >= (18 if 2 <= shown <= 8 else 19) else "hit"
        return (
            "stand" if hand.total >= {2: 13, 3: 13, 4: 12, 5: 12, 6: 12}.get(shown, 17) else "hit"
        )

    def is_closed(self, hand: Hand) -> bool:
        return hand.was_split and hand.cards[0][0] == "A" and self._rules.split_aces_one_card

    def _may_double(self, hand: Hand) -> bool:
        return (
            len(hand.cards) == 2
            and hand.total in _DOUBLES[self._rules.double_on]
            and (self._rules.double_after_split or not hand.was_split)
        )

    def _may_split(self, hand: Hand, hands_in_box: int) -> bool:
        if len(hand.cards) != 2 or hands_in_box >= self._rules.max_hands:
            return False
        first, second = hand.cards
        if first[0] == second[0]:
            return first[0] != "A" or not hand.was_split or self._rules.resplit_aces
        return self._rules.split_by == "value" and points(first) == points(second)
