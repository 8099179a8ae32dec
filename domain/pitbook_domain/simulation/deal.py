"""One simulated round, from the first card to the dealer's last."""

from collections.abc import Callable
from dataclasses import dataclass
from random import Random

from pitbook_domain.cards import Card, is_ace
from pitbook_domain.money import minor
from pitbook_domain.rules import Rules
from pitbook_domain.simulation.feed import Feed
from pitbook_domain.simulation.hands import Box, Hand
from pitbook_domain.simulation.mistakes import Mistakes
from pitbook_domain.simulation.plan import Habits
from pitbook_domain.simulation.strategy import Strategy


@dataclass(frozen=True)
class Game:
    """What stays the same from one round to the next."""

    posted: Rules
    # The rules that the dealer follows: the posted ones, unless a fault is planted.
    rules: Rules
    strategy: Strategy
    habits: Habits
    feed: Feed
    draw: Callable[[], Card]
    mistakes: Mistakes
    random: Random


class Deal:
    def __init__(self, game: Game, boxes: list[Box]) -> None:
        self._game = game
        self._tell = game.feed.play
        self.boxes = boxes
        self.dealer = Hand()
        # The dealer's hand where the posted rules end it, or None if it never got that far.
        self.rightful_dealer: Hand | None = self.dealer
        # A box's hands as the dealer sees them, where one was given a card too many.
        self.overdealt: dict[int, list[Hand]] = {}

    def play(self) -> bool:
        """Deal the round out. False if it was a misdeal."""
        self._take_bets()
        for box in self.boxes:
            self._deal_to(box, box.hands[0])
        if self._game.mistakes.makes("misdeal"):
            return False
        self.dealer.take(self._deal_to_dealer())
        for box in self.boxes:
            self._deal_to(box, box.hands[0])
            box.first_cards = tuple(box.hands[0].cards)
        hole = self._deal_hole_card()
        self._play_boxes(hole)
        self._play_dealer(hole)
        return True

    def _take_bets(self) -> None:
        amount = self._game.feed.amount
        for box in self.boxes:
            box.hands.append(Hand(stakes=dict(box.stakes)))
            for player, stake in box.stakes.items():
                self._tell("bet_placed", box=box.number, player=player, amount=amount(stake))
            for kind, stake in box.side_bets.items():
                self._tell(
                    "bet_placed", box=box.number, player=box.holder, amount=amount(stake), kind=kind
                )

    def _deal_to(self, box: Box, hand: Hand) -> None:
        hand.take(self._show_card(box, hand))

    def _show_card(self, box: Box, hand: Hand) -> Card:
        card = self._game.draw()
        shown = self._game.feed.card(card)
        self._tell("card_dealt", to="player", box=box.number, hand=hand.number, card=shown)
        return card

    def _deal_to_dealer(self, **how: bool) -> Card:
        card = self._game.draw()
        self._tell("card_dealt", to="dealer", card=self._game.feed.card(card), **how)
        return card

    def _deal_hole_card(self) -> Card | None:
        if self._game.rules.hole_card == "none":
            return None
        return self._deal_to_dealer(face_down=True)

    def _play_boxes(self, hole: Card | None) -> None:
        rules = self._game.rules
        if rules.insurance and is_ace(self.dealer.cards[0]):
            for box in self.boxes:
                self._offer_insurance(box)
        if rules.surrender == "early":
            for box in self.boxes:
                self._offer_surrender(box)
        if rules.hole_card == "peek" and hole and self.dealer.with_card(hole).is_blackjack:
            return
        for box in self.boxes:
            if rules.surrender == "late":
                self._offer_surrender(box)
            # A split adds to the list while it is being walked.
            for hand in box.hands:
                self._play_hand(box, hand)

    def _offer_insurance(self, box: Box) -> None:
        chip = minor(self._game.rules.chip)
        for player, stake in box.stakes.items():
            if self._game.random.random() >= self._game.habits.insure:
                continue
            if box.hands[0].is_blackjack:
                box.even_money += (player,)
                self._tell("even_money_taken", box=box.number, player=player)
            elif half := stake // 2 // chip * chip:
                box.insurance[player] = half
                amount = self._game.feed.amount(half)
                self._tell("insurance_taken", box=box.number, player=player, amount=amount)

    def _offer_surrender(self, box: Box) -> None:
        hand = box.hands[0]
        if hand.is_live and self._game.strategy.move(hand, self.dealer.cards[0], 1) == "surrender":
            hand.surrendered = True
            self._tell("surrendered", box=box.number, hand=1)

    def _play_hand(self, box: Box, hand: Hand) -> None:
        while not hand.surrendered and hand.total < 21:
            if len(hand.cards) == 1:
                self._deal_to(box, hand)
                continue
            move = self._game.strategy.move(hand, self.dealer.cards[0], len(box.hands))
            if move == "split":
                self._split(box, hand)
            elif move == "hit":
                self._tell("hit", box=box.number, hand=hand.number)
                self._deal_to(box, hand)
            elif move == "double":
                self._double(box, hand)
                return
            else:
                self._stand(box, hand)
                return

    def _stand(self, box: Box, hand: Hand) -> None:
        self._tell("stood", box=box.number, hand=hand.number)
        if len(box.hands) == 1 and self._game.mistakes.makes("card_to_closed_hand"):
            self.overdealt[box.number] = [hand.with_card(self._show_card(box, hand))]

    def _double(self, box: Box, hand: Hand) -> None:
        for player, stake in self._follow("doubled", box, hand).items():
            hand.stakes[player] += stake
        self._deal_to(box, hand)

    def _split(self, box: Box, hand: Hand) -> None:
        other = Hand(len(box.hands) + 1, stakes=self._follow("split", box, hand), was_split=True)
        other.take(hand.give_up_second_card())
        box.hands.append(other)

    def _follow(self, move: str, box: Box, hand: Hand) -> dict[str, int]:
        """Announce a move that costs a second stake, and give the stakes that are put up."""
        following = {
            player: stake
            for player, stake in hand.stakes.items()
            if player == box.holder or self._game.random.random() < self._game.habits.follow
        }
        named = {} if len(following) == len(box.stakes) else {"players": list(following)}
        self._tell(move, box=box.number, hand=hand.number, **named)
        return following

    def _play_dealer(self, hole: Card | None) -> None:
        game = self._game
        if hole:
            self._tell("card_revealed", to="dealer", card=game.feed.card(hole))
        self.dealer.take(hole or self._deal_to_dealer())
        if not any(hand.is_live for box in self.boxes for hand in box.hands):
            return
        self.rightful_dealer = None
        while True:
            if self.rightful_dealer is None and not _must_draw(self.dealer, game.posted):
                self.rightful_dealer = self.dealer
            if not self._draws():
                return
            self.dealer = self.dealer.with_card(self._deal_to_dealer())

    def _draws(self) -> bool:
        total, makes = self.dealer.total, self._game.mistakes.makes
        if _must_draw(self.dealer, self._game.rules):
            return not (total == 16 and makes("stood_early"))
        return total in (17, 18) and makes("drew_on_stand")


def _must_draw(dealer: Hand, rules: Rules) -> bool:
    return dealer.total < 17 + (dealer.is_soft and rules.dealer_hits_soft_17)
