"""The changes that a batch of play makes, from the rounds that settling has just reckoned."""

from collections import Counter
from collections.abc import Iterator, Sequence
from operator import itemgetter
from typing import cast

from pitbook.changes.announcing import News, announce
from pitbook.changes.answers import ChangeData, ChangedSums, ChangeType
from pitbook.log.database import Connection
from pitbook.rounds.progress import Progress
from pitbook_domain.book_events import CashierPaid
from pitbook_domain.chart import accounts_of
from pitbook_domain.money import Unit
from pitbook_domain.postings import BetKey
from pitbook_domain.round.reckoning import Bet, Reckoning, judged_through
from pitbook_domain.round.verdict import Verdict

# After the position in the table's stream at which it happened.
_Dated = tuple[int, News]


def announce_play(connection: Connection, progress: Sequence[Progress]) -> None:
    news: list[News] = []
    for own in progress:
        if own.reckonings and not own.is_replay:
            news += map(itemgetter(1), sorted(_of_table(own), key=itemgetter(0)))
    announce(connection, news)


def _of_table(own: Progress) -> Iterator[_Dated]:
    start = own.events[0].seq
    if payouts := [event for event in own.events if type(event) is CashierPaid]:
        rounds = {reckoning.dossier.round: reckoning for reckoning in own.reckonings}
        for payout in payouts:
            yield payout.seq, ("payout.made", _payout(payout, rounds[payout.round]))
    for reckoning in own.reckonings:
        if reckoning.status != "open":
            yield from _of_round(reckoning, own.stood.get(reckoning.dossier.round, ()), start)


def _of_round(reckoning: Reckoning, stood: Sequence[Verdict], start: int) -> Iterator[_Dated]:
    verdict, seq = reckoning.verdict, judged_through(reckoning.dossier)
    if seq >= start or not stood:
        # A first settlement comes before the payouts that followed it, whatever came after those.
        seq = seq if stood else verdict.ended or seq
        yield seq, (_type_of(verdict, stood), _round(reckoning))
    due = [bet for bet in reckoning.bets if bet.due]
    if due and stood and stood[-1].is_decided:
        moved = _dues_moved(reckoning, start)
        due = [bet for bet in due if moved[bet.box, bet.player]]
        seq = max(seq, reckoning.dossier.events[-1].seq)
    for bet in due:
        yield seq, ("bet.due", _bet(reckoning, bet))


def _type_of(verdict: Verdict, stood: Sequence[Verdict]) -> ChangeType:
    if not verdict.is_decided:
        return "round.held"
    return "round.resettled" if any(each.is_decided for each in stood) else "round.settled"


def _dues_moved(reckoning: Reckoning, start: int) -> Counter[BetKey]:
    account = accounts_of(reckoning.dossier.table).due
    moved: Counter[BetKey] = Counter()
    for posting in reckoning.postings:
        if posting.seq >= start and posting.box is not None:
            sign = (posting.credit == account) - (posting.debit == account)
            moved[posting.box, posting.player] += sign * posting.amount
    return moved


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


def _payout(payout: CashierPaid, reckoning: Reckoning) -> ChangeData:
    bet = reckoning.bet(payout.box, payout.player)
    return {
        "id": payout.id,
        "table": payout.table,
        "round": payout.round,
        "box": payout.box,
        "player": bet.player if bet else payout.player,
        "currency": ((bet and bet.unit) or reckoning.setup.unit).code,
        "amount": payout.amount,
        "reference": payout.reference,
        "reconciliation": payout.reconciliation,
    }
