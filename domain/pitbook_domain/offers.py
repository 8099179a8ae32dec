"""A side bet as a table lists it: with a pay table, with `"standard"`, or with its definition."""

import re
from collections.abc import Iterable
from decimal import Decimal
from fractions import Fraction
from functools import lru_cache
from typing import Any

import msgspec
from msgspec import Struct

from pitbook_domain.canonical import encode_sorted
from pitbook_domain.errors import FieldError, Message, quoted
from pitbook_domain.own_bets import read_own_bet
from pitbook_domain.side_bets import SIDE_BETS, SideBet

# A pay table or a definition, as JSON.
Listing = dict[str, Any]

MAX_PAY = 100_000
_FINEST_PAY = 10_000
_RATIO = re.compile(r"([0-9]{1,10}) ?: ?([1-9][0-9]{0,4})")
_DECIMAL = re.compile(r"[0-9]{1,10}(\.[0-9]{1,20})?")
_FIELD = "rules.side_bets"


class Offer(Struct, frozen=True):
    bet: SideBet
    # To 1, for the lines that the table lists.
    pays: dict[str, Fraction]
    is_own: bool = False

    def best(self, lines: Iterable[str]) -> tuple[Fraction, str]:
        """The best of these lines that the table pays. It pays 0 if there is none."""
        paid = ((self.pays[line], line) for line in lines if line in self.pays)
        return max(paid, default=(Fraction(), ""))

    @property
    def written(self) -> str:
        """Its pays, from the highest, as in "25 / 5:2"."""
        return " / ".join(str(write_pay(pay)) for pay in sorted(self.pays.values(), reverse=True))


def write_pay(pay: Fraction) -> int | str:
    return pay.numerator if pay.denominator == 1 else f"{pay.numerator}:{pay.denominator}"


def offer_of(kind: str, stored: Listing) -> Offer:
    return _stored_offer(kind, encode_sorted(stored))


@lru_cache(maxsize=1024)
def _stored_offer(kind: str, stored: bytes) -> Offer:
    return _read(kind, msgspec.json.decode(stored))


def spell_out_listing(kind: str, listed: Listing | str | None) -> Listing | None:
    """A listing as the log stores it, which no later change to the usual pays can alter."""
    if kind in ("main", "insurance", "adjustment"):
        cause = Message("{kind} is taken. Give the side bet another name.", kind=quoted(kind))
        raise FieldError(cause, _FIELD)
    if listed is None:
        return None
    if isinstance(listed, str):
        return _known(kind).usual_pay_table
    offer = _read(kind, listed)
    pays = {name: write_pay(pay) for name, pay in offer.pays.items()}
    if not offer.is_own:
        return pays
    return listed | {"lines": [line | {"pays": pays[line["name"]]} for line in listed["lines"]]}


def _read(kind: str, listed: Listing) -> Offer:
    place = f"{_FIELD}.{kind}"
    if "lines" in listed or "cards" in listed:
        bet = read_own_bet(kind, listed, place)
        pays = {
            line["name"]: _read_pay(line["pays"], f"{place}.lines[{number}].pays")
            for number, line in enumerate(listed["lines"])
        }
        return Offer(bet, pays, is_own=True)
    bet = _known(kind)
    for name in listed:
        if name not in bet.usual_pay_table:
            cause = Message(
                "{kind} has no line {line}: use {lines}.",
                kind=kind,
                line=quoted(name),
                lines=", ".join(bet.usual_pay_table),
            )
            raise FieldError(cause, _FIELD)
    return Offer(bet, {name: _read_pay(pay, f"{place}.{name}") for name, pay in listed.items()})


def _known(kind: str) -> SideBet:
    if kind in SIDE_BETS:
        return SIDE_BETS[kind]
    *others, last = SIDE_BETS
    cause = Message(
        "Pitbook knows {known}. Define the cards and lines of {kind}, "
        "or list it with a null pay table.",
        known=Message("{first} and {second}", first=", ".join(others), second=last),
        kind=quoted(kind),
    )
    raise FieldError(cause, _FIELD)


def _read_pay(given: object, field: str) -> Fraction:
    text = str(given) if isinstance(given, str | int | float | Decimal) else ""
    if ratio := _RATIO.fullmatch(text):
        pay = Fraction(int(ratio[1]), int(ratio[2]))
    else:
        pay = Fraction(text) if _DECIMAL.fullmatch(text) else Fraction()
    if not 0 < pay <= MAX_PAY or pay.denominator > _FINEST_PAY:
        cause = Message(
            '{pay} is no pay. Give a number or a ratio, as in 25, 2.5 or "5:2", above zero and up '
            "to {limit:,}, with at most four decimals.",
            pay=quoted(given),
            limit=MAX_PAY,
        )
        raise FieldError(cause, field)
    return pay
