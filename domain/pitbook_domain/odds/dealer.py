"""How the dealer's hand ends, exactly, given the cards that have left the shoe."""

from collections import Counter
from itertools import accumulate, groupby
from math import perm
from operator import mul

from pitbook_domain.odds.game import NO_CARDS, POINTS, Cards, Game, Spot, Total, total_of, with_card

# An ending is an index: 17 to 21, then these.
BUST, BLACKJACK = 5, 6
ENDINGS = range(7)
# One more, in a game in which it ties.
TWENTY_TWO = 7
_LOW_VALUES = 3


def result(total: int, ending: int) -> int:
    """What one stake on a standing total wins, unless the dealer has a blackjack."""
    if total > 21:
        return -1
    if ending == BUST:
        return 1
    if ending == TWENTY_TWO:
        return 0
    return (total > 17 + ending) - (total < 17 + ending)


def endings_of(game: Game) -> range:
    return range(TWENTY_TWO + 1) if game.variant.dealer_22_pushes else ENDINGS


def won_by(game: Game, spot: Spot, ending: int) -> int:
    """What a standing hand's stake wins, where a dealer's blackjack beats it."""
    if ending == BLACKJACK:
        won = -1
    elif spot.cards == game.variant.charlie and spot.total.best <= 21:
        won = 1
    else:
        won = result(spot.total.best, ending)
    return max(won, 0) if spot.is_free else won


class Dealer:
    """The dealer's chances under one up card.

    Every order of the same cards is equally likely, so the dealer's draws are listed once as sets
    of cards, each with the number of orders that the rules allow. A set's weight is a product over
    card values. It is kept as two factors, for low and for high values, because many of a player's
    hands share each of them.
    """

    def __init__(self, game: Game, up: int) -> None:
        self.shoe = with_card(game.shoe, up, -1)
        self._endings = endings_of(game)
        orders = _draws(game, up)
        draws = sorted(orders)
        self._drawn = [[cards[value - 1] for _, _, cards in draws] for value in POINTS]
        self._runs: list[tuple[int, int, slice]] = []
        start = 0
        for (ending, length), run in groupby(draws, key=lambda draw: draw[:2]):
            stop = start + len(list(run))
            self._runs.append((ending, length, slice(start, stop)))
            start = stop
        self._longest = max(length for _, length, _ in draws)
        self._low: dict[Cards, list[float]] = {(): [float(orders[draw]) for draw in draws]}
        self._high: dict[Cards, list[float]] = {(): [1.0] * len(draws)}
        self._known: dict[Cards, list[float]] = {}

    def chances(self, out: Cards) -> list[float]:
        """The chance of each ending, once the cards `out` are gone as well as the up card."""
        if out not in self._known:
            low = self._weights(self._low, out[:_LOW_VALUES], first=0)
            high = self._weights(self._high, out[_LOW_VALUES:], first=_LOW_VALUES)
            weights = list(map(mul, low, high))
            left = sum(self.shoe) - sum(out)
            orders = list(accumulate(range(left, left - self._longest, -1), mul, initial=1.0))
            chances = [0.0] * len(self._endings)
            for ending, length, run in self._runs:
                chances[ending] += sum(weights[run]) / orders[length]
            self._known[out] = chances
        return self._known[out]

    def _weights(self, known: dict[Cards, list[float]], out: Cards, first: int) -> list[float]:
        if out not in known:
            index = first + len(out) - 1
            drawn = self._drawn[index]
            ways = [float(perm(self.shoe[index] - out[-1], n)) for n in range(max(drawn) + 1)]
            before = self._weights(known, out[:-1], first)
            known[out] = list(map(mul, before, map(ways.__getitem__, drawn)))
        return known[out]


def finished_hands(game: Game) -> Counter[Cards]:
    """Each set of cards that the dealer can end on, up card included, and in how many orders."""
    hands: Counter[Cards] = Counter()
    for up in POINTS:
        for (_, _, cards), orders in _draws(game, up).items():
            hands[with_card(cards, up)] += orders
    return hands


def _draws(game: Game, up: int) -> Counter[tuple[int, int, Cards]]:
    """Each (ending, number of cards, cards) that the dealer can draw, and in how many orders."""
    ended: Counter[tuple[int, int, Cards]] = Counter()
    drawing: Counter[tuple[Total, Cards]] = Counter({(total_of(up), NO_CARDS): 1})
    length = 0
    while drawing:
        length += 1
        earlier, drawing = drawing, Counter()
        for (hand, cards), orders in earlier.items():
            for card in POINTS:
                after, drawn = hand.plus(card), with_card(cards, card)
                if game.dealer_draws(after):
                    drawing[after, drawn] += orders
                else:
                    ended[_ending(game, after, length), length, drawn] += orders
    return ended


def _ending(game: Game, hand: Total, cards_drawn: int) -> int:
    if hand.best == 22 and game.variant.dealer_22_pushes:
        return TWENTY_TWO
    if hand.best > 21:
        return BUST
    return BLACKJACK if hand.best == 21 and cards_drawn == 1 else hand.best - 17
