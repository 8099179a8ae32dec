"""Final hands dealt out again, in the usual order. Histories and the entry page both use this."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from pitbook_domain.cards import Card, count
from pitbook_domain.catalogue import Fields

# A card, or a move such as {"type": "doubled"}.
Step = Card | Fields


@dataclass(slots=True)
class FinalHand:
    """It starts with a card."""

    steps: list[Step]
    # Who followed the split that made it. None is everyone.
    players: list[str] | None = None


@dataclass(slots=True)
class FinalBet:
    """One player's first stake of one kind on a box, and all that came back on it."""

    box: int
    player: str | None
    amount: str | None
    paid: str | None = None
    kind: str = "main"
    even_money: bool = False
    cashed_out: str | None = None
    # Further fields of the event that places it.
    details: Fields = field(default_factory=dict)


@dataclass(slots=True)
class FinalRound:
    # A box's first main bet is its holder's.
    bets: list[FinalBet] = field(default_factory=list)
    # By box. Two hands or more are a split.
    hands: dict[int, list[FinalHand]] = field(default_factory=dict)
    # The up card first.
    dealer: list[Card] = field(default_factory=list)


def deal_again(final: FinalRound) -> list[Fields]:
    """The round's events, without ids, times, table or round."""
    bets = sorted(final.bets, key=lambda bet: bet.kind != "main")
    events = [_placed(bet) for bet in bets if bet.kind != "insurance"]
    events += [_card(box, 1, hands[0].steps[0]) for box, hands in final.hands.items()]
    events += _to_dealer(final.dealer[:1])
    for box, hands in final.hands.items():
        events += [_card(box, 1, card) for card in _second_card(hands)]
    events += [_placed(bet) for bet in bets if bet.kind == "insurance"]
    events += [_by(bet, "even_money_taken") for bet in bets if bet.even_money]
    cash_outs: dict[int, list[Fields]] = {}
    for bet in bets:
        if bet.cashed_out:
            cash_outs.setdefault(bet.box, []).append(_by(bet, "cashed_out", amount=bet.cashed_out))
    for box, hands in final.hands.items():
        played = list(_play(box, hands))
        if box in cash_outs and _is_lost(hands[-1]):
            # Another bettor played on. Nobody is offered anything for a hand that is over.
            played[-1:-1] = cash_outs.pop(box)
        events += played
    events += [event for left in cash_outs.values() for event in left]
    events += _to_dealer(final.dealer[1:])
    events += [_by(bet, "payout_made", amount=bet.paid, kind=bet.kind) for bet in bets if bet.paid]
    return [*events, {"type": "round_ended"}]


def with_double(cards: Sequence[Card], **details: object) -> list[Step]:
    """A double takes one card, so it came before the last, unless that card is missing."""
    place = max(len(cards) - 1, 2)
    return [*cards[:place], given(type="doubled", **details), *cards[place:]]


def given(**fields: object) -> Fields:
    return {name: value for name, value in fields.items() if value is not None}


def _placed(bet: FinalBet) -> Fields:
    if bet.kind == "insurance":
        return _by(bet, "insurance_taken", amount=bet.amount, **bet.details)
    return _by(bet, "bet_placed", amount=bet.amount, kind=bet.kind, **bet.details)


def _by(bet: FinalBet, type: str, /, **fields: object) -> Fields:
    return given(type=type, box=bet.box, player=bet.player, **fields)


def _is_lost(hand: FinalHand) -> bool:
    """Whether it ended by a bust or a surrender."""
    if not isinstance(last := hand.steps[-1], str):
        return bool(last["type"] == "surrendered")
    return count([card for card in hand.steps if isinstance(card, str)]).total > 21


def _second_card(hands: list[FinalHand]) -> list[Step]:
    """The card that completed the opening hand: after a split it starts the second hand."""
    if len(hands) > 1:
        return hands[1].steps[:1]
    return [card for card in hands[0].steps[1:2] if isinstance(card, str)]


def _play(box: int, hands: list[FinalHand]) -> Iterator[Fields]:
    for number, hand in enumerate(hands[1:], 2):
        if number > 2:
            yield _card(box, 1, hand.steps[0])
        yield given(type="split", box=box, hand=1, players=hand.players)
    already_dealt = 1 if len(hands) > 1 else 1 + len(_second_card(hands))
    for number, hand in enumerate(hands, 1):
        for step in hand.steps[already_dealt:]:
            if isinstance(step, str):
                yield _card(box, number, step)
            else:
                yield {**step, "box": box, "hand": number}


def _card(box: int, hand: int, card: Step) -> Fields:
    return {"type": "card_dealt", "to": "player", "box": box, "hand": hand, "card": card}


def _to_dealer(cards: Sequence[Card]) -> list[Fields]:
    return [{"type": "card_dealt", "to": "dealer", "card": card} for card in cards]
