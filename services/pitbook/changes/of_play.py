"""The changes that a batch of play makes, from the rounds that settling has just reckoned."""

from collections.abc import Iterator, Sequence
from operator import itemgetter
from typing import cast

from pitbook.changes.announcing import News, announce
from pitbook.changes.answers import ChangeData, ChangedSums, ChangeType
from pitbook.log.database import Connection
from pitbook.rounds.progress import Progress
from pitbook_domain.book_events import CashierPaid
from pitbook_domain.events import PayoutMade
from pitbook_domain.money import Unit, minor
from pitbook_domain.round.reckoning import Bet, Reckoning, judged_through, reckoned_before
from pitbook_domain.round.verdict import Verdict

# After the position in the table's stream at which it happened.
_Dated = tuple[int, News]
_Payout = PayoutMade | CashierPaid
# A bet's box, player and currency.
_BetKey = tuple[int, str | None, Unit]


def announce_play(connection: Connection, progress: Sequence[Progress]) -> None:
    announce(connection, [news for own in progress if not own.is_replay for news in news_of(own)])


def news_of(own: Progress) -> list[News]:
    """What a batch changed at one table, in the order in which it happened."""
    dated: list[_Dated] = []
    for reckoning in own.reckonings:
        stood = own.stood.get(reckoning.dossier.round, ())
        if stood or reckoning.status != "open":
            # Nothing is told of a round until it is first settled or held, and then all of it is.
            dated += _of_round(reckoning, stood, own.events[0].seq if stood else 0)
    return [news for _, news in sorted(dated, key=itemgetter(0))]


def _of_round(reckoning: Reckoning, stood: Sequence[Verdict], start: int) -> Iterator[_Dated]:
    """What happened from `start` on: its settlements, its payouts, and what those leave due."""
    dossier = reckoning.dossier
    settlements = _settlements(reckoning, stood, start)
    yield from settlements
    payouts = [
        event
        for event in dossier.events
        if (type(event) is PayoutMade or type(event) is CashierPaid)
        and event.seq >= start
        and minor(event.amount)
    ]
    first_told = 0 if stood else settlements[0][0]
    for payout in payouts:
        yield max(payout.seq, first_told), ("payout.made", _payout(payout, reckoning))
    if reckoning.verdict.is_decided:
        if stood and stood[-1].is_decided:
            told = reckoned_before(dossier, start, stood[-1])
            bets = _due_anew(told, reckoning, payouts, is_resettled=bool(settlements))
        else:
            bets = [bet for bet in reckoning.bets if bet.due]
        for bet in bets:
            seq = max(judged_through(dossier), dossier.events[-1].seq)
            yield seq, ("bet.due", _bet(reckoning, bet))


def _settlements(reckoning: Reckoning, stood: Sequence[Verdict], start: int) -> list[_Dated]:
    """One for each, even where a worker reaches several at once. A hold that is over gives none."""
    stages = [
        reckoned_before(reckoning.dossier, seq, verdict)
        for seq, verdict in reckoning.earlier
        if seq > start and verdict.is_decided
    ]
    was_decided = any(verdict.is_decided for verdict in stood)
    found: list[_Dated] = []
    for stage in (*stages, reckoning):
        through = judged_through(stage.dossier)
        if through >= start and stage.status != "open":
            # A first settlement comes at the round's end, whatever came late after that.
            seq = through if stood or found else stage.verdict.ended or through
            found.append((seq, (_type_of(stage.verdict, was_decided), _round(stage))))
            was_decided, start = was_decided or stage.verdict.is_decided, through + 1
    return found


def _type_of(verdict: Verdict, was_decided: bool) -> ChangeType:
    if not verdict.is_decided:
        return "round.held"
    return "round.resettled" if was_decided else "round.settled"


def _due_anew(
    told: Reckoning, now: Reckoning, payouts: Sequence[_Payout], *, is_resettled: bool
) -> list[Bet]:
    """The bets whose last `bet.due` no longer holds.

    The same amount can be due anew: it was paid, and an amendment then made it due again.
    """
    before, after = _by_key(told), _by_key(now)
    paid = [now.bet(payout.box, payout.player) for payout in payouts]
    # A payout tells of a bet that it pays off. Nothing else would tell of one that is called off.
    called_off = [
        after.get(key) or Bet(bet.box, bet.player, 0, 0, 0, 0, [], key[2], bet.brand)
        for key, bet in before.items()
        if is_resettled and bet.due and not (key in after and after[key].due)
    ]
    return called_off + [
        bet
        for key, bet in after.items()
        if bet.due
        and (key not in before or bet in paid or _bet(told, before[key]) != _bet(now, bet))
    ]


def _by_key(reckoning: Reckoning) -> dict[_BetKey, Bet]:
    return {(bet.box, bet.player, bet.unit or reckoning.setup.unit): bet for bet in reckoning.bets}


def _round(reckoning: Reckoning) -> ChangeData:
    dossier, unit, is_decided = (
        reckoning.dossier,
        reckoning.setup.unit,
        reckoning.verdict.is_decided,
    )
    by_unit: dict[Unit, list[Bet]] = {unit: []}
    for bet in reckoning.bets:
        by_unit.setdefault(bet.unit or unit, []).append(bet)
    own, *others = (_sums(each, bets, is_decided) for each, bets in by_unit.items())
    data: ChangeData = {
        "table": dossier.table,
        "round": dossier.round,
        "day": reckoning.day,
        "status": reckoning.status,
    }
    data.update(cast(ChangeData, own))
    if others:
        data["other_currencies"] = others
    return data


def _sums(unit: Unit, bets: Sequence[Bet], is_decided: bool) -> ChangedSums:
    staked = owed = paid = 0
    for bet in bets:
        staked += bet.staked
        owed += bet.owed or 0
        paid += bet.paid
    return {
        "currency": unit.code,
        "staked": unit.write(staked),
        "owed": unit.write(owed) if is_decided else None,
        "paid": unit.write(paid),
        "due": unit.write(owed - paid) if is_decided else None,
    }


def _bet(reckoning: Reckoning, bet: Bet) -> ChangeData:
    sums = _sums(bet.unit or reckoning.setup.unit, (bet,), True)
    return {
        "table": reckoning.dossier.table,
        "round": reckoning.dossier.round,
        "box": bet.box,
        "player": bet.player,
        "brand": bet.brand,
        "payouts": reckoning.setup.payouts,
        **cast(ChangeData, sums),
    }


def _payout(payout: _Payout, reckoning: Reckoning) -> ChangeData:
    bet = reckoning.bet(payout.box, payout.player)
    by_cashier = payout if isinstance(payout, CashierPaid) else None
    return {
        "id": payout.id,
        "table": payout.table,
        "round": payout.round,
        "box": payout.box,
        "player": bet.player if bet else payout.player,
        "by": "cashier" if by_cashier else "dealer",
        "currency": ((bet and bet.unit) or reckoning.setup.unit).code,
        "amount": payout.amount,
        "reference": by_cashier.reference if by_cashier else None,
        "reconciliation": by_cashier.reconciliation if by_cashier else None,
    }
