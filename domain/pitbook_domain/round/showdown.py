"""The end of a round: what the dealer has, and whether every stake can be decided."""

from typing import NamedTuple

from pitbook_domain.cards import HIDDEN, Card, count
from pitbook_domain.offers import Offer
from pitbook_domain.round.hands import Hand, must_draw
from pitbook_domain.round.play import Bettor, Box, Play, naming_hand
from pitbook_domain.round.side_bets import turns_on_blackjack
from pitbook_domain.rules import Rules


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
    must_finish = any_live or (play.rules.dealer_finishes and _side_bet_rides_on_dealer(play))
    cards = _dealers_play(play, end) if must_finish else play.dealer.cards
    return Showdown(cards, count(cards).total, bool(blackjack))


def is_backed(box: Box, hand: Hand) -> bool:
    """Whether a main stake rides on a hand. A box may hold only side bets, or late ones."""
    for bettor in box.bettors.values():
        if bettor.cashed_out is None and bettor.stake_on(hand.number):
            return True
    return False


def cards_seen_by(offer: Offer, play: Play, box: Box, dealer: list[Card]) -> tuple[Card, ...]:
    if offer.bet.cards == "dealer":
        return tuple(dealer)
    if offer.bet.uses_up_card and play.dealer.up:
        return (*box.opening, play.dealer.up)
    return tuple(box.opening)


def _offers_on(play: Play, box: Box) -> list[Offer]:
    kinds = {kind for bettor in box.bettors.values() for kind in bettor.stakes}
    return [offer for kind in kinds if kind != "main" and (offer := play.rules.offer(kind))]


def _side_bet_rides_on_dealer(play: Play) -> bool:
    rules = play.rules
    riding = {kind for kind, offer in rules.offers.items() if offer.bet.cards == "dealer"}
    # With none that can be judged, the table's rule can only be about those that cannot.
    riding = riding or {kind for kind, listed in rules.side_bets.items() if listed is None}
    return any(kind in riding for bettor in play.bettors.values() for kind in bettor.stakes)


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
        offer.bet.cards != "dealer" and (not has_opening or offer.bet.uses_up_card)
        for offer in _offers_on(play, box)
    )


def _turns_on_dealers_blackjack(play: Play, box: Box) -> bool:
    return any(
        bettor.insurance
        or (bettor.cashed_out is None and _main_turns_on_it(bettor, box, play.rules))
        for bettor in box.bettors.values()
    ) or any(
        offer.bet.asks_dealer_blackjack
        and offer.bet.cards != "dealer"
        and not _side_bet_lacks_card(play, box)
        and turns_on_blackjack(offer, cards_seen_by(offer, play, box, []))
        for offer in _offers_on(play, box)
    )


def _main_turns_on_it(bettor: Bettor, box: Box, rules: Rules) -> bool:
    first = box.hands[0]
    if bettor.added and rules.dealer_blackjack_takes == "original":
        return True
    if any(
        hand.is_full and not hand.is_bust and bettor.stake_on(hand.number) for hand in box.hands
    ):
        return True
    if not bettor.first_stake:
        return False
    if first.surrendered:
        return rules.surrender == "late"
    return first.is_blackjack and not bettor.even_money
