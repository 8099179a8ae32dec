"""One simulated round, from the first card to the dealer's last."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from random import Random

from pitbook_domain.cards import Card, is_ace, points
from pitbook_domain.money import minor
from pitbook_domain.rules import Rules
from pitbook_domain.simulation.feed import Feed
from pitbook_domain.simulation.hands import Box, Hand
from pitbook_domain.simulation.mistakes import Mistakes
from pitbook_domain.simulation.plan import Habits, happens
from pitbook_domain.simulation.strategy import Strategy

# What a cash-out offers, in percent of the first stake.
_OFFERS = (30, 150)
_CAUSES = ("timeout", "timeout", "disconnect")

# A box, and each of its hands as it comes to want a card.
Turn = tuple[Box, Iterator[Hand]]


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
        self._deal_round()
        if self._game.mistakes.makes("misdeal"):
            return False
        self.dealer.take(self._deal_to_dealer())
        self._deal_round()
        for box in self.boxes:
            box.first_cards = tuple(box.hands[0].cards)
        hole = self._deal_hole_card()
        self._play_boxes(hole)
        self._play_dealer(hole)
        return True

    def _take_bets(self) -> None:
        for box in self.boxes:
            hand = Hand(stakes=dict(box.stakes))
            box.hands.append(hand)
            for player, stake in box.stakes.items() if box.is_ours else ():
                self._game.feed.stake(box.number, player, stake, box.wallet(player))
                if box.wallet(player).funding == "free":
                    hand.stakes[player], hand.free[player] = 0, stake
            for kind, stake in box.side_bets.items():
                self._game.feed.stake(box.number, box.holder, stake, box.wallet(box.holder), kind)

    def _deal_round(self) -> None:
        for box in self.boxes:
            box.hands[0].take(self._show_card(box, box.hands[0]))

    def _take_turns(self, turns: list[Turn]) -> None:
        for box, wanted in turns:
            for hand in wanted:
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
        up = self.dealer.cards[0]
        self._take_turns([(box, self._turn_of(box, up)) for box in self.boxes])

    def _turn_of(self, box: Box, up: Card) -> Iterator[Hand]:
        """A box's moves. It stops at each hand that must be given a card."""
        if self._game.rules.surrender == "late":
            self._offer_surrender(box)
        # A split adds to the list while it is being walked.
        for hand in box.hands:
            yield from self._play_hand(box, hand, up)

    def _offer_insurance(self, box: Box) -> None:
        for player, stake in box.stakes.items() if box.is_ours else ():
            if self._game.random.random() >= self._game.habits.insure:
                continue
            unit = box.wallet(player).unit
            chip = 1 if unit else minor(self._game.rules.chip)
            if box.hands[0].is_blackjack:
                box.even_money += (player,)
                self._tell("even_money_taken", box=box.number, player=player)
            elif half := stake // 2 // chip * chip:
                box.insurance[player] = half
                amount = self._game.feed.amount(half, unit)
                self._tell("insurance_taken", box=box.number, player=player, amount=amount)

    def _offer_surrender(self, box: Box) -> None:
        hand = box.hands[0]
        if hand.is_live and self._game.strategy.move(hand, self.dealer.cards[0], 1) == "surrender":
            hand.surrendered = True
            self._tell("surrendered", box=box.number, hand=1)

    def _offer_cash_out(self, box: Box) -> None:
        game = self._game
        for player, stake in box.stakes.items():
            if player not in box.cashed and happens(game.random, game.habits.cash_out):
                taken = box.cashed[player] = max(stake * game.random.randint(*_OFFERS) // 100, 1)
                amount = game.feed.amount(taken, box.wallet(player).unit)
                self._tell("cashed_out", box=box.number, player=player, amount=amount)

    def _play_hand(self, box: Box, hand: Hand, up: Card) -> Iterator[Hand]:
        game, charlie = self._game, self._game.rules.charlie
        while hand.is_live and not hand.is_charlie(charlie):
            if game.habits.cash_out and box.is_ours and len(hand.cards) > 1:
                self._offer_cash_out(box)
            if box.cashed and not box.riding_on(hand):
                return
            if len(hand.cards) == 1:
                yield hand
                continue
            move = game.strategy.move(hand, up, len(box.hands))
            # A 21 stands by itself, unless it asks to go on to a Charlie.
            if hand.total == 21 and move != "hit":
                return
            cause = {}
            if happens(game.random, game.habits.time_out):
                move = "hit" if hand.total <= 11 else "stand"
                cause["cause"] = game.random.choice(_CAUSES)
            if move == "split":
                self._split(box, hand)
            elif move == "hit":
                self._tell("hit", box=box.number, hand=hand.number, **cause)
                yield hand
            elif move == "double":
                is_free = game.rules.free_doubles and not hand.is_soft and 9 <= hand.total <= 11
                self._follow("doubled", box, hand, hand, is_free=bool(is_free))
                yield hand
                return
            else:
                self._stand(box, hand, cause)
                return

    def _stand(self, box: Box, hand: Hand, cause: dict[str, str]) -> None:
        self._tell("stood", box=box.number, hand=hand.number, **cause)
        if len(box.hands) == 1 and box.is_ours and self._game.mistakes.makes("card_to_closed_hand"):
            self.overdealt[box.number] = [hand.with_card(self._show_card(box, hand))]

    def _split(self, box: Box, hand: Hand) -> None:
        other = Hand(len(box.hands) + 1, was_split=True)
        is_free = self._game.rules.free_splits is not None and points(hand.cards[0]) != 10
        self._follow("split", box, hand, other, is_free=is_free)
        other.take(hand.give_up_second_card())
        box.hands.append(other)

    def _follow(self, move: str, box: Box, hand: Hand, onto: Hand, *, is_free: bool) -> None:
        """Announce a move that costs a second stake, and put up the stakes of all who follow."""
        following = [
            player
            for player in box.riding_on(hand)
            if is_free
            or player == box.holder
            or self._game.random.random() < self._game.habits.follow
        ]
        named = {} if len(following) == len(box.stakes) else {"players": following}
        self._tell(move, box=box.number, hand=hand.number, **named)
        for player in following:
            onto.stakes.setdefault(player, 0)
            stakes = onto.free if is_free else onto.stakes
            stakes[player] = stakes.get(player, 0) + box.stakes[player]

    def _play_dealer(self, hole: Card | None) -> None:
        game = self._game
        if hole:
            self._tell("card_revealed", to="dealer", card=game.feed.card(hole))
        self.dealer.take(hole or self._deal_to_dealer())
        waiting = [box for box in self.boxes if self._waits_for_dealer(box)]
        if not waiting:
            return
        # An error that touches none of our bets would be none for the book to find.
        may_err = any(box.is_ours for box in waiting)
        self.rightful_dealer = None
        while True:
            if self.rightful_dealer is None and not _must_draw(self.dealer, game.posted):
                self.rightful_dealer = self.dealer
            if not (self._draws() if may_err else _must_draw(self.dealer, game.posted)):
                return
            self.dealer = self.dealer.with_card(self._deal_to_dealer())

    def _waits_for_dealer(self, box: Box) -> bool:
        rules = self._game.rules
        offers = (rules.offer(kind) for kind in box.side_bets)
        return any(
            hand.is_live and not hand.is_charlie(rules.charlie) and box.riding_on(hand)
            for hand in box.hands
        ) or any(offer and offer.bet.cards == "dealer" for offer in offers)

    def _draws(self) -> bool:
        total, makes = self.dealer.total, self._game.mistakes.makes
        if _must_draw(self.dealer, self._game.rules):
            return not (total == 16 and makes("stood_early"))
        return total in (17, 18) and makes("drew_on_stand")


class CommonDeal(Deal):
    """All boxes decide at once, and those that want a card take the same one."""

    def _deal_round(self) -> None:
        self._deal_in_common([(box, box.hands[0]) for box in self.boxes])

    def _take_turns(self, turns: list[Turn]) -> None:
        while turns:
            wanting = [(turn, hand) for turn in turns if (hand := next(turn[1], None))]
            for number in sorted({hand.number for _, hand in wanting}):
                self._deal_in_common([(box, h) for (box, _), h in wanting if h.number == number])
            turns = [turn for turn, _ in wanting]

    def _deal_in_common(self, takers: list[tuple[Box, Hand]]) -> None:
        card, boxes = self._game.draw(), [box.number for box, _ in takers]
        shown = self._game.feed.card(card)
        self._tell("card_dealt", to="player", boxes=boxes, hand=takers[0][1].number, card=shown)
        for _, hand in takers:
            hand.take(card)


def _must_draw(dealer: Hand, rules: Rules) -> bool:
    return dealer.total < 17 + (dealer.is_soft and rules.dealer_hits_soft_17)
