"""What a simulated dealer pays. It shares no code with the judge, so it is a second opinion."""

from pitbook_domain.cards import Card
from pitbook_domain.money import minor
from pitbook_domain.rules import Rules
from pitbook_domain.simulation.hands import Box, Hand
from pitbook_domain.simulation.side_bets import SIDE_BETS_DEALT, own_lines


class PayCard:
    """A table's rules, as the sums that they return."""

    def __init__(self, rules: Rules) -> None:
        self._rules = rules
        self._offers = rules.offers
        self._chip = minor(rules.chip)
        pays, to = rules.blackjack_pays.split(":")
        self._blackjack = int(pays), int(to)

    def main(self, box: Box, hands: list[Hand], dealer: Hand, player: str) -> int:
        """What comes back on a player's hands and insurance, their own stakes included."""
        insured, chip = box.insurance.get(player, 0), self._chip_of(box, player)
        back = insured + self._in_chips(chip, insured, 2) if dealer.is_blackjack else 0
        if player in box.cashed:
            return back + box.cashed[player]
        first = box.stakes[player]
        own = 0 if box.wallet(player).funding == "free" else first
        if player in box.even_money:
            return back + own + self._in_chips(chip, first)
        if hands[0].is_blackjack:
            won = 0 if dealer.is_blackjack else self._in_chips(chip, first, *self._blackjack)
            return back + own + won
        if hands[0].surrendered:
            too_late = dealer.is_blackjack and self._rules.surrender == "late"
            return back + (0 if too_late else self._in_chips(chip, own, 1, 2))
        if dealer.is_blackjack:
            if self._rules.dealer_blackjack_takes == "original":
                back += sum(hand.stakes.get(player, 0) for hand in hands) - own
            return back
        return back + sum(self._hand(hand, dealer, player, chip) for hand in hands)

    def side_bet(self, kind: str, box: Box, up: Card, dealer: Hand | None = None) -> int:
        """Without `dealer`, the up card is all that is known of the dealer's hand."""
        stake, offer = box.side_bets[kind], self._offers[kind]
        dealer = dealer or Hand().with_card(up)
        if offer.is_own:
            made = own_lines(offer.bet, box.first_cards, dealer)
        else:
            made = SIDE_BETS_DEALT[kind](box.first_cards, up, dealer)
        odds = max((offer.pays[line] for line in made if line in offer.pays), default=None)
        if odds is None:
            return 0
        chip = self._chip_of(box, box.holder)
        return stake + self._in_chips(chip, stake, odds.numerator, odds.denominator)

    def _hand(self, hand: Hand, dealer: Hand, player: str, chip: int) -> int:
        own, free = hand.stakes.get(player, 0), hand.free.get(player, 0)
        if not hand.is_charlie(self._rules.charlie):
            if hand.total > 21 or hand.total < dealer.total <= 21:
                return 0
            if hand.total == dealer.total or (dealer.total == 22 and self._rules.dealer_22_pushes):
                return own
        return own + self._in_chips(chip, own) + self._in_chips(chip, free)

    def _chip_of(self, box: Box, player: str) -> int:
        return self._chip if box.wallet(player).unit is None else 1

    def _in_chips(self, chip: int, stake: int, pays: int = 1, to: int = 1) -> int:
        sign = -1 if self._rules.rounding == "up" else 1
        return sign * (sign * stake * pays // (to * chip)) * chip
