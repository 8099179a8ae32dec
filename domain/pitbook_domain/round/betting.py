"""Stakes: placing and withdrawing them, limits, insurance, even money, cash-outs."""

from pitbook_domain.cards import is_ace
from pitbook_domain.events import (
    BetPlaced,
    BetWithdrawn,
    CashedOut,
    EvenMoneyTaken,
    InsuranceDeclined,
    InsuranceTaken,
)
from pitbook_domain.money import Unit, minor
from pitbook_domain.round.free_stakes import free_line
from pitbook_domain.round.hands import Hand
from pitbook_domain.round.play import Bettor, Box, Play
from pitbook_domain.round.verdict import Line, Purse, Stake, naming_unit


def place(play: Play, event: BetPlaced) -> None:
    box, kind = play.boxes.get(event.box), event.kind
    bettor = box.bettor(event.player) if box else None
    unit = bettor.unit if bettor else None
    if event.currency is not None and event.currency != (unit or play.unit).code:
        unit = Unit.of_stored(event.currency, event.amount)
        if bettor is not None:
            values = play.who(bettor) | naming_unit(unit) | {"amount": minor(event.amount)}
            money = (bettor.unit or play.unit).code
            play.flag("stray_event", event.id, "other_currency", money=money, **values)
            return
    amount = play.amount(event, event.amount, unit)
    if amount == 0:
        return
    bettor = bettor or _seat(play, event, unit)
    is_free = event.funding == "free"
    if not is_free:
        play.put_up(event, bettor, amount)
    if not play.betting_closed:
        bettor.stakes[kind] = bettor.stakes.get(kind, 0) + amount
        bettor.placed_by[kind] = event.id
        if is_free:
            bettor.add_free(kind, amount)
        return
    if is_free:
        bettor.returned.append(free_line(kind, None, amount, 0, "free_returned"))
    else:
        bettor.late[kind] = bettor.late.get(kind, 0) + amount
        bettor.returned.append(Line(kind, None, amount, amount, "late_stake"))
    play.flag("late_bet", event.id, "placed", amount=amount, **play.who(bettor))


def withdraw(play: Play, event: BetWithdrawn) -> None:
    kind, bettor = event.kind, play.bettor_of(event, event.player)
    if bettor is None or not (amount := play.amount(event, event.amount, bettor.unit)):
        return
    own = bettor.stakes.get(kind, 0) - bettor.free_of(kind)
    # Before the first card a free stake may go back too, after the bettor's own.
    more = bettor.late.get(kind, 0) if play.betting_closed else bettor.free_of(kind)
    if amount > own + more:
        play.flag("stray_event", event.id, "over_withdrawn", amount=amount, **play.who(bettor))
    elif play.betting_closed:
        bettor.late[kind] = bettor.late.get(kind, 0) - amount
        play.late_withdrawals.append(Stake(event.seq, bettor.box, bettor.player, amount))
        play.flag("late_bet", event.id, "withdrawn", amount=amount, **play.who(bettor))
    else:
        if own:
            play.put_up(event, bettor, -min(amount, own))
        if amount > own:
            bettor.add_free(kind, own - amount)
        bettor.stakes[kind] -= amount
        bettor.placed_by[kind] = event.id
        if bettor.stakes[kind] == 0:
            del bettor.stakes[kind]
        if not (bettor.stakes or bettor.added or bettor.returned):
            _unseat(play, bettor)


def _seat(play: Play, event: BetPlaced, unit: Unit | None) -> Bettor:
    number, player = event.box, event.player
    box = play.boxes.get(number)
    if box is None:
        box = play.boxes[number] = Box(number, [Hand()])
    bettor = box.bettors[player] = play.bettors[number, player] = Bettor(number, player)
    if unit or event.brand or event.reference or event.funding != "cash":
        bettor.unit, bettor.purse = unit, Purse(unit, event.brand, event.funding, event.reference)
        play.has_purses = True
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
            elif bettor.unit is not None:
                continue
            elif least and stake < minor(least):
                values = {"amount": stake, "limit": minor(least), **play.who(bettor)}
                play.flag("bet_outside_limits", event, "below", **values)
            elif most and stake > minor(most):
                values = {"amount": stake, "limit": minor(most), **play.who(bettor)}
                play.flag("bet_outside_limits", event, "above", **values)


def insure(play: Play, event: InsuranceTaken) -> None:
    bettor = play.bettor_of(event, event.player)
    if bettor is None or not (amount := play.amount(event, event.amount, bettor.unit)):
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


def cash_out(play: Play, event: CashedOut) -> None:
    bettor = play.bettor_of(event, event.player)
    if bettor is None:
        return
    hands = [hand for hand in play.boxes[event.box].hands if bettor.rides_on(hand.number)]
    is_decided = bettor.even_money or all(hand.is_bust or hand.surrendered for hand in hands)
    if is_decided or play.dealers_turn or not play.betting_closed:
        play.flag("stray_event", event.id, "cash_out", **play.who(bettor))
    else:
        bettor.cashed_out = play.amount(event, event.amount, bettor.unit)


def _offer_fault(play: Play, box: Box) -> str | None:
    """Insurance and even money are offered against an ace, before the box or the dealer plays."""
    if play.dealer.up is None or not is_ace(play.dealer.up):
        return "no_ace"
    if box.acted or play.dealers_turn:
        return "too_late"
    return None
