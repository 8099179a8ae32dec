"""The side bets' odds, exactly: every set of cards that a shoe can deal, against the bet's record.

A line asks about ranks and, apart from that, about how the suits agree. So the cards are listed by
rank, and each list is weighed for each way in which its suits can agree.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator
from fractions import Fraction
from functools import lru_cache
from itertools import combinations_with_replacement, product
from math import perm, prod, sqrt
from typing import NamedTuple

from msgspec import structs

from pitbook_domain.cards import RANKS, SUITS, count, points
from pitbook_domain.conditions import When
from pitbook_domain.odds.dealer import finished_hands
from pitbook_domain.odds.game import ACE, TEN, Game, game_of
from pitbook_domain.offers import Offer
from pitbook_domain.rules import PayTable, Rules
from pitbook_domain.side_bets import SideBet

_TENS = RANKS[TEN - 1 :]
# Cards that show each way: one suit, one colour in two suits, and both colours.
_SUITINGS = (*((f"A{suit}",) * 2 for suit in SUITS), ("AH", "AD"), ("AS", "AC"), ("AH", "AS"))


class SideOdds(NamedTuple):
    house_edge: float
    deviation: float


class _Deal(NamedTuple):
    ranks: str
    # In how many orders they can come.
    orders: int
    # The chance that the dealer has a blackjack with them.
    blackjack: Fraction | int


def side_odds(kind: str, pay_table: PayTable, decks: int) -> SideOdds:
    """Under `classic` with so many decks."""
    rules = Rules(chip="1", decks=decks, side_bets={kind: pay_table})
    return offer_odds(rules.offers[kind], game_of(rules))


def offer_odds(offer: Offer, game: Game) -> SideOdds:
    mean = square = Fraction()
    on_dealer = game if offer.bet.cards == "dealer" else None
    for lines, chance in _chances(offer.bet, game.decks, on_dealer).items():
        win = offer.best(lines)[0] or -1
        mean += chance * win
        square += chance * win * win
    return SideOdds(float(-mean), sqrt(square - mean * mean))


@lru_cache(maxsize=256)
def _chances(bet: SideBet, decks: int, on_dealer: Game | None) -> dict[frozenset[str], Fraction]:
    """The chance of making each set of lines."""
    by_rank, by_suit = zip(*(_parted(line.when) for line in bet.lines), strict=True)

    def made(whens: tuple[When, ...], cards: tuple[str, ...], blackjack: bool) -> frozenset[str]:
        lines = zip(bet.lines, whens, strict=True)
        return frozenset(line.name for line, when in lines if when.holds(cards, blackjack))

    suitings = [made(by_suit, cards, False) for cards in _SUITINGS]
    asks_blackjack = bet.asks_dealer_blackjack
    ways: Counter[tuple[frozenset[str], int, Fraction | int]] = Counter()
    for deal in _dealers_hands(on_dealer) if on_dealer else _first_cards(bet, decks):
        blackjack = deal.blackjack if asks_blackjack else 0
        for has_one, chance in ((True, blackjack), (False, 1 - blackjack)):
            if chance:
                lines = made(by_rank, tuple(deal.ranks), has_one)
                for suiting, number in zip(suitings, _suitings(deal.ranks, decks), strict=True):
                    ways[lines & suiting, len(deal.ranks), chance] += deal.orders * number
    chances: dict[frozenset[str], Fraction] = defaultdict(Fraction)
    for (lines, cards, chance), number in ways.items():
        chances[lines] += Fraction(chance * number, perm(52 * decks, cards))
    return chances


def _parted(when: When) -> tuple[When, When]:
    of_suits = When(suit=when.suit, suited=when.suited, one_colour=when.one_colour)
    return structs.replace(when, suit=None, suited=None, one_colour=None), of_suits


def _suitings(ranks: str, decks: int) -> list[int]:
    """The ways to draw these ranks, in one order, with each of `_SUITINGS`."""
    copies = Counter(ranks).values()
    suit, colour, every = (prod(perm(suits * decks, n) for n in copies) for suits in (1, 2, 4))
    return [suit] * len(SUITS) + [colour - 2 * suit] * 2 + [every - 2 * colour]


def _first_cards(bet: SideBet, decks: int) -> Iterator[_Deal]:
    for first, second in combinations_with_replacement(RANKS, 2):
        for up in RANKS if bet.uses_up_card else ("",):
            ranks = first + second + up
            left = 52 * decks - len(ranks)
            aces, tens = 4 * decks - ranks.count("A"), 16 * decks - sum(map(ranks.count, _TENS))
            if up:
                blackjack = Fraction({ACE: tens, TEN: aces}.get(points(up), 0), left)
            else:
                blackjack = Fraction(2 * aces * tens, left * (left - 1))
            yield _Deal(ranks, 1 if first == second else 2, blackjack)


def _dealers_hands(game: Game) -> Iterator[_Deal]:
    """A dealer who always finishes draws as from a full shoe, whatever the players have taken."""
    for cards, orders in finished_hands(game).items():
        low = "".join(rank * copies for rank, copies in zip(RANKS, cards[:-1], strict=False))
        faces = Counter("".join(sorted(each)) for each in product(_TENS, repeat=cards[-1]))
        for tens, ways in faces.items():
            ranks = low + tens
            is_blackjack = len(ranks) == 2 and count(ranks).total == 21
            yield _Deal(ranks, orders * ways, is_blackjack)
