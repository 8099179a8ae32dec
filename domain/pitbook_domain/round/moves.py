"""A hand's moves: hit, stand, double, split and surrender, and when the rules allow each."""

from pitbook_domain.cards import is_ace, points
from pitbook_domain.events import MAX_HAND, Doubled, HandEvent, Hit, Split, Stood, Surrendered
from pitbook_domain.round.dealing import why_closed
from pitbook_domain.round.free_stakes import is_free_double, is_free_split
from pitbook_domain.round.hands import Hand
from pitbook_domain.round.play import Bettor, Box, Play
from pitbook_domain.round.verdict import Line
from pitbook_domain.rules import Rules

# Each one is a pass over the box's bettors, so this bound keeps the fold linear in them.
MAX_DOUBLES_AND_SPLITS = MAX_HAND

_DOUBLE_TOTALS = {"9-11": (9, 10, 11), "10-11": (10, 11)}


def hit(play: Play, event: Hit) -> None:
    hand = play.hand_of(event)
    if hand and why_closed(play, hand) is None:
        hand.asked = play.boxes[event.box].acted = True


def stand(play: Play, event: Stood) -> None:
    if hand := play.hand_of(event):
        hand.stood = True
        if not hand.is_blackjack:
            play.boxes[event.box].acted = True


def surrender(play: Play, event: Surrendered) -> None:
    hand = play.hand_of(event)
    if hand is None or _is_ignored(play, event, hand, "illegal_surrender"):
        return
    if fault := _surrender_fault(hand, play):
        play.flag("illegal_surrender", event.id, fault, **play.where(event))
    hand.surrendered = play.boxes[event.box].acted = True
    if play.rules.surrender == "late":
        play.played_on = play.played_on or event.id


def double(play: Play, event: Doubled) -> None:
    hand = play.hand_of(event)
    if hand is None or _is_one_too_many(play, event, "illegal_double"):
        return
    box = play.boxes[event.box]
    stakes, is_free = _second_stakes(play, box, event), is_free_double(hand, play.rules)
    over_stake = False
    if event.amount is not None and (holder := box.bettor(None)):
        amount = play.amount(event, event.amount, holder.unit)
        stakes = [(bettor, amount if bettor is holder else stake) for bettor, stake in stakes]
        over_stake = amount > holder.first_stake
    if _is_ignored(play, event, hand, "illegal_double"):
        _return(play, event, [] if is_free else stakes, "double_ignored")
        return
    if fault := _double_fault(hand, play.rules) or ("over_stake" if over_stake else None):
        values = {"total": hand.total, "allowed": play.rules.double_on} if fault == "total" else {}
        play.flag("illegal_double", event.id, fault, **values, **play.where(event))
    _add(play, event, stakes, hand.number, is_free)
    hand.doubled = True
    hand.size = max(len(hand.cards) + 1, 2)


def split(play: Play, event: Split) -> None:
    hand = play.hand_of(event)
    if hand is None or _is_one_too_many(play, event, "illegal_split"):
        return
    box = play.boxes[event.box]
    stakes, is_free = _second_stakes(play, box, event), is_free_split(hand, play.rules)
    if _is_ignored(play, event, hand, "illegal_split"):
        _return(play, event, [] if is_free else stakes, "split_ignored")
        return
    if len(hand.cards) != 2:
        play.hold("illegal_split", event.id, "not_two_cards", **play.where(event))
    elif fault := _split_fault(box, hand, play.rules):
        play.flag("illegal_split", event.id, fault, **play.where(event))
    box.hands.append(_part(hand, len(box.hands) + 1, play.rules))
    _add(play, event, stakes, len(box.hands), is_free)


def _surrender_fault(hand: Hand, play: Play) -> str | None:
    if play.rules.surrender == "none":
        return "not_offered"
    if len(hand.cards) != 2 or hand.from_split or hand.doubled or hand.stood:
        return "not_first_move"
    if not play.rules.surrender_against_ace and play.dealer.up and is_ace(play.dealer.up):
        return "against_ace"
    return None


def _double_fault(hand: Hand, rules: Rules) -> str | None:
    if len(hand.cards) != 2:
        return "not_two_cards"
    if hand.stood or hand.size:
        return "closed"
    if hand.from_split and not rules.double_after_split:
        return "after_split"
    totals = _DOUBLE_TOTALS.get(rules.double_on)
    if totals and hand.is_known and hand.total not in totals:
        return "total"
    return None


def _split_fault(box: Box, hand: Hand, rules: Rules) -> str | None:
    first, second = hand.cards
    if hand.stood or hand.doubled:
        return "closed"
    if len(box.hands) >= rules.max_hands:
        return "too_many_hands"
    if not hand.is_known:
        return None
    if points(first) != points(second):
        return "not_a_pair"
    if rules.split_by == "rank" and first[0] != second[0]:
        return "not_one_rank"
    if hand.split_aces and not rules.resplit_aces:
        return "aces_again"
    return None


def _part(hand: Hand, number: int, rules: Rules) -> Hand:
    """Move a hand's second card to a new hand."""
    aces = len(hand.cards) == 2 and all(map(is_ace, hand.cards))
    other = Hand(number, hand.cards[1:2])
    del hand.cards[1:2]
    if 1 in hand.face_down:
        other.face_down[0] = hand.face_down.pop(1)
    hand.face_down = {max(place - 1, 0): event for place, event in hand.face_down.items()}
    for half in (hand, other):
        half.from_split, half.split_aces = True, aces
        half.stood = half.asked = half.is_full = False
        if not half.doubled:
            half.size = 2 if aces and rules.split_aces_one_card else None
        half.recount()
    return other


def _is_ignored(play: Play, event: HandEvent, hand: Hand, code: str) -> bool:
    """A move on a hand whose play is over is flagged, and changes nothing."""
    if hand.is_bust:
        why = "bust"
    elif play.dealers_turn:
        why = "dealers_turn"
    elif hand.surrendered:
        why = "surrendered"
    elif hand.is_full:
        why = "charlie"
    else:
        return False
    play.flag(code, event.id, why, **play.where(event))
    return True


def _is_one_too_many(play: Play, event: HandEvent, code: str) -> bool:
    box = play.boxes[event.box]
    box.doubles_and_splits += 1
    if box.doubles_and_splits <= MAX_DOUBLES_AND_SPLITS:
        return False
    play.hold(code, event.id, "endless", box=box.number, number=MAX_DOUBLES_AND_SPLITS)
    return True


def _second_stakes(play: Play, box: Box, event: Doubled | Split) -> list[tuple[Bettor, int]]:
    """Who follows a double or a split, and with what stake. The holder always follows.

    At a shared table the true holder may be out of sight, so there `players` names all who do.
    """
    holder = box.bettor(None)
    if play.shared and holder and holder.player is not None:
        holder = None
    following = None if event.players is None else set(event.players)
    return [
        (bettor, bettor.first_stake)
        for bettor in box.bettors.values()
        if (following is None or bettor is holder or bettor.player in following)
        and bettor.rides_on(event.hand)
        and not bettor.even_money
    ]


def _add(
    play: Play, event: HandEvent, stakes: list[tuple[Bettor, int]], hand: int, is_free: bool
) -> None:
    play.boxes[event.box].acted = True
    play.played_on = play.played_on or event.id
    for bettor, stake in stakes:
        if stake:
            bettor.added[hand] = bettor.added.get(hand, 0) + stake
            if is_free:
                bettor.add_free(hand, stake)
            else:
                play.put_up(event, bettor, stake)


def _return(play: Play, event: HandEvent, stakes: list[tuple[Bettor, int]], why: str) -> None:
    for bettor, stake in stakes:
        if stake:
            bettor.returned.append(Line("main", event.hand, stake, stake, why))
            play.put_up(event, bettor, stake)
