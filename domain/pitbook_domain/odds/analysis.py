"""Basic strategy against one up card, and what it wins, over every way the shoe can be dealt.

A value is the mean win in first stakes. The hole card is as likely to be any card after the player
has drawn as before, so the dealer's blackjack is just one of the endings, peek or no peek.
"""

from collections import defaultdict
from collections.abc import Iterator
from functools import cache, reduce
from itertools import combinations_with_replacement
from math import comb, prod
from operator import mul
from typing import NamedTuple

from pitbook_domain.odds.dealer import BLACKJACK, ENDINGS, Dealer, result
from pitbook_domain.odds.game import (
    ACE,
    NO_CARDS,
    POINTS,
    TEN,
    Cards,
    Game,
    Move,
    Total,
    total_of,
    with_card,
)

# Each move's value, the best first.
Row = dict[Move, float]

EVERY_CARD = 52 * 8
# A split that trails by more than this when taken as two separate hands needs no closer look.
_ROUGH_SPLIT_ERROR = 0.12
_STARTS: dict[Total, list[tuple[int, ...]]] = defaultdict(list)
for _cards in combinations_with_replacement(POINTS, 2):
    _STARTS[total_of(*_cards)].append(_cards)
# No two cards make a hard 21, so the hand with the fewest that does stands in.
_STARTS[total_of(TEN, 9, 2)].append((TEN, 9, 2))


class Column(NamedTuple):
    """One up card's column of the strategy chart."""

    totals: dict[Total, Row]
    pairs: dict[int, Row]
    # The value of a round played by this column.
    value: float
    # The chance of each of the dealer's endings from a full shoe.
    endings: list[float]


def analyse(game: Game, up: int, cards_tracked: int = EVERY_CARD) -> Column:
    """A column. Past `cards_tracked`, a player's cards are not taken out of the shoe."""
    analysis = _Analysis(game, up, cards_tracked)
    value = sum(
        analysis.chance_of(*cards) * analysis.opening(*cards)
        for cards in combinations_with_replacement(POINTS, 2)
    )
    endings = analysis.dealer.chances(NO_CARDS)
    totals = {total: analysis.row(total) for total in _STARTS}
    pairs = {card: analysis.pair_row(card) for card in POINTS}
    return Column(totals, pairs, value, endings)


def choose(row: Row, *, double: bool = False, split: bool = False, surrender: bool = False) -> Move:
    """The best of hitting, standing and the other moves that are open."""
    is_open = {"hit": True, "stand": True, "double": double, "split": split, "surrender": surrender}
    return next(move for move in row if is_open[move])


class _Analysis:
    """A row is made from the rows of the totals that it can draw to, each when first needed."""

    def __init__(self, game: Game, up: int, cards_tracked: int) -> None:
        self.game = game
        self.cards_tracked = cards_tracked
        self.up = up
        self.dealer = Dealer(game, up)
        self.row = cache(self._row)
        self.pair_row = cache(self._pair_row)
        self.moves = cache(self._moves)
        self.played_on = cache(self._played_on)
        self.split_hand = cache(self._split_hand)
        self.after_split = cache(self._after_split)
        self.stand = cache(self._stand)
        self.wins = cache(self._wins)

    def chance_of(self, *cards: int) -> float:
        """The chance of being dealt these cards, in any order."""
        ways = prod(comb(self.dealer.shoe[card - 1], cards.count(card)) for card in set(cards))
        return ways / comb(sum(self.dealer.shoe), len(cards))

    def opening(self, first: int, second: int) -> float:
        """The value of a box's first two cards."""
        out = with_card(with_card(NO_CARDS, first), second)
        if (first, second) == (ACE, TEN):
            return self.game.blackjack_pays * (1 - self.dealer_blackjack(out))
        hand = total_of(first, second)
        row = self.pair_row(first) if first == second else self.row(hand)
        move = choose(
            row,
            double=self.game.may_double(hand, after_split=False),
            split=True,
            surrender=self.game.surrender != "none",
        )
        return row[move] if first == second else self.moves(first, second)[move]

    def next_is(self, card: int, out: Cards) -> float:
        shoe = self.dealer.shoe
        return (shoe[card - 1] - out[card - 1]) / (sum(shoe) - sum(out))

    def draws(self, out: Cards) -> Iterator[tuple[int, float, Cards]]:
        left = sum(self.dealer.shoe) - sum(out)
        tracked = sum(out) < self.cards_tracked
        for card, had, gone in zip(POINTS, self.dealer.shoe, out, strict=True):
            if had > gone:
                yield card, (had - gone) / left, with_card(out, card) if tracked else out

    def dealer_blackjack(self, out: Cards) -> float:
        return self.next_is(ACE + TEN - self.up, out) if self.up in (ACE, TEN) else 0.0

    def first_stake_lost(self, out: Cards) -> float:
        """What a blackjack costs the box, where it takes the first stake and no hand's own."""
        return 0.0 if self.game.blackjack_takes_all else self.dealer_blackjack(out)

    def _wins(self, total: int) -> list[int]:
        wins = [result(total, ending) for ending in ENDINGS]
        wins[BLACKJACK] = -1 if self.game.blackjack_takes_all else 0
        return wins

    def _stand(self, hand: Total, out: Cards) -> float:
        if hand.best > 21:
            return self.first_stake_lost(out) - 1
        return sum(map(mul, self.wins(hand.best), self.dealer.chances(out)), 0.0)

    def hit(self, hand: Total, out: Cards) -> float:
        return sum(p * self.played_on(hand.plus(card), now) for card, p, now in self.draws(out))

    def double(self, hand: Total, out: Cards) -> float:
        return 2 * sum(p * self.stand(hand.plus(card), now) for card, p, now in self.draws(out))

    def _played_on(self, hand: Total, out: Cards) -> float:
        if hand.best < 21 and choose(self.row(hand)) == "hit":
            return self.hit(hand, out)
        return self.stand(hand, out)

    def _moves(self, *cards: int) -> Row:
        hand, out = total_of(*cards), reduce(with_card, cards, NO_CARDS)
        lost = self.first_stake_lost(out)
        late = self.game.surrender != "early"
        return {
            "stand": self.stand(hand, out) - lost,
            "hit": self.hit(hand, out) - lost,
            "double": self.double(hand, out) - lost,
            "surrender": -0.5 - 0.5 * late * self.dealer_blackjack(out),
        }

    def _row(self, total: Total) -> Row:
        """The moves on a total, averaged over the two-card hands that make it."""
        starts = [cards for cards in _STARTS[total] if cards[0] != cards[1]] or _STARTS[total]
        chance = sum(self.chance_of(*cards) for cards in starts)
        row: Row = defaultdict(float)
        for cards in starts:
            for move, value in self.moves(*cards).items():
                row[move] += value * self.chance_of(*cards) / chance
        return _best_first(row)

    def _pair_row(self, card: int) -> Row:
        row = dict(self.moves(card, card))
        most = self.game.most_hands(card)
        if most > 1:
            lost = self.first_stake_lost(with_card(NO_CARDS, card, 2))
            draws = self.draws(with_card(NO_CARDS, card, 2))
            rough = 2 * sum(p * self.after_split(card, second, 1) for second, p, _ in draws) - lost
            may_be_best = rough + _ROUGH_SPLIT_ERROR > max(row["hit"], row["stand"])
            row["split"] = self.split(card, most) - lost if may_be_best else rough
        return _best_first(row)

    def split(self, card: int, most: int) -> float:
        """The value of splitting, and splitting again whenever the rules allow.

        Every hand follows the chart, so cards that other hands draw unseen do not change its value.
        Only their second cards are known to be, or not to be, `card`.
        """

        def pairs_again(hands: int, others: int) -> float:
            shoe = self.dealer.shoe
            return max(shoe[card - 1] - hands, 0) / (sum(shoe) - hands - others)

        @cache
        def hand(hands: int, others: int, *, paired: bool) -> float:
            if others == 0:
                return self.split_hand(card, hands)[paired]
            # A card of which nothing is known changes nothing, and it is `card` or another.
            again = pairs_again(hands, others - 1)
            if_again = again and again * hand(hands + 1, others - 1, paired=paired)
            return (hand(hands, others - 1, paired=paired) - if_again) / (1 - again)

        def rest(waiting: int, hands: int) -> float:
            if waiting == 0:
                return 0.0
            others = hands - waiting
            unpaired = hand(hands, others, paired=False)
            if hands == most:
                return waiting * (unpaired + hand(hands, others, paired=True))
            again = pairs_again(hands, others)
            if_again = again and again * rest(waiting + 1, hands + 1)
            return if_again + unpaired + (1 - again) * rest(waiting - 1, hands)

        return rest(2, 2)

    def _split_hand(self, card: int, copies_out: int) -> tuple[float, float]:
        """The parts of a split hand's value in which its second card is not, and is, `card`."""
        parts = [0.0, 0.0]
        for second, chance, _ in self.draws(with_card(NO_CARDS, card, copies_out)):
            # Exact for one split. Each further copy is taken to matter as much as the second did.
            alone, paired = (self.after_split(card, second, copies) for copies in (1, 2))
            parts[second == card] += chance * (paired + (copies_out - 2) * (paired - alone))
        return parts[0], parts[1]

    def _after_split(self, card: int, second: int, copies_out: int) -> float:
        hand = total_of(card, second)
        move = move_after_split(self.game, self.row(hand), card, hand)
        out = with_card(with_card(NO_CARDS, card, copies_out), second)
        if move == "double":
            return self.double(hand, out)
        return self.hit(hand, out) if move == "hit" else self.stand(hand, out)


def move_after_split(game: Game, row: Row, card: int, hand: Total) -> Move:
    """The move on a split hand's first two cards, where it is not split again."""
    if card == ACE and game.split_aces_one_card:
        return "stand"
    return choose(row, double=game.may_double(hand, after_split=True))


def _best_first(row: Row) -> Row:
    return dict(sorted(row.items(), key=lambda item: -item[1]))
