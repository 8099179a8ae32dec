"""Basic strategy against one up card, and what it wins, over every way the shoe can be dealt.

A value is the mean win in first stakes. The hole card is as likely to be any card after the player
has drawn as before, so the dealer's blackjack is just one of the endings, peek or no peek.
"""

from collections import defaultdict
from collections.abc import Callable, Iterator
from functools import cache, reduce
from itertools import combinations_with_replacement, product
from math import comb, prod
from operator import mul
from typing import NamedTuple

from pitbook_domain.odds.dealer import BLACKJACK, Dealer, endings_of, won_by
from pitbook_domain.odds.game import (
    ACE,
    NO_CARDS,
    POINTS,
    TEN,
    Cards,
    Game,
    Move,
    Spot,
    Total,
    after_drawing,
    as_charted,
    has_choice,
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

    # By `Spot.key`.
    totals: dict[Total | Spot, Row]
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
    totals = {spot.key: analysis.row(spot) for spot in _spots(game)}
    for card in filter(game.splits_free, POINTS):
        free_pair = Spot(total_of(card, card), is_free=True, is_pair=True)
        totals[free_pair] = analysis.pair_row(card, is_free=True)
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
        self.charlie = game.variant.charlie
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
        spot = Spot(total_of(first, second))
        row = self.pair_row(first) if first == second else self.row(spot)
        move = choose(
            row,
            double=self.game.may_double(spot.total, after_split=False),
            split=True,
            surrender=self.game.may_surrender(self.up),
        )
        return row[move] if first == second else self.moves(spot, (first, second))[move]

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

    def _wins(self, spot: Spot) -> list[int]:
        wins = [won_by(self.game, spot, ending) for ending in endings_of(self.game)]
        if not self.game.blackjack_takes_all:
            wins[BLACKJACK] = 0
        return wins

    def _stand(self, spot: Spot, out: Cards) -> float:
        if spot.total.best > 21:
            return 0.0 if spot.is_free else self.first_stake_lost(out) - 1
        return sum(map(mul, self.wins(spot), self.dealer.chances(out)), 0.0)

    def hit(self, spot: Spot, out: Cards) -> float:
        return self.drawing(self.played_on, spot, out)

    def double(self, spot: Spot, out: Cards) -> float:
        first, is_free = self.drawing(self.stand, spot, out), self.game.doubles_free(spot.total)
        if is_free == spot.is_free:
            return 2 * first
        return first + self.drawing(self.stand, spot._replace(is_free=is_free), out)

    def drawing(self, then: Callable[[Spot, Cards], float], spot: Spot, out: Cards) -> float:
        charlie = self.charlie
        return sum(
            p * then(after_drawing(spot, card, charlie), now) for card, p, now in self.draws(out)
        )

    def _played_on(self, spot: Spot, out: Cards) -> float:
        charlie = self.charlie
        if has_choice(spot, charlie) and choose(self.row(as_charted(spot, charlie))) == "hit":
            return self.hit(spot, out)
        return self.stand(spot, out)

    def _moves(self, spot: Spot, cards: tuple[int, ...]) -> Row:
        out = reduce(with_card, cards, NO_CARDS)
        lost = self.first_stake_lost(out)
        row: Row = {"stand": self.stand(spot, out) - lost, "hit": self.hit(spot, out) - lost}
        if spot.cards == 2:
            late = self.game.surrender != "early"
            row["double"] = self.double(spot, out) - lost
            row["surrender"] = -0.5 - 0.5 * late * self.dealer_blackjack(out)
        return row

    def _row(self, spot: Spot) -> Row:
        """The moves on a total, averaged over the two-card hands that make it."""
        every = _STARTS[spot.total]
        starts = [cards for cards in every if cards[0] != cards[1]] or every
        chance = sum(self.chance_of(*cards) for cards in starts)
        row: Row = defaultdict(float)
        for cards in starts:
            for move, value in self.moves(spot, cards).items():
                row[move] += value * self.chance_of(*cards) / chance
        return _best_first(row)

    def _pair_row(self, card: int, is_free: bool = False) -> Row:
        row = dict(self.moves(Spot(total_of(card, card), is_free=is_free), (card, card)))
        most = self.game.most_hands(card)
        if most > 1:
            lost = self.first_stake_lost(with_card(NO_CARDS, card, 2))
            draws = self.draws(with_card(NO_CARDS, card, 2))
            one = sum(p * self.after_split(card, second, 1, False) for second, p, _ in draws)
            rough = 2 * one - lost
            may_be_best = rough + _ROUGH_SPLIT_ERROR > max(row["hit"], row["stand"])
            is_close = may_be_best or self.game.splits_free(card)
            row["split"] = self.split(card, most, is_free) - lost if is_close else rough
        return _best_first(row)

    def split(self, card: int, most: int, first_is_free: bool) -> float:
        """The value of splitting, and splitting again whenever the rules allow.

        Every hand follows the chart, so cards that other hands draw unseen do not change its value.
        Only their second cards are known to be, or not to be, `card`.
        """
        later_are_free = self.game.splits_free(card)

        def pairs_again(hands: int, others: int) -> float:
            shoe = self.dealer.shoe
            return max(shoe[card - 1] - hands, 0) / (sum(shoe) - hands - others)

        @cache
        def hand(hands: int, others: int, paired: bool, is_free: bool) -> float:
            if others == 0:
                return self.split_hand(card, hands, is_free)[paired]
            # A card of which nothing is known changes nothing, and it is `card` or another.
            again = pairs_again(hands, others - 1)
            if_again = again and again * hand(hands + 1, others - 1, paired, is_free)
            return (hand(hands, others - 1, paired, is_free) - if_again) / (1 - again)

        def rest(waiting: int, hands: int) -> float:
            if waiting == 0:
                return 0.0
            others = hands - waiting
            is_free = later_are_free if others else first_is_free
            if hands == most:
                stakes = [is_free] + [later_are_free] * (waiting - 1)
                return sum(hand(hands, others, p, free) for free in stakes for p in (False, True))
            again = pairs_again(hands, others)
            if_again = again and again * rest(waiting + 1, hands + 1)
            unpaired = hand(hands, others, False, is_free)
            return if_again + unpaired + (1 - again) * rest(waiting - 1, hands)

        return rest(2, 2)

    def _split_hand(self, card: int, copies_out: int, is_free: bool) -> tuple[float, float]:
        """The parts of a split hand's value in which its second card is not, and is, `card`."""
        parts = [0.0, 0.0]
        for second, chance, _ in self.draws(with_card(NO_CARDS, card, copies_out)):
            # Exact for one split. Each further copy is taken to matter as much as the second did.
            alone, paired = (self.after_split(card, second, n, is_free) for n in (1, 2))
            parts[second == card] += chance * (paired + (copies_out - 2) * (paired - alone))
        return parts[0], parts[1]

    def _after_split(self, card: int, second: int, copies_out: int, is_free: bool) -> float:
        spot = Spot(total_of(card, second), is_free=is_free)
        move = move_after_split(self.game, self.row(spot), card, spot.total)
        out = with_card(with_card(NO_CARDS, card, copies_out), second)
        if move == "double":
            return self.double(spot, out)
        return self.hit(spot, out) if move == "hit" else self.stand(spot, out)


def move_after_split(game: Game, row: Row, card: int, hand: Total) -> Move:
    """The move on a split hand's first two cards, where it is not split again."""
    if card == ACE and game.split_aces_one_card:
        return "stand"
    return choose(row, double=game.may_double(hand, after_split=True))


def _spots(game: Game) -> Iterator[Spot]:
    stakes = (False, True) if game.variant.free_splits else (False,)
    sizes = (2, game.variant.charlie - 1) if game.variant.charlie else (2,)
    for total, cards, is_free in product(_STARTS, sizes, stakes):
        yield Spot(total, cards, is_free)


def _best_first(row: Row) -> Row:
    return dict(sorted(row.items(), key=lambda item: -item[1]))
