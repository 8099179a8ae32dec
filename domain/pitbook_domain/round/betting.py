"""Stakes: placing and withdrawing them, the table's limits, insurance and even money."""

from pitbook_domain.cards import is_ace
from pitbook_domain.events import (
    BetPlaced,
    BetWithdrawn,
    EvenMoneyTaken,
    InsuranceDeclined,
    InsuranceTaken,
)
from pitbook_domain.money import minor
from pitbook_domain.round.hands import Hand
from pitbook_domain.round.play import Bettor, Box, Play
from pitbook_domain.round.verdict import Line, Stake


def place(play: Play, event: BetPlaced) -> None:
    amount, kind = minor(event.amount), event.kind
    if amount == 0:
        return
    bettor = _seat(play, event.box, event.player)
    play.put_up(event, bettor, amount)
    if play.betting_closed:
        bettor.late[kind] = bettor.late.get(kind, 0) + amount
        bettor.returned.append(Line(kind, None, amount, amount, "late_stake"))
        play.flag("late_bet", event.id, "placed", amount=amount, **play.who(bettor))
    else:
        bettor.stakes[kind] = bettor.stakes.get(kind, 0) + amount
        bettor.placed_by[kind] = event.id


def withdraw(play: Play, event: BetWithdrawn) -> None:
    amount, kind = minor(event.amount), event.kind
    bettor = play.bettor_of(event, event.player)
    if bettor is None or amount == 0:
        return
    if amount > bettor.stakes.get(kind, 0) + bettor.late.get(kind, 0):
        play.flag("stray_event", event.id, "over_withdrawn", amount=amount, **play.who(bettor))
    elif play.betting_closed:
        bettor.late[kind] = bettor.late.get(kind, 0) - amount
        play.late_withdrawals.append(Stake(event.seq, bettor.box, bettor.player, amount))
        play.flag("late_bet", event.id, "withdrawn", amount=amount, **play.who(bettor))
    else:
        play.put_up(event, bettor, -amount)
        bettor.stakes[kind] -= amount
        bettor.placed_by[kind] = event.id
        if bettor.stakes[kind] == 0:
            del bettor.stakes[kind]
        if not (bettor.stakes or bettor.added or bettor.returned):
            _unseat(play, bettor)


def _seat(play: Play, number: int, player: str | None) -> Bettor:
    box = play.boxes.get(number)
    if box is None:
        box = play.boxes[number] = Box(number, [Hand()])
    elif seated := box.bettor(player):
        return seated
    bettor = box.bettors[player] = play.bettors[number, player] = Bettor(number, player)
    return bettor


def _unseat(play: Play, bettor: Bettor) -> None:
    box = play.boxes[bettor.box]
    del box.bettors[bettor.player], play.bettors[bettor.box, bettor.player]
    if not box.bettors:
        del play.boxes[bettor.box]


def close_betting(play: Play) -> None:
    """The first card fixes the stakes, so this is when they meet the table's rules."""
    play.betting_closed = True
    least, most = play.rules.min_bet, play.rules.max_bet
    for bettor in play.bettors.values():
        for kind, stake in bettor.stakes.items():
            event = bettor.placed_by[kind]
            if kind != "main":
                if kind not in play.rules.side_bets:
                    play.flag("bet_not_offered", event, "unlisted", kind=kind, **play.who(bettor))
            elif least and stake < minor(least):
                values = {"amount": stake, "limit": minor(least), **play.who(bettor)}
                play.flag("bet_outside_limits", event, "below", **values)
            elif most and stake > minor(most):
                values = {"amount": stake, "limit": minor(most), **play.who(bettor)}
                play.flag("bet_outside_limits", event, "above", **values)


def insure(play: Play, event: InsuranceTaken) -> None:
    amount = minor(event.amount)
    bettor = play.bettor_of(event, event.player)
    if bettor is None or amount == 0:
        return
    play.put_up(event, bettor, amount)
    fault = _offer_fault(play, play.boxes[event.box]) if play.rules.insurance else "not_offered"
    accepted = 0 if fault else min(amount, bettor.first_stake // 2 - bettor.insurance)
    bettor.insurance += accepted
    if excess := amount - accepted:
        why = "insurance_refused" if fault else "insurance_excess"
        bettor.returned.append(Line("insurance", None, excess, excess, why))
        values = {"amount": excess, "limit": bettor.first_stake // 2, **play.who(bettor)}
        play.flag("illegal_insurance", event.id, fault or "over_half", **values)


def decline_insurance(play: Play, event: InsuranceDeclined) -> None:
    play.bettor_of(event, event.player)


def take_even_money(play: Play, event: EvenMoneyTaken) -> None:
    bettor = play.bettor_of(event, event.player)
    if bettor is None or bettor.even_money:
        return
    box = play.boxes[event.box]
    hand = box.hands[0]
    fault = _offer_fault(play, box)
    if fault is None and hand.is_known and not hand.is_blackjack:
        fault = "no_blackjack"
    if fault:
        play.flag("illegal_insurance", event.id, f"even_money_{fault}", **play.who(bettor))
    else:
        bettor.even_money = True


def _offer_fault(play: Play, box: Box) -> str | None:
    """Insurance and even money are offered against an ace, before the box or the dealer plays."""
    if play.dealer.up is None or not is_ace(play.dealer.up):
        return "no_ace"
    if box.acted or play.dealers_turn:
        return "too_late"
    return None
