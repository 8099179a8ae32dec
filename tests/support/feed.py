"""A small builder of the events that a table sends."""

from datetime import UTC, datetime, timedelta


class Feed:
    """Each method gives a list of events, a second apart, with the ids e-1, e-2 and so on."""

    def __init__(self, table="BJ-1", start="2026-03-14T20:00:00Z"):
        self.table = table
        self.at = datetime.fromisoformat(start)
        self.count = 0

    def event(self, kind, **fields):
        self.count += 1
        self.at += timedelta(seconds=1)
        at = self.at.astimezone(UTC).isoformat().replace("+00:00", "Z")
        return [{"id": f"e-{self.count}", "type": kind, "table": self.table, "at": at, **fields}]

    def open(self, currency="EUR", **fields):
        return self.event("table_opened", currency=currency, **fields)

    def deal(self, round, cards="AS KD", dealer="9H TD", bet="10.00", player="p-1"):
        """A bet on box 1 and the opening cards, the dealer's second face down."""
        first, second, *drawn = cards.split()
        up, hole = dealer.split()[:2]
        events = self.event("bet_placed", round=round, box=1, player=player, amount=bet)
        events += self.event("card_dealt", round=round, to="player", card=first)
        events += self.event("card_dealt", round=round, to="dealer", card=up)
        events += self.event("card_dealt", round=round, to="player", card=second)
        events += self.event("card_dealt", round=round, to="dealer", card=hole, face_down=True)
        for card in drawn:
            events += self.event("card_dealt", round=round, to="player", card=card)
        return events

    def finish(self, round, dealer="9H TD", paid=None):
        _, hole, *drawn = dealer.split()
        events = self.event("card_revealed", round=round, to="dealer", card=hole)
        for card in drawn:
            events += self.event("card_dealt", round=round, to="dealer", card=card)
        if paid is not None:
            events += self.event("payout_made", round=round, box=1, amount=paid)
        return events + self.event("round_ended", round=round)

    def round(self, round, cards="AS KD", dealer="9H TD", bet="10.00", paid=None, player="p-1"):
        """By default a blackjack against 19, which is owed 25.00."""
        return self.deal(round, cards, dealer, bet, player) + self.finish(round, dealer, paid)
