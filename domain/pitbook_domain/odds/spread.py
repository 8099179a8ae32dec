"""How widely a round's result spreads when it is played by the chart.

Here, unlike in the edge, each card is drawn as from a full shoe. Hands are then independent once
the dealer's ending is given, and that ending is all that ties split hands, or boxes, together.
"""

from collections.abc import Iterable
from functools import cache
from itertools import product
from math import sqrt
from typing import NamedTuple

from pitbook_domain.odds.analysis import Column, choose, move_after_split
from pitbook_domain.odds.dealer import BLACKJACK, won_by
from pitbook_domain.odds.game import (
    ACE,
    POINTS,
    TEN,
    Game,
    Move,
    Spot,
    after_drawing,
    as_charted,
    has_choice,
    total_of,
)

CHANCE = {card: (4 if card == TEN else 1) / 13 for card in POINTS}


class Spread(NamedTuple):
    deviation: float
    # Between the results of two boxes that face the same dealer's hand.
    covariance: float


class _Win(NamedTuple):
    """The mean of a win, and the mean of its square."""

    mean: float
    square: float

    def and_also(self, other: "_Win") -> "_Win":
        both = 2 * self.mean * other.mean
        return _Win(self.mean + other.mean, self.square + both + other.square)


def spread_of(game: Game, chart: dict[int, Column]) -> Spread:
    mean = square = shared = 0.0
    for up, column in chart.items():
        for ending, chance in enumerate(column.endings):
            win = _Against(game, up, column, ending).round()
            mean += CHANCE[up] * chance * win.mean
            square += CHANCE[up] * chance * win.square
            shared += CHANCE[up] * chance * win.mean**2
    return Spread(sqrt(square - mean**2), shared - mean**2)


def _sure(win: float) -> _Win:
    return _Win(win, win * win)


def _one_of(wins: Iterable[tuple[float, _Win]]) -> _Win:
    mean = square = 0.0
    for chance, win in wins:
        mean += chance * win.mean
        square += chance * win.square
    return _Win(mean, square)


class _Against:
    """One box against a dealer whose up card and ending are given."""

    def __init__(self, game: Game, up: int, column: Column, ending: int) -> None:
        self.game = game
        self.up = up
        self.column = column
        self.ending = ending
        self.play = cache(self._play)

    def round(self) -> _Win:
        return _one_of(
            (CHANCE[first] * CHANCE[second], self.opening(first, second))
            for first, second in product(POINTS, POINTS)
        )

    def opening(self, first: int, second: int) -> _Win:
        game, hand, beaten = self.game, total_of(first, second), self.ending == BLACKJACK
        if {first, second} == {ACE, TEN}:
            return _sure(0 if beaten else game.blackjack_pays)
        move = choose(
            self.column.pairs[first] if first == second else self.column.totals[hand],
            double=game.may_double(hand, after_split=False),
            split=True,
            surrender=game.may_surrender(self.up),
        )
        if move == "surrender":
            return _sure(-1 if beaten and game.surrender == "late" else -0.5)
        if beaten and not game.blackjack_takes_all:
            return _sure(-1)
        return self.split(first) if move == "split" else self.play(Spot(hand), move)

    def _play(self, spot: Spot, move: Move) -> _Win:
        if move == "stand":
            return _sure(self.result(spot))
        charlie = self.game.variant.charlie
        drawn = [(chance, after_drawing(spot, card, charlie)) for card, chance in CHANCE.items()]
        if move == "double":
            is_free = self.game.doubles_free(spot.total)
            return _one_of(
                (chance, _sure(self.result(now) + self.result(now._replace(is_free=is_free))))
                for chance, now in drawn
            )
        return _one_of((chance, self.play(now, self.next_move(now))) for chance, now in drawn)

    def next_move(self, spot: Spot) -> Move:
        charlie = self.game.variant.charlie
        if not has_choice(spot, charlie):
            return "stand"
        return choose(self.column.totals[as_charted(spot, charlie).key])

    def result(self, spot: Spot) -> int:
        return won_by(self.game, spot, self.ending)

    def split(self, card: int) -> _Win:
        again, most = CHANCE[card], self.game.most_hands(card)

        @cache
        def unpaired(is_free: bool) -> _Win:
            return _one_of(
                (chance / (1 - again), self.split_hand(card, second, is_free))
                for second, chance in CHANCE.items()
                if second != card
            )

        @cache
        def rest(waiting: int, hands: int) -> _Win:
            if waiting == 0:
                return _sure(0)
            is_free = waiting < hands and self.game.splits_free(card)
            others = rest(waiting - 1, hands)
            if hands < most:
                paired = rest(waiting + 1, hands + 1)
            else:
                paired = self.split_hand(card, card, is_free).and_also(others)
            return _one_of([(again, paired), (1 - again, unpaired(is_free).and_also(others))])

        return rest(2, 2)

    def split_hand(self, card: int, second: int, is_free: bool) -> _Win:
        spot = Spot(total_of(card, second), is_free=is_free)
        row = self.column.totals[spot.key]
        return self.play(spot, move_after_split(self.game, row, card, spot.total))
