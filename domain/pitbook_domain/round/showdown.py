"""The end of a round: what the dealer has, and whether every stake can be decided."""

from typing import NamedTuple

from pitbook_domain.cards import HIDDEN, Card, count
from pitbook_domain.round.hands import Hand, must_draw
from pitbook_domain.round.play import Box, Play, naming_hand
from pitbook_domain.round.side_bets import uses_up_card


class Showdown(NamedTuple):
    """The dealer's hand as it counts."""

    cards: list[Card]
    total: int
    blackjack: bool


def show_down(play: Play, end: str) -> Showdown:
    """Flag the dealer's faults, and hold the round where a stake cannot be decided."""
    blackjack = play.dealer.has_blackjack(play.rules)
    if blackjack and play.rules.hole_card == "peek" and play.played_on:
        play.flag("missed_peek", play.played_on, "played_on")
    any_live = False
    for box in play.boxes.values():
        for hand in box.hands:
            if is_backed(box, hand):
                any_live = any_live or hand.is_live
                if _lacks_card(hand, bool(blackjack)):
                    play.hold("incomplete", end, "hand", **naming_hand(box, hand.number))
        if _side_bet_lacks_card(play, box):
            play.hold("incomplete", end, "side_bet", box=box.number)
        if blackjack is None and _turns_on_dealers_blackjack(play, box):
            play.hold("incomplete", end, "dealer")
    cards = _dealers_play(play, end) if any_live else play.dealer.cards
    return Showdown(cards, count(cards).total, bool(blackjack))


def is_backed(box: Box, hand: Hand) -> bool:
    """Whether a main stake rides on a hand. A box may hold only side bets, or late ones."""
    for bettor in box.bettors.values():  # noqa: SIM110 (runs for every hand; `any` is slower)
        if bettor.stake_on(hand.number):
            return True
    return False


def _dealers_play(play: Play, end: str) -> list[Card]:
    """The dealer's cards up to the first total on which the rules stand."""
    cards = play.dealer.cards
    for drawn in range(2, len(cards) + 1):
        hand = cards[:drawn]
        if HIDDEN in hand:
            break
        dealer = count(hand)
        if not must_draw(dealer, play.rules):
            if drawn < len(cards):
                why = "bust" if dealer.total > 21 else "standing"
                extra_card = play.dealer.events[drawn]
                play.flag("dealer_drew_on_stand", extra_card, why, total=dealer.total)
            return hand
        if drawn == len(cards):
            why = "soft_17" if dealer.total == 17 else "under_17"
            play.hold("dealer_stood_early", end, why, total=dealer.total)
    play.hold("incomplete", end, "dealer")
    return cards


def _lacks_card(hand: Hand, dealer_has_blackjack: bool) -> bool:
    if hand.is_bust or hand.surrendered:
        return False
    if dealer_has_blackjack:
        # All that matters then is whether the hand is a blackjack too.
        could_be_one = len(hand.cards) <= 2 and not (hand.from_split or hand.doubled)
        return could_be_one and (len(hand.cards) < 2 or not hand.is_known)
    return hand.awaits_card or not hand.is_known


def _side_bet_lacks_card(play: Play, box: Box) -> bool:
    has_opening = len(box.opening) == 2 and HIDDEN not in box.opening
    if has_opening and play.dealer.up:
        return False
    return any(
        play.rules.side_bets.get(kind) is not None and (not has_opening or uses_up_card(kind))
        for bettor in box.bettors.values()
        for kind in bettor.stakes
    )


def _turns_on_dealers_blackjack(play: Play, box: Box) -> bool:
    rules, first = play.rules, box.hands[0]
    late_surrender = rules.surrender == "late" and first.surrendered
    return any(
        bettor.insurance
        or (bettor.added and rules.dealer_blackjack_takes == "original")
        or (bettor.first_stake and late_surrender)
        or (bettor.first_stake and not bettor.even_money and _is_paid_as_blackjack(first))
        for bettor in box.bettors.values()
    )


def _is_paid_as_blackjack(hand: Hand) -> bool:
    return hand.is_blackjack and not hand.surrendered
