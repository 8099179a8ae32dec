"""Writes a round the way a dealer would call it."""

from datetime import UTC, datetime

import msgspec

from pitbook.views.rounds import describe_reckoning
from pitbook_domain import events as sent
from pitbook_domain.book_events import CashierPaid, RoundAmended
from pitbook_domain.money import read_amount, unit_of, write_amount
from pitbook_domain.round.dossier import Dossier, Setup
from pitbook_domain.round.reckoning import reckon
from pitbook_domain.rules import HouseRules, spell_out

AT = datetime(2026, 3, 14, 20, tzinfo=UTC)


def eur(amount):
    return read_amount(amount, "EUR", signed=True)


def stored(amount):
    return write_amount(eur(amount), "EUR")


def table(payouts="assumed", shared=False, **rules):
    spelled = spell_out(msgspec.convert(rules, HouseRules), "EUR")
    return Round(Setup("EUR", spelled, payouts, shared=shared))


def bet(amount="10", **fields):
    return table().bet(amount, **fields)


class Round:
    def __init__(self, setup):
        self.dossier = Dossier("BJ-1", "1", setup, [])
        self.day = "2026-03-14"
        self.is_online = False

    def event(self, event_type, **fields):
        """An event that would be the round's next, with the id `e-N`."""
        seq = len(self.dossier.events) + 1
        unit, amount = unit_of(fields.get("currency") or "EUR"), fields.get("amount")
        if amount and unit.exactly(amount) is not None:
            fields["amount"] = unit.write(unit.exactly(amount))
        common = {"id": f"e-{seq}", "at": AT, "table": "BJ-1", "round": "1", "seq": seq}
        return event_type(**common | fields, gaming_day=self.day)

    def add(self, event_type, **fields):
        self.dossier.events.append(self.event(event_type, **fields))
        return self

    def bet(self, amount="10", **fields):
        return self.add(sent.BetPlaced, amount=amount, **fields)

    def withdraw(self, amount, **fields):
        return self.add(sent.BetWithdrawn, amount=amount, **fields)

    def deal(self, *boxes, dealer):
        """Each box's opening cards, then the dealer's, whose second is face down."""
        for box, cards in enumerate(boxes, 1):
            self.card(cards, box=box)
        up, *hole = dealer.split()
        self.draw(up)
        for card in hole:
            self.draw(card, face_down=True)
        return self

    def card(self, cards, to="player", **fields):
        """`??` is a face-down card that the feed does not name."""
        for card in cards.split():
            named = {"face_down": True} if card == "??" else {"card": card}
            self.add(sent.CardDealt, to=to, **fields | named)
        return self

    def draw(self, cards, **fields):
        return self.card(cards, to="dealer", **fields)

    def reveal(self, card, to="dealer", **fields):
        return self.add(sent.CardRevealed, to=to, card=card, **fields)

    def hit(self, **fields):
        return self.add(sent.Hit, **fields)

    def stand(self, **fields):
        return self.add(sent.Stood, **fields)

    def double(self, **fields):
        return self.add(sent.Doubled, **fields)

    def split(self, **fields):
        return self.add(sent.Split, **fields)

    def surrender(self, **fields):
        return self.add(sent.Surrendered, **fields)

    def insure(self, amount, **fields):
        return self.add(sent.InsuranceTaken, amount=amount, **fields)

    def even_money(self, **fields):
        return self.add(sent.EvenMoneyTaken, **fields)

    def cash_out(self, amount, **fields):
        return self.add(sent.CashedOut, amount=amount, **fields)

    def pay(self, amount, **fields):
        return self.add(sent.PayoutMade, amount=amount, **fields)

    def cashier_pays(self, amount, **fields):
        return self.add(CashierPaid, amount=amount, **fields)

    def end(self):
        return self.add(sent.RoundEnded)

    def void(self):
        return self.add(sent.RoundVoided, reason="misdeal")

    def amend(self, *changes, **fields):
        return self.add(RoundAmended, amendment="a-1", changes=list(changes), **fields)

    @property
    def reckoning(self):
        return reckon(self.dossier)

    def shown(self, lang="en"):
        return describe_reckoning(self.reckoning, lang)

    def each(self, name):
        return [bet[name] for bet in self.shown()["bets"]]

    @property
    def owed(self):
        return self.each("owed")

    @property
    def lines(self):
        return [line["owed"] for lines in self.each("lines") for line in lines]

    @property
    def status(self):
        return self.reckoning.status

    @property
    def findings(self):
        return [finding["code"] for finding in self.shown()["findings"]]
