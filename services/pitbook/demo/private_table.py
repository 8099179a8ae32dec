"""The sample casino's private table. Its rounds are written out, for the disputes to be about."""

from collections.abc import Iterator
from datetime import date, datetime, timedelta
from typing import NamedTuple

from pitbook_domain.round.view import write_time
from pitbook_domain.simulation import WireEvent

NAME = "VIP-1"
PLAYER = "p-6001"
_DEALER = "d-61"
_OPENER, _BUY_IN = 60_000, 12_000
_PACE = timedelta(seconds=7)

Happening = tuple[str, WireEvent]


class Round(NamedTuple):
    """One box's round as the table reported it, in whole euros."""

    id: str
    stake: int
    cards: str
    dealer: str
    paid: int
    doubles: bool = False


EVEN_MONEY = Round("102", 200, "AS KD", "9H TC", paid=400)
DREW_ON_16 = Round("103", 100, "TH 9S", "6D KC 4H", paid=0)
# On video the dealer's third card is a nine, so the dealer rightly paid.
MISREAD = Round("202", 300, "QS 8D", "7C 7H 6S", paid=600)
# On video the dealer draws a third card, which the reader missed.
CARD_MISSED = Round("302", 250, "JC 8S", "TD 6C", paid=0)
DOUBLE_TAKEN = Round("402", 150, "6H 5C 9D", "5S QH 4D", paid=0, doubles=True)

_DAYS = [
    [Round("101", 200, "9C TS", "8H JD", paid=400), EVEN_MONEY, DREW_ON_16],
    [
        Round("201", 500, "TC 5D 9H", "KS 7D", paid=0),
        MISREAD,
        Round("203", 300, "KH JS", "TH QD", 300),
    ],
    [Round("301", 6000, "AH QC", "8C 9D", paid=15_000), CARD_MISSED],
    [Round("401", 150, "7S 3D TC", "9S TS", paid=300), DOUBLE_TAKEN],
]


def event_id(played: Round, what: str) -> str:
    return f"{played.id}-{what}"


def play(evenings: list[tuple[date, datetime]]) -> Iterator[WireEvent]:
    """The table opens at each of these times. On the last day it is not yet counted."""
    chips = _OPENER
    for (day, opens), rounds in zip(evenings, _DAYS, strict=True):
        opening = {"currency": "EUR", "dealer": _DEALER, "chips": str(chips)}
        happenings: list[Happening] = [
            ("table_opened", opening),
            ("chips_bought", {"amount": str(_BUY_IN), "player": PLAYER}),
            *(happening for played in rounds for happening in _round(played)),
        ]
        chips += sum(each.stake * (1 + each.doubles) - each.paid for each in rounds)
        if rounds is not _DAYS[-1]:
            happenings += [
                ("fill_received", {"amount": str(_BUY_IN), "slip": f"600{rounds[0].id[0]}"}),
                ("table_closed", {"chips": str(chips), "day": str(day)}),
                ("drop_counted", {"amount": str(_BUY_IN), "day": str(day)}),
            ]
        for place, (kind, fields) in enumerate(happenings):
            at = write_time(opens + place * _PACE)
            yield {"id": f"{day}-{place}", "type": kind, "table": NAME, "at": at, **fields}


def _round(played: Round) -> list[Happening]:
    (first, second, *drawn), (up, hole, *draws) = played.cards.split(), played.dealer.split()
    happenings: list[Happening] = [
        ("bet_placed", {"player": PLAYER, "amount": str(played.stake)}),
        ("card_dealt", {"to": "player", "card": first}),
        ("card_dealt", {"to": "dealer", "card": up}),
        ("card_dealt", {"to": "player", "card": second}),
        ("card_dealt", {"to": "dealer", "card": hole, "face_down": True}),
    ]
    for card in drawn:
        happenings += [("doubled" if played.doubles else "hit", {})]
        happenings += [("card_dealt", {"to": "player", "card": card})]
    reveal = {"id": event_id(played, "reveal"), "to": "dealer", "card": hole}
    happenings.append(("card_revealed", reveal))
    for number, card in enumerate(draws, 1):
        draw = {"id": event_id(played, f"draw-{number}"), "to": "dealer", "card": card}
        happenings.append(("card_dealt", draw))
    if played.paid:
        happenings.append(("payout_made", {"amount": str(played.paid)}))
    happenings.append(("round_ended", {}))
    return [(kind, {"round": played.id, **fields}) for kind, fields in happenings]
