"""Judging a side bet: the best line that its cards make, on the table's own pay table."""

from functools import lru_cache
from itertools import product

from pitbook_domain.cards import SUITS, Card
from pitbook_domain.offers import Offer, write_pay
from pitbook_domain.round.verdict import Line, Values
from pitbook_domain.rules import Rules
from pitbook_domain.side_bets import SIDE_BETS, SideBet


def perfect_pairs_lines(cards: tuple[Card, ...]) -> tuple[str, ...]:
    return SIDE_BETS["perfect_pairs"].lines_made(cards)


def twenty_one_plus_three_lines(cards: tuple[Card, ...]) -> tuple[str, ...]:
    return SIDE_BETS["21+3"].lines_made(cards)


def uses_up_card(kind: str) -> bool:
    return kind in SIDE_BETS and SIDE_BETS[kind].uses_up_card


@lru_cache(maxsize=8192)
def _readings(
    bet: SideBet, cards: tuple[Card, ...], dealer_blackjack: bool
) -> tuple[tuple[str, ...], ...]:
    """The lines made under every way of filling in the suits that the feed left out.

    A condition asks only whether suits are alike, so two suits among those cards show every case.
    """
    unknown = [place for place, card in enumerate(cards) if len(card) == 1]
    readings = {
        tuple(
            card if place not in unknown else card + (first if place == unknown[0] else rest)
            for place, card in enumerate(cards)
        )
        for first, rest in product(SUITS, SUITS)
    }
    return tuple(sorted({bet.lines_made(reading, dealer_blackjack) for reading in readings}))


def turns_on_blackjack(offer: Offer, cards: tuple[Card, ...]) -> bool:
    """Whether these cards are paid otherwise if the dealer has a blackjack."""
    return _readings(offer.bet, cards, True) != _readings(offer.bet, cards, False)


def side_bet_line(
    kind: str, stake: int, cards: tuple[Card, ...], rules: Rules, dealer_blackjack: bool = False
) -> Line:
    if offer := rules.offer(kind):
        return judged_line(offer, stake, cards, rules, dealer_blackjack)
    if kind in rules.side_bets:
        return Line(kind, None, stake, None, "unaudited")
    return Line(kind, None, stake, stake, "not_offered")


def judged_line(
    offer: Offer, stake: int, cards: tuple[Card, ...], rules: Rules, dealer_blackjack: bool
) -> Line:
    kind = offer.bet.kind
    readings = _readings(offer.bet, cards, dealer_blackjack)
    if not any(readings):
        return Line(kind, None, stake, 0, "side_lost")
    (pays, line), *others = map(offer.best, readings)
    if any(other != pays for other, _ in others):
        return Line(kind, None, stake, None, "unaudited")
    if pays == 0:
        return Line(kind, None, stake, 0, "side_lost")
    owed = stake + rules.winnings(stake, pays.numerator, pays.denominator)
    values: Values = {"name" if offer.is_own else "line": line, "pays": write_pay(pays)}
    return Line(kind, None, stake, owed, "side_won", values)
