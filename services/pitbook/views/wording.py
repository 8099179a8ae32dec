"""Reasons and findings put into words. The log holds only their codes."""

from collections.abc import Callable

from pitbook.views.cards import spell_card
from pitbook.views.sentences import SENTENCES, WHERE_ASSUMED
from pitbook.words import Words
from pitbook_domain.book_events import CashierPaid
from pitbook_domain.events import (
    BetPlaced,
    CardDealt,
    CardRevealed,
    Hit,
    Payouts,
    RoundEvent,
    Stood,
)
from pitbook_domain.money import Unit, minor, unit_of
from pitbook_domain.round.reckoning import Bet
from pitbook_domain.round.verdict import (
    Finding,
    Line,
    Status,
    Value,
    Values,
    naming_unit,
    unit_named,
)
from pitbook_domain.round.view import reason_held
from pitbook_domain.side_bets import SIDE_BETS

_AMOUNTS = ("amount", "limit", "paid", "owed", "staked")
_CARDS = ("card", "dealt")


class Wording:
    def __init__(self, lang: str, currency: Unit | str, payouts: Payouts = "reported") -> None:
        """Give the round's `Setup.unit`. A bare code stands for the scale of a new table."""
        self.unit = unit_of(currency) if isinstance(currency, str) else currency
        self.currency = self.unit.code
        self._words = Words(lang, "rounds")
        self._instead = WHERE_ASSUMED if payouts == "assumed" else {}

    def line(self, line: Line) -> str:
        values = {"kind": line.kind} | (line.values or {})
        reason = values.get("reason")
        if reason is None:
            return self._reason(line.why, values)
        return f"{self._reason(str(reason), values)} {self._reason(line.why, values)}"

    def finding(self, finding: Finding) -> str:
        return self.say(f"{finding.code}.{finding.why}", finding.values)

    def summary(
        self, status: Status, bets: list[Bet], findings: list[Finding], player: str | None = None
    ) -> str:
        """The verdict in a sentence, led by what matters most: money, then a hold, then a fault.

        Name the `player` if these are only that player's bets.
        """
        mispaid = [finding for finding in findings if finding.code == "mispaid"]
        doubt = next((finding for finding in findings if finding.code == "out_of_order"), None)
        if doubt and status == "settled":
            return self.finding(doubt)
        if mispaid:
            return self._mispaid(mispaid)
        if status == "held":
            return self._summary("held", {"reason": self.finding(reason_held(findings))})
        awaited = {unit: due for unit, due in self._sums(bets, lambda b: b.due).items() if due}
        if status != "open" and awaited:
            return self._summary("to_be_paid", {"amount": self._amounts(awaited)})
        if status != "settled":
            return self._totals(status, bets, player)
        if findings:
            return self.finding(findings[0])
        if unaudited := [_unaudited(b) for b in bets if not all(x.audited for x in b.lines)]:
            return self._totals("unaudited", unaudited, player)
        return self._totals("no_bets" if not bets else "player" if player else status, bets, player)

    def say(self, key: str, values: Values) -> str:
        """The sentence for a code. Amounts among the values are in minor units."""
        words, unit = dict(values), unit_named(values) or self.unit
        for name, value in values.items():
            if name in _AMOUNTS and isinstance(value, int):
                words[name] = self._amounts({unit: value})
            elif name == "given":
                words[name] = self._words.number(str(value), grouped=False)
            elif name in _CARDS:
                words[name] = spell_card(str(value or ""), self._words)
            elif name == "line":
                words[name] = self._side_bet_line(values.get("kind"), value)
        if "box" in values:
            words["who"] = self._who(values)
        return self._fill(key, words)

    def _reason(self, why: str, values: Values) -> str:
        if why == "side_won" and ("name" in values or isinstance(values["pays"], str)):
            why += "_own" if "name" in values else "_ratio"
            pays = values["pays"]
            values = values | {"pays": pays if isinstance(pays, str) else f"{pays}:1"}
        return self.say(f"line.{why}", values)

    def _summary(self, case: str, values: Values) -> str:
        return self.say(f"summary.{case}", values)

    def _mispaid(self, mispaid: list[Finding]) -> str:
        if len(mispaid) == 1:
            return self.finding(mispaid[0])
        # Amounts in two currencies cannot be ranked.
        alike = [finding for finding in mispaid if finding.unit == mispaid[0].unit]
        case = "mispaid" if len(alike) == len(mispaid) else "mispaid_mixed"
        worst = max(alike, key=_size_of_mispay)
        return self._summary(case, worst.values | {"number": len(mispaid)})

    def _totals(self, case: str, bets: list[Bet], player: str | None) -> str:
        staked, owed = self._sums(bets, lambda b: b.staked), self._sums(bets, lambda b: b.owed)
        values: Values = {"staked": self._amounts(staked), "owed": self._amounts(owed)}
        return self._summary(case, values | {"player": player})

    def _sums(self, bets: list[Bet], part: Callable[[Bet], int | None]) -> dict[Unit, int]:
        sums: dict[Unit, int] = {}
        for bet in bets:
            unit = bet.unit or self.unit
            sums[unit] = sums.get(unit, 0) + (part(bet) or 0)
        return sums or {self.unit: 0}

    def _amounts(self, amounts: dict[Unit, int]) -> str:
        """One for each currency. The table's own needs no code, unless it stands by another."""
        is_plain = amounts.keys() == {self.unit}
        *others, last = (
            self._words.number(unit.write(amount), grouped=False)
            + ("" if is_plain else f"\u00a0{unit.code}")
            for unit, amount in amounts.items()
        )
        if not others:
            return last
        return self._words.say("{first} and {second}", first=", ".join(others), second=last)

    def _fill(self, key: str, values: Values) -> str:
        return self._words.template(self._instead.get(key, SENTENCES[key])).format_map(values)

    def _who(self, values: Values) -> str:
        named = next((name for name in ("hand", "player") if values.get(name)), "box")
        return self._fill(f"who.{named}", values)

    def _side_bet_line(self, kind: Value, name: Value) -> str:
        bets = (bet for bet in SIDE_BETS.values() if kind in (None, bet.kind))
        return self._words.say(next(x.words for bet in bets for x in bet.lines if x.name == name))


def tell(event: RoundEvent, wording: Wording, *, has_split: bool, unit: Unit | None = None) -> str:
    """What an event says happened, in a sentence. `unit` is its bettor's, if not the table's."""
    key = f"step.{event.type}"
    values: Values = {
        name: getattr(event, name)
        for name in ("box", "player", "card", "kind", *(("hand",) if has_split else ()))
        if hasattr(event, name)
    }
    if isinstance(event, BetPlaced) and event.currency is not None:
        unit = Unit.of_stored(event.currency, event.amount)
    if amount := (getattr(event, "amount", None) or "").removeprefix("-"):
        unit = unit or wording.unit
        if unit.exactly(amount) is None:
            unit = Unit.of_stored(unit.code, amount)
        values |= {"amount": unit.exactly(amount), **naming_unit(unit)}
    if isinstance(event, CardDealt) and event.boxes:
        key += "_common" * (len(event.boxes) > 1)
        values |= {"box": event.boxes[0], "number": len(event.boxes)}
    return wording.say(key + _variant(event), values)


def _variant(event: RoundEvent) -> str:
    match event:
        case CardDealt():
            is_down = event.face_down or event.card is None
            return "_dealer" * (event.to == "dealer") + "_down" * is_down
        case CardRevealed(to="dealer"):
            return "_dealer"
        case CashierPaid() if minor(event.amount) < 0:
            return "_back"
        case BetPlaced():
            return "_side" * (event.kind != "main") + "_free" * (event.funding == "free")
        case Hit() | Stood() if event.cause:
            return f"_{event.cause}"
    return ""


def _size_of_mispay(finding: Finding) -> int:
    return abs(int(finding.values["owed"] or 0) - int(finding.values["paid"] or 0))


def _unaudited(bet: Bet) -> Bet:
    """The part of a bet that the cards could not judge."""
    lines = [line for line in bet.lines if not line.audited]
    staked, owed = sum(line.staked for line in lines), sum(line.owed or 0 for line in lines)
    return Bet(bet.box, bet.player, staked, owed, owed, 0, lines, bet.unit)
