"""However senseless a round is, and wherever batches cut it, a follower's sums come out right."""

import random
from decimal import Decimal

from pitbook.changes.of_play import news_of
from pitbook.rounds.progress import Progress
from pitbook.rounds.settlements import Settlements
from pitbook_domain.round.amended import before
from tests.domain.test_any_round import any_round


def told_in_batches(dossier, rng):
    """What the feed says of the round, and the round as the last batch left it."""
    settlements, news, start = Settlements.among([]), [], 1
    while events := [e for e in dossier.events if e.seq >= start][: rng.choice([1, 2, 5, 20, 99])]:
        stood = settlements.before(dossier.table, [dossier.round], start)
        start = events[-1].seq + 1
        reckoning = settlements.reckon(before(dossier, start))
        news += news_of(Progress("", events, False, reckonings=[reckoning], stood=stood))
    return news, reckoning, settlements.new


def still_due(news):
    """By the rules of docs/reference/changes.md."""
    dues = {}
    for kind, data in news:
        bet = data.get("box"), data.get("player"), data["currency"]
        if kind == "round.held":
            dues.clear()
        elif kind == "payout.made":
            dues.pop(bet, None)
        elif kind == "bet.due":
            dues[bet] = Decimal(data["due"])
    return {bet: due for bet, due in dues.items() if due}


def test_a_follower_has_each_settlement_and_payout_once_and_knows_what_is_due():
    for seed in range(500):
        dossier = any_round(seed).dossier
        news, reckoning, stored = told_in_batches(dossier, random.Random(seed))
        decided = [kind for kind, _ in news if kind in ("round.settled", "round.resettled")]
        count = sum(each.verdict.is_decided for each in stored)
        assert decided == (["round.settled"] + ["round.resettled"] * count)[:count], seed
        payouts = [e for e in dossier.events if e.type in ("payout_made", "cashier_paid")]
        announced = [data["id"] for kind, data in news if kind == "payout.made"]
        assert announced == [each.id for each in payouts if Decimal(each.amount)], seed
        units = ((bet, bet.unit or reckoning.setup.unit) for bet in reckoning.bets if bet.due)
        due = {(b.box, b.player, unit.code): Decimal(unit.write(b.due)) for b, unit in units}
        assert still_due(news) == due, seed
