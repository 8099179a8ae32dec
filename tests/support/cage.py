"""A small builder of the events that a cage sends."""

from itertools import count

_NUMBERS = count(1)


def at_cage(kind, amount, player=None, at="2026-03-14T21:00:00Z", **fields):
    event = {"id": f"c-{next(_NUMBERS)}", "type": kind, "cage": "main", "currency": "EUR"}
    return event | {"at": at, "amount": amount} | ({"player": player} if player else {}) | fields
