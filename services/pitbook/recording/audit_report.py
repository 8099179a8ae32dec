"""An audit as a person reads it: each faulty round with its cards and money, then the sum."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import chain

from rich.text import Text

from pitbook.views.answers import CardsAnswer
from pitbook.views.rounds import describe_reckoning
from pitbook_domain.money import Money, Unit, sum_by_currency
from pitbook_domain.round.reckoning import Reckoning

_SUITS = str.maketrans({"S": "♠", "H": "♥", "D": "♦", "C": "♣", "T": "10"})


class AuditSummary:
    def __init__(self) -> None:
        self.statuses: Counter[str] = Counter()
        self.findings: Counter[str] = Counter()
        self.faulty = 0
        self._money: dict[Unit, Counter[str]] = defaultdict(Counter)

    def add(self, reckoning: Reckoning) -> None:
        self.statuses[reckoning.status] += 1
        self.findings.update({finding.code for finding in reckoning.findings})
        self.faulty += bool(reckoning.findings)
        for bet in reckoning.bets:
            money = self._money[bet.unit or reckoning.setup.unit]
            money["staked"] += bet.staked
            for line in bet.lines:
                if not line.audited:
                    money["given that could not be checked"] += line.owed or 0
            if bet.due is None:
                money["in play"] += bet.staked
            elif bet.due > 0 and not bet.paid and reckoning.setup.payouts == "cashier":
                money["left for the cashier"] += bet.due
            else:
                money["underpaid" if bet.due > 0 else "overpaid"] += abs(bet.due)

    def lines(self) -> Iterator[Text]:
        total = self.statuses.total()
        rounds = f"{total:,} round{'' if total == 1 else 's'}"
        by_status = ", ".join(f"{n:,} {status}" for status, n in self.statuses.most_common())
        verdict = f"Findings in {self.faulty:,} of {rounds}" if self.faulty else ""
        verdict = verdict or f"No findings in {rounds}"
        yield Text(f"{verdict} ({by_status})." if total else "The file holds no rounds.", "bold")
        for code, count in self.findings.most_common():
            yield Text(f"{count:>9,}  {code}")
        for currency in sorted({unit.code for unit in self._money}):
            yield Text(f"{currency}: {self._sums_in(currency)}.")

    def _sums_in(self, currency: str) -> str:
        """Tables in one currency may count it at different scales."""
        own = {unit: sums for unit, sums in self._money.items() if unit.code == currency}
        names = dict.fromkeys(chain(("staked", "underpaid", "overpaid"), *own.values()))
        totals = {
            name: sum_by_currency(Money(sums[name], unit) for unit, sums in own.items())[currency]
            for name in names
        }
        return ", ".join(f"{total} {name}" for name, total in totals.items())


def round_lines(reckoning: Reckoning) -> Iterator[Text]:
    shown = describe_reckoning(reckoning)
    title = f"Table {shown['table']}, round {shown['round']}"
    yield Text.assemble((title, "bold"), f"  {shown['at']}  {shown['status']}")
    yield _cards("Dealer", shown["dealer_hand"])
    for hand in shown["hands"]:
        name = f"Box {hand['box']}" + (f" hand {hand['hand']}" if hand["hand"] > 1 else "")
        yield _cards(name, hand) + f"  {(hand['outcome'] or '').replace('_', ' ')}".rstrip()
    for bet in shown["bets"]:
        whose = f"Box {bet['box']}" + (f", {bet['player']}" if bet["player"] else "")
        amounts = {name: bet.get(name) for name in ("staked", "owed", "paid", "due")}
        sums = ", ".join(f"{name} {text}" for name, text in amounts.items() if text is not None)
        yield Text(f"  {whose}: {sums} {bet['currency']}")
    for finding in shown["findings"]:
        message = f" at {finding['event']}: {finding['message']}"
        yield Text.assemble("  ", (f"! {finding['code']}", "bold yellow"), message)
    yield Text()


def _cards(name: str, hand: CardsAnswer) -> Text:
    line = Text(f"  {name:<14}")
    for card in hand["cards"]:
        line.append(card.translate(_SUITS) + " ", "red" if card[-1] in "HD" else "")
    return line + (f"= {hand['total']}" if hand["cards"] else "no cards")
