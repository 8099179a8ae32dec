"""Basic strategy for any rules: the chart that a player could carry, worked out from the rules."""

from collections.abc import Sequence
from functools import lru_cache

from pitbook_domain.cards import Card, points
from pitbook_domain.odds.analysis import Column, Row, analyse
from pitbook_domain.odds.game import ACE, Game, Move, Spot, as_charted, game_of, total_of
from pitbook_domain.rules import Rules

UP_CARDS = "23456789TA"

_STAND: Row = {"stand": 0.0}
# Enough to rank the moves as the edge's full analysis does, in a quarter of the time.
_CARDS_TRACKED = 3


@lru_cache(maxsize=2560)
def column_of(game: Game, up: int) -> Column:
    return analyse(game, up, _CARDS_TRACKED)


def best_move(
    rules: Rules, cards: Sequence[Card], up_card: Card, *, hands: int = 1, number: int = 1
) -> Move:
    """What basic strategy does with the hand of that `number`, on a box that has `hands` hands."""
    return next(iter(open_moves(rules, cards, up_card, hands=hands, number=number)))


def open_moves(
    rules: Rules, cards: Sequence[Card], up_card: Card, *, hands: int = 1, number: int = 1
) -> Row:
    """The moves that the rules allow a hand of two cards or more, with values, the best first."""
    game, values = game_of(rules), [points(card) for card in cards]
    hand, is_fresh, after_split = total_of(*values), len(cards) == 2, hands > 1
    column = column_of(game, points(up_card))
    charlie = game.variant.charlie
    if hand.best > 21 or (charlie and len(cards) >= charlie):
        return _STAND
    is_pair = is_fresh and values[0] == values[1]
    may_split = (
        is_pair
        and hands < game.most_hands(values[0])
        and (rules.split_by == "value" or cards[0][0] == cards[1][0])
    )
    may_draw = not (after_split and values[0] == ACE and game.split_aces_one_card)
    is_open = {
        "stand": True,
        "hit": may_draw,
        "double": may_draw and is_fresh and game.may_double(hand, after_split=after_split),
        "split": may_split,
        "surrender": is_fresh and not after_split and game.may_surrender(points(up_card)),
    }
    by_pair = may_split or (is_pair and not after_split)
    is_free = number > 1 and game.splits_free(values[0])
    spot = as_charted(Spot(hand, len(cards), is_free, by_pair), charlie)
    row = column.pairs[values[0]] if by_pair and not is_free else column.totals[spot.key]
    return {move: value for move, value in row.items() if is_open[move]}


def chart_of(rules: Rules) -> dict[str, dict[str, list[Move]]]:
    """The first move on two cards under each of `UP_CARDS`, as a strategy card prints it."""

    def row(*cards: Card) -> list[Move]:
        return [best_move(rules, cards, up) for up in UP_CARDS]

    low = {str(total): row("2", str(total - 2)) for total in range(5, 12)}
    high = {str(total): row("T", str(total - 10)) for total in range(12, 19)}
    return {
        "hard": low | high,
        "soft": {f"A-{other}": row("A", other) for other in "23456789"},
        "pairs": {f"{rank}-{rank}".replace("T", "10"): row(rank, rank) for rank in UP_CARDS},
    }
