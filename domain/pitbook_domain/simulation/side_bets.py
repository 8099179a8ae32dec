"""The lines that cards make, as a simulated dealer reads them: with none of the judge's code.

Cards make every line that fits them, which counts where a pay table skips a better one.
"""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator

from pitbook_domain.cards import RANKS, Card
from pitbook_domain.conditions import When
from pitbook_domain.side_bets import SideBet
from pitbook_domain.simulation.hands import Hand

Cards = tuple[Card, ...]

_RED = "HD"


def _ranks(cards: Iterable[Card]) -> str:
    return "".join(sorted((card[0] for card in cards), key=RANKS.index))


def _is_suited(cards: Cards) -> bool:
    return all(card[1] == cards[0][1] for card in cards)


def _is_one_colour(cards: Cards) -> bool:
    return all((card[1] in _RED) == (cards[0][1] in _RED) for card in cards)


def _is_straight(cards: Cards) -> bool:
    ranks = _ranks(cards)
    return ranks in RANKS or (ranks[0] == "A" and RANKS[1:].endswith(ranks[1:]))


def _total(cards: Cards) -> int:
    hand = Hand()
    for card in cards:
        hand.take(card)
    return hand.total


def _perfect_pairs(first: Cards, _up: Card, _dealer: Hand | None = None) -> Iterator[str]:
    if first[0][0] != first[1][0]:
        return
    if _is_suited(first):
        yield "perfect"
    if _is_one_colour(first):
        yield "coloured"
    yield "mixed"


def _poker(first: Cards, up: Card, _dealer: Hand | None = None) -> Iterator[str]:
    cards = (*first, up)
    is_flush = _is_suited(cards)
    if first[0][0] == first[1][0] == up[0]:
        yield from ("suited_trips", "trips") if is_flush else ("trips",)
    if _is_straight(cards):
        yield from ("straight_flush", "straight") if is_flush else ("straight",)
    if is_flush:
        yield "flush"


def _any_pair(first: Cards, _up: Card, _dealer: Hand) -> Iterator[str]:
    if first[0][0] == first[1][0]:
        yield from ("suited", "pair") if _is_suited(first) else ("pair",)


def _three_card_total(first: Cards, up: Card, _dealer: Hand) -> Iterator[str]:
    """Hot 3 and Lucky Lucky name their lines by the ranks or the total, suited or not."""
    cards = (*first, up)
    for name in (_ranks(cards), str(_total(cards))):
        yield from (name, f"suited_{name}") if _is_suited(cards) else (name,)


def _lucky_ladies(first: Cards, _up: Card, dealer: Hand) -> Iterator[str]:
    if _total(first) != 20:
        return
    if first == ("QH", "QH"):
        if dealer.is_blackjack:
            yield "queens_of_hearts_with_blackjack"
        yield "queens_of_hearts"
    if first[0] == first[1]:
        yield "matched_20"
    if _is_suited(first):
        yield "suited_20"
    yield "20"


def _bust_it(_first: Cards, _up: Card, dealer: Hand) -> Iterator[str]:
    if dealer.total > 21:
        yield str(min(len(dealer.cards), 8))


# A patron's choice among these is drawn in this order, so a new one goes last.
SIDE_BETS_DEALT: dict[str, Callable[[Cards, Card, Hand], Iterator[str]]] = {
    "perfect_pairs": _perfect_pairs,
    "21+3": _poker,
    "any_pair": _any_pair,
    "hot_3": _three_card_total,
    "lucky_lucky": _three_card_total,
    "lucky_ladies": _lucky_ladies,
    "bust_it": _bust_it,
}


def own_lines(bet: SideBet, first: Cards, dealer: Hand) -> Iterator[str]:
    """The lines of a bet that a casino has defined."""
    cards = {"first_two": first, "with_up_card": (*first, dealer.cards[0]), "dealer": dealer.cards}
    return (line.name for line in bet.lines if _fits(line.when, tuple(cards[bet.cards]), dealer))


def _fits(when: When, cards: Cards, dealer: Hand) -> bool:
    ranks, total = Counter(_ranks(cards)), _total(cards)
    asked_and_found = (
        (when.pair, max(ranks.values()) >= 2),
        (when.trips, max(ranks.values()) >= 3),
        (when.suited, _is_suited(cards)),
        (when.one_colour, _is_one_colour(cards)),
        (when.straight, _is_straight(cards)),
        (when.bust, total > 21),
        (when.dealer_blackjack, dealer.is_blackjack),
    )
    return (
        all(asked in (None, found) for asked, found in asked_and_found)
        and (when.total is None or total in when.total)
        and (when.cards is None or len(cards) in when.cards)
        and (when.ranks is None or Counter(when.ranks) <= ranks)
        and (when.suit is None or all(card[1] == when.suit for card in cards))
    )
