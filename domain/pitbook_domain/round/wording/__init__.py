"""Reasons and findings put into words, in English or French. The log holds only their codes."""

from pitbook_domain.cards import Card
from pitbook_domain.money import write_amount
from pitbook_domain.round.reckoning import Bet
from pitbook_domain.round.verdict import Finding, Line, Status, Values
from pitbook_domain.round.wording import english, french

LANGUAGES = {"en": english.PHRASES, "fr": french.PHRASES}

_AMOUNTS = ("amount", "limit", "paid", "owed", "staked")
_CARDS = ("card", "dealt")
_SUITS = {"S": "♠", "H": "♥", "D": "♦", "C": "♣"}


class Wording:
    def __init__(self, lang: str, currency: str) -> None:
        self.currency = currency
        self._phrases = LANGUAGES.get(lang, english.PHRASES)

    def line(self, line: Line) -> str:
        return self.say(f"line.{line.why}", line.values or {})

    def finding(self, finding: Finding) -> str:
        return self.say(f"{finding.code}.{finding.why}", finding.values)

    def summary(self, status: Status, bets: list[Bet], findings: list[Finding]) -> str:
        """The verdict in a sentence, led by what matters most: money, then a hold, then a fault."""
        sums: Values = {
            "staked": sum(bet.staked for bet in bets),
            "owed": sum(bet.owed or 0 for bet in bets),
        }
        mispaid = [finding for finding in findings if finding.code == "mispaid"]
        if len(mispaid) == 1:
            return self.finding(mispaid[0])
        if mispaid:
            worst = max(mispaid, key=_size_of_mispay)
            return self.say("summary.mispaid", worst.values | {"number": len(mispaid)})
        if status == "held":
            reason = next(finding for finding in reversed(findings) if _is_of_play(finding))
            return self.say("summary.held", {"reason": self.finding(reason)})
        if status == "open":
            return self.say("summary.open", sums)
        if awaited := sum(bet.due or 0 for bet in bets):
            return self.say("summary.to_be_paid", {"amount": awaited})
        if status == "void":
            return self.say("summary.void", sums)
        if findings:
            return self.finding(findings[0])
        return self.say("summary.settled" if bets else "summary.no_bets", sums)

    def say(self, key: str, values: Values) -> str:
        words = dict(values)
        for name, value in values.items():
            if name in _AMOUNTS and isinstance(value, int):
                words[name] = self._amount(value)
            elif name in _CARDS:
                words[name] = self._card(str(value or ""))
            elif name == "line":
                words[name] = self._phrases[f"side.{value}"]
        if "box" in values:
            words["who"] = self._who(values)
        return self._phrases[key].format_map(words)

    def _who(self, values: Values) -> str:
        named = next((name for name in ("hand", "player") if values.get(name)), "box")
        return self._phrases[f"who.{named}"].format_map(values)

    def _amount(self, amount: int) -> str:
        return write_amount(amount, self.currency).replace(".", self._phrases["decimal_mark"])

    def _card(self, card: Card) -> str:
        rank, suit = card[:1], card[1:]
        return self._phrases.get(f"rank.{rank}", rank) + _SUITS.get(suit, "")


def _size_of_mispay(finding: Finding) -> int:
    return abs(int(finding.values["owed"] or 0) - int(finding.values["paid"] or 0))


def _is_of_play(finding: Finding) -> bool:
    """Play gives no finding after a hold, so the last of these is the reason for it."""
    return finding.code not in ("impossible_card", "stray_event")
