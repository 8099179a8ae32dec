"""Where a round's decisions depart from basic strategy. A departure is no fault: it is a lead."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from pitbook_domain import events as sent
from pitbook_domain.cards import Card, is_ace, points
from pitbook_domain.odds.game import TEN, Move, game_of
from pitbook_domain.odds.strategy import open_moves
from pitbook_domain.round.dealing import why_closed
from pitbook_domain.round.fold import advance, fold
from pitbook_domain.round.hands import Hand
from pitbook_domain.round.play import Box, Play
from pitbook_domain.rules import Rules

_MOVES: dict[type, Move] = {
    sent.Hit: "hit",
    sent.Stood: "stand",
    sent.Doubled: "double",
    sent.Split: "split",
    sent.Surrendered: "surrender",
}


class Departure(NamedTuple):
    # The move's event or, where the feed left that out, the event from which it is inferred.
    event: str
    box: int
    hand: int
    cards: tuple[Card, ...]
    up_card: Card
    # A move; or "insurance" and "even_money", against which "decline" is advised.
    played: str
    advised: str
    # What it loses on average against the advised move, as a part of the stake.
    cost: float


def departures(rules: Rules, events: Sequence[sent.RoundEvent]) -> list[Departure]:
    """The departures in a round's events, which must be masked while the round is open."""
    whole = fold(rules, events)
    # A dealer who peeks and finds a blackjack gives nobody a turn.
    had_turns = rules.hole_card != "peek" or not whole.dealer.has_blackjack(rules)
    play = Play(rules, whole.learned)
    found: list[Departure] = []
    for event in events:
        if play.dealers_turn or play.end or play.held:
            break
        if isinstance(event, sent.BoxEvent):
            numbers = event.box_numbers if isinstance(event, sent.CardDealt) else (event.box,)
            for box in filter(None, map(play.boxes.get, numbers)):
                found.extend(_decided_by(play, event, box))
        advance(play, [event])
        if had_turns and (play.dealers_turn or isinstance(play.end, sent.RoundEnded)):
            found.extend(_left_standing(play, event.id))
    return found


def _decided_by(play: Play, event: sent.BoxEvent, box: Box) -> Iterator[Departure]:
    hands = box.hands
    if isinstance(event, sent.Hit | sent.Stood) and event.cause:
        # The system moved, so the player decided nothing.
        return
    if isinstance(event, sent.InsuranceTaken | sent.EvenMoneyTaken):
        yield from _insured(play, event, hands[0])
    elif isinstance(event, sent.HandEvent) and event.hand <= len(hands):
        hand = hands[event.hand - 1]
        is_draw = isinstance(event, sent.CardDealt) and event.to == "player"
        move = "hit" if is_draw and hand.total < 21 else _MOVES.get(type(event))
        if move and _has_choice(play, hand):
            yield from _compared(play, event.id, box, hand, move)


def _left_standing(play: Play, event: str) -> Iterator[Departure]:
    for box in play.boxes.values():
        for hand in box.hands:
            if not (hand.stood or hand.doubled or hand.surrendered or hand.awaits_card):
                yield from _compared(play, event, box, hand, "stand")


def _has_choice(play: Play, hand: Hand) -> bool:
    return not (hand.awaits_card or hand.doubled or why_closed(play, hand))


def _is_charted(box: Box, hand: Hand) -> bool:
    """The chart is for a holder whose own stake is still in play."""
    if not box.bettors or box.holder.free_of("main") or box.holder.cashed_out is not None:
        return False
    return hand.is_known and not hand.is_bust


def _compared(play: Play, event: str, box: Box, hand: Hand, move: Move) -> Iterator[Departure]:
    up = play.dealer.up
    if up is None or not _is_charted(box, hand):
        return
    moves = open_moves(play.rules, hand.cards, up, hands=len(box.hands), number=hand.number)
    advised = next(iter(moves))
    # A move that the rules forbid is the judge's to flag.
    if move in moves and move != advised:
        cost = moves[advised] - moves[move]
        yield Departure(event, box.number, hand.number, tuple(hand.cards), up, move, advised, cost)


def _insured(play: Play, event: sent.BoxEvent, hand: Hand) -> Iterator[Departure]:
    up = play.dealer.up
    if up is None or not is_ace(up) or not hand.is_known or len(hand.cards) != 2:
        return
    game = game_of(play.rules)
    tens = game.shoe[TEN - 1] - sum(points(card) == TEN for card in hand.cards)
    blackjack = tens / (sum(game.shoe) - 3)
    if isinstance(event, sent.InsuranceTaken):
        played, cost = "insurance", (1 - 3 * blackjack) / 2
    else:
        played, cost = "even_money", hand.is_blackjack * game.blackjack_pays * (1 - blackjack) - 1
    # Where a blackjack pays 6:5, even money is the better choice.
    if cost > 0:
        yield Departure(event.id, event.box, 1, tuple(hand.cards), up, played, "decline", cost)
