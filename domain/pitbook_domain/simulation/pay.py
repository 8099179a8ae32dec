"""What a simulated dealer pays. It shares no code with the judge, so it is a second opinion."""

from collections.abc import Callable, Iterator

from pitbook_domain.cards import RANKS, Card
from pitbook_domain.money import minor
from pitbook_domain.rules import Rules
from pitbook_domain.simulation.hands import Box, Hand

_RED = "HD"
_STRAIGHTS = [set((RANKS + "A")[low : low + 3]) for low in range(12)]


class PayCard:
    """A table's rules, as the sums that they return."""

    def __init__(self, rules: Rules) -> None:
        self._rules = rules
        self._chip = minor(rules.chip)
        pays, to = rules.blackjack_pays.split(":")
        self._blackjack = int(pays), int(to)

    def main(self, box: Box, hands: list[Hand], dealer: Hand, player: str) -> int:
        """What comes back on a player's hands and insurance, stakes included."""
        first, insured = box.stakes[player], box.insurance.get(player, 0)
        back = insured + self._in_chips(insured, 2) if dealer.is_blackjack else 0
        if player in box.even_money:
            return back + first + self._in_chips(first)
        if hands[0].is_blackjack:
            won = 0 if dealer.is_blackjack else self._in_chips(first, *self._blackjack)
            return back + first + won
        if hands[0].surrendered:
            too_late = dealer.is_blackjack and self._rules.surrender == "late"
            return back + (0 if too_late else self._in_chips(first, 1, 2))
        if dealer.is_blackjack:
            if self._rules.dealer_blackjack_takes == "original":
                back += sum(hand.stakes.get(player, 0) for hand in hands) - first
            return back
        return back + sum(self._hand(hand, dealer, hand.stakes.get(player, 0)) for hand in hands)

    def side_bet(self, kind: str, box: Box, up: Card) -> int:
        stake, pay_table = box.side_bets[kind], self._rules.side_bets[kind] or {}
        made = SIDE_BETS_DEALT[kind](box.first_cards, up)
        odds = max((pay_table.get(line, 0) for line in made), default=0)
        return stake + self._in_chips(stake, odds) if odds else 0

    def _hand(self, hand: Hand, dealer: Hand, stake: int) -> int:
        if hand.total > 21 or hand.total < dealer.total <= 21:
            return 0
        return stake if hand.total == dealer.total else stake + self._in_chips(stake)

    def _in_chips(self, stake: int, pays: int = 1, to: int = 1) -> int:
        sign = -1 if self._rules.rounding == "up" else 1
        return sign * (sign * stake * pays // (to * self._chip)) * self._chip


def _pairs(cards: tuple[Card, ...], _up: Card) -> Iterator[str]:
    """A pair is also each lesser pair, which counts where the pay table skips a line."""
    (rank, suit), (other_rank, other_suit) = ((card[0], card[1]) for card in cards)
    if rank != other_rank:
        return
    if suit == other_suit:
        yield "perfect"
    if (suit in _RED) == (other_suit in _RED):
        yield "coloured"
    yield "mixed"


def _poker(first_cards: tuple[Card, ...], up: Card) -> Iterator[str]:
    cards = (*first_cards, up)
    ranks = {card[0] for card in cards}
    is_flush = len({card[1] for card in cards}) == 1
    if len(ranks) == 1:
        yield from ("suited_trips", "trips") if is_flush else ("trips",)
    if ranks in _STRAIGHTS:
        yield from ("straight_flush", "straight") if is_flush else ("straight",)
    if is_flush:
        yield "flush"


# Patrons place only the side bets that this dealer knows how to pay.
SIDE_BETS_DEALT: dict[str, Callable[[tuple[Card, ...], Card], Iterator[str]]] = {
    "perfect_pairs": _pairs,
    "21+3": _poker,
}
