"""Reasons and findings put into words. The log holds only their codes."""

from pitbook.views.sentences import RANK_LETTERS, SENTENCES
from pitbook.words import Words
from pitbook_domain.book_events import CashierPaid
from pitbook_domain.cards import Card
from pitbook_domain.events import CardDealt, CardRevealed, RoundEvent
from pitbook_domain.money import Unit, minor, unit_of
from pitbook_domain.round.reckoning import Bet
from pitbook_domain.round.verdict import Finding, Line, Status, Value, Values
from pitbook_domain.side_bets import SIDE_BETS

_AMOUNTS = ("amount", "limit", "paid", "owed", "staked")
_CARDS = ("card", "dealt")
_SUITS = {"S": "♠", "H": "♥", "D": "♦", "C": "♣"}


class Wording:
    def __init__(self, lang: str, currency: Unit | str) -> None:
        """Give the round's `Setup.unit`. A bare code stands for the scale of a new table."""
        self.unit = unit_of(currency) if isinstance(currency, str) else currency
        self.currency = self.unit.code
        self._words = Words(lang, "rounds")

    def line(self, line: Line) -> str:
        values = {"kind": line.kind} | (line.values or {})
        key = f"line.{line.why}"
        if line.why == "side_won" and ("name" in values or isinstance(values["pays"], str)):
            key += "_own" if "name" in values else "_ratio"
            values["pays"] = values["pays"] if ":" in str(values["pays"]) else f"{values['pays']}:1"
        return self.say(key, values)

    def finding(self, finding: Finding) -> str:
        return self.say(f"{finding.code}.{finding.why}", finding.values)

    def summary(self, status: Status, bets: list[Bet], findings: list[Finding]) -> str:
        """The verdict in a sentence, led by what matters most: money, then a hold, then a fault."""
        values: Values = {
            "staked": sum(bet.staked for bet in bets),
            "owed": sum(bet.owed or 0 for bet in bets),
        }
        mispaid = [finding for finding in findings if finding.code == "mispaid"]
        doubt = next((finding for finding in findings if finding.code == "out_of_order"), None)
        if doubt and status == "settled":
            return self.finding(doubt)
        case: str = status
        if len(mispaid) == 1:
            return self.finding(mispaid[0])
        if mispaid:
            worst = max(mispaid, key=_size_of_mispay)
            case, values = "mispaid", worst.values | {"number": len(mispaid)}
        elif status == "held":
            reason = next(finding for finding in reversed(findings) if _is_of_play(finding))
            values = {"reason": self.finding(reason)}
        elif status != "open" and (awaited := sum(bet.due or 0 for bet in bets)):
            case, values = "to_be_paid", {"amount": awaited}
        elif status == "settled" and findings:
            return self.finding(findings[0])
        elif status == "settled" and not bets:
            case = "no_bets"
        return self.say(f"summary.{case}", values)

    def say(self, key: str, values: Values) -> str:
        """The sentence for a code. Amounts among the values are in minor units."""
        words = dict(values)
        for name, value in values.items():
            if name in _AMOUNTS and isinstance(value, int):
                words[name] = self._amount(value)
            elif name in _CARDS:
                words[name] = self._card(str(value or ""))
            elif name == "line":
                words[name] = self._side_bet_line(values.get("kind"), value)
        if "box" in values:
            words["who"] = self._who(values)
        return self._fill(key, words)

    def _fill(self, key: str, values: Values) -> str:
        return self._words.template(SENTENCES[key]).format_map(values)

    def _who(self, values: Values) -> str:
        named = next((name for name in ("hand", "player") if values.get(name)), "box")
        return self._fill(f"who.{named}", values)

    def _amount(self, amount: int) -> str:
        return self._words.number(self.unit.write(amount), grouped=False)

    def _card(self, card: Card) -> str:
        rank, suit = card[:1], card[1:]
        if rank in RANK_LETTERS:
            return self._words.say(RANK_LETTERS[rank]) + _SUITS.get(suit, "")
        return rank.replace("T", "10") + _SUITS.get(suit, "")

    def _side_bet_line(self, kind: Value, name: Value) -> str:
        bets = (bet for bet in SIDE_BETS.values() if kind in (None, bet.kind))
        return self._words.say(next(x.words for bet in bets for x in bet.lines if x.name == name))


def tell(event: RoundEvent, wording: Wording, *, has_split: bool) -> str:
    """What an event says happened, in a sentence."""
    key = f"step.{event.type}"
    values: Values = {
        name: getattr(event, name)
        for name in ("box", "player", "card", "kind", *(("hand",) if has_split else ()))
        if hasattr(event, name)
    }
    if amount := getattr(event, "amount", None):
        values["amount"] = abs(minor(amount))
    if isinstance(event, CardDealt | CardRevealed) and event.to == "dealer":
        key += "_dealer"
    if isinstance(event, CardDealt) and (event.face_down or event.card is None):
        key += "_down"
    if isinstance(event, CashierPaid) and minor(event.amount) < 0:
        key += "_back"
    if event.type == "bet_placed" and values["kind"] != "main":
        key += "_side"
    return wording.say(key, values)


def _size_of_mispay(finding: Finding) -> int:
    return abs(int(finding.values["owed"] or 0) - int(finding.values["paid"] or 0))


def _is_of_play(finding: Finding) -> bool:
    """Play gives no finding after a hold, so the last of these is the reason for it."""
    return finding.code not in ("impossible_card", "stray_event", "out_of_order", "clock_skew")
