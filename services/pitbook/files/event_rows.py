"""Reads a file of events into the form in which a table would have sent them."""

import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from decimal import Decimal
from pathlib import Path
from typing import Any, get_args

import msgspec

from pitbook.files.amounts import AmountReader, Currencies, currencies_meant
from pitbook.files.cells import Cell, Record, folded, read_text, read_whole_number, read_yes_or_no
from pitbook.files.columns import USUAL_NAMES, Layout
from pitbook.files.dates import DateReader
from pitbook.files.errors import FileError
from pitbook.files.json_values import json_objects
from pitbook.files.options import ReadOptions
from pitbook.files.reading import Reading
from pitbook.files.source import Source, opened
from pitbook.files.table import Table
from pitbook_domain.errors import quoted
from pitbook_domain.events import SENT_TYPES
from pitbook_domain.money import is_code
from pitbook_domain.rules import Preset
from pitbook_domain.side_bets import SIDE_BETS

_FRENCH_WORDS = {
    "joueur": "player",
    "croupier": "dealer",
    "banque": "dealer",
    "especes": "cash",
    "carte": "card",
    "check": "cheque",
}
_OBJECT_OR_LIST = msgspec.json.Decoder(dict[str, Any] | list[Any], float_hook=Decimal)

EVENTS = Layout(
    names=USUAL_NAMES
    | {
        "id": "event id, identifiant",
        "type": "event, event type, evenement, type d evenement",
        "at": "time, timestamp, date, datetime, date and time, when, heure, horodatage, "
        "date heure, date et heure",
        "hand": "main",
        "to": "recipient, pour, destinataire",
        "card": "carte",
        "face_down": "face cachee, cachee",
        "players": "joueurs",
        "kind": "bet kind, bet type, type de mise",
        "dealer": "croupier",
        "rules": "regles",
        "chips": "jetons, encaisse",
        "payouts": "paiements",
        "tracked": "suivie",
        "shoe": "sabot",
        "tender": "payment method, moyen de paiement, mode de paiement",
        "slip": "bon, bordereau",
        "day": "gaming day, jour, journee",
        "reason": "motif, raison",
        "decimals": "decimales",
        "cage": "caisse",
        "after": "apres",
        "order": "ordre",
        "boxes": "cases",
        "brand": "marque",
        "reference": "",
        "funding": "financement",
        "shared": "partagee",
        "cause": "",
        "meta": "",
    },
    required=("type", "at"),
    identifying=("type", "at"),
    amounts=("amount", "chips"),
    is_entry=lambda record: _word(record.get("type", "")) in SENT_TYPES,
    nested=("meta", "rules"),
    refuses_other_columns=True,
)


def read_event_rows(
    path: Path, options: ReadOptions, reading: Reading | None = None
) -> Iterator[tuple[int, dict[str, Any]]]:
    """Each event with its row. `id` may be missing, and `at` may be local time.

    Pass a `reading` to learn how the file was read. `path` may be `-`.
    """
    with opened(path, options, Reading() if reading is None else reading) as source:
        if source.reading.format == "json":
            yield from ((row, _respelt(event)) for row, event in json_objects(source))
        elif source.path.stat().st_size:
            yield from _EventTable(source).events()


def _respelt(event: dict[str, Any]) -> dict[str, Any]:
    """A JSON event with `"box": "1"` or `"to": "PLAYER"`, as a table would have spelt it.

    What cannot be read is left as it is, for the checks of events to refuse.
    """
    if not event.keys() <= EVENTS.names.keys():
        lowered = {key.lower() if key.lower() in EVENTS.names else key: key for key in event}
        if len(lowered) == len(event):
            event = {name: event[key] for name, key in lowered.items()}
    for name in event.keys() & _SPELLINGS.keys():
        if type(cell := event[name]) in (str, Decimal) and str(cell).strip():
            with suppress(FileError):
                event[name] = _SPELLINGS[name](cell.strip() if type(cell) is str else cell)
    if type(boxes := event.get("boxes")) is list and all(box != "" for box in boxes):
        with suppress(FileError):
            event["boxes"] = [read_whole_number(box) for box in boxes]
    return event


class _EventTable:
    def __init__(self, source: Source) -> None:
        self._table = table = Table(source, EVENTS)
        options, reading = source.options, source.reading
        # The codes that tables further up have opened in with `decimals`.
        self._own_codes: set[str] = set()
        self._amounts = AmountReader(
            options.decimal,
            reading,
            lambda: table.cells_of(EVENTS.amounts),
            own_codes=self._own_codes,
        )
        dates = DateReader(
            options.dates,
            reading,
            lambda: table.cells_of(("at", "day")),
            counts_from_1904=table.counts_from_1904,
        )
        self._currency_of: dict[str, str] = {}
        # By table, box and player: the round and currency of the latest first stake.
        self._staked_in: dict[tuple[Any, ...], tuple[Any, str | None]] = {}
        self._readers: dict[str, Callable[[Cell], Any]] = {
            **_SPELLINGS,
            "at": dates.moment,
            "day": dates.day,
            "currency": self._code,
            "rules": _rules,
            "meta": _json,
            "players": _players,
            "boxes": _boxes,
            "reason": str,
        }

    def events(self) -> Iterator[tuple[int, dict[str, Any]]]:
        for row, record in self._table.records():
            yield row, self._event(row, record)

    def _event(self, row: int, record: Record) -> dict[str, Any]:
        event: dict[str, Any] = {}
        signs: dict[str, Currencies] = {}
        name = ""
        if "decimals" in record and is_code(code := str(record.get("currency", "")).upper()):
            self._own_codes.add(code)
        try:
            for name, cell in record.items():
                if name in EVENTS.amounts:
                    event[name], signs[name] = self._amounts.read(cell)
                elif "." not in name:
                    event[name] = self._readers.get(name, read_text)(cell)
            for name in [name for name in record if "." in name]:
                self._nest(event, name, record[name])
            currency = self._currency(event)
            for name in signs:
                _check_sign(signs[name] or self._table.header.currencies, currency)
        except FileError as error:
            if error.row is None:
                error.row, error.field = row, name
            raise
        return event

    def _code(self, cell: Cell) -> str:
        meant = currencies_meant(str(cell)) or currencies_meant(str(cell), self._own_codes)
        return meant[0] if len(meant) == 1 else str(cell)

    def _currency(self, event: dict[str, Any]) -> str | None:
        """The currency that the row gives, or else its bettor's or its table's further up."""
        table = event.get("table", "")
        if event.get("type") == "table_opened" and "currency" in event:
            self._currency_of[table] = event["currency"]
        own, round = event.get("currency"), event.get("round")
        holder = (table, event.get("box", 1), None)
        bettor = (*holder[:2], event.get("player"))
        for key in (bettor, holder) if event.get("type") == "bet_placed" else ():
            if self._staked_in.get(key, (None,))[0] != round:
                self._staked_in[key] = (round, own)
        staked_on, staked_in = self._staked_in.get(bettor, (None, None))
        return own or (staked_in if staked_on == round else None) or self._currency_of.get(table)

    def _nest(self, event: dict[str, Any], name: str, cell: Cell) -> None:
        parent, _, key = name.partition(".")
        whole = event.get(parent, {})
        if not isinstance(whole, dict):
            whole = {"preset": whole}
        value = self._rule(key, cell) if parent == "rules" else read_text(cell)
        event[parent] = whole | {key: value}

    def _rule(self, key: str, cell: Cell) -> Any:
        if key in ("chip", "min_bet", "max_bet"):
            return self._amounts.read(cell)[0]
        if key == "decks" and _word(cell) == "infinite":
            return "infinite"
        if key in ("decks", "max_hands", "charlie"):
            return read_whole_number(cell)
        if key == "side_bets":
            return _json(cell)
        is_yes_or_no = str(cell).lower() in ("true", "false", "vrai", "faux", "yes", "no")
        return read_yes_or_no(cell) if is_yes_or_no else read_text(cell)


def _check_sign(currencies: Currencies, currency: str | None) -> None:
    if currencies and currency and currency not in currencies:
        raise FileError(f"The amount is in {currencies[0]}, and its table or cage in {currency}.")


def _word(cell: Cell) -> str:
    if cell in SENT_TYPES or cell in ("player", "dealer"):
        return str(cell)
    word = folded(str(cell)).replace(" ", "_") or str(cell)
    return _FRENCH_WORDS.get(word, word)


def _kind(cell: Cell) -> str:
    """Pitbook's own kinds in any letter case. A house's side bet keeps its name."""
    word = _word(cell)
    return word if word in ("main", "insurance", *SIDE_BETS) else read_text(cell)


def _rules(cell: Cell) -> Any:
    if str(cell).startswith("{"):
        return _json(cell)
    preset = _word(cell).replace("_", "-")
    return preset if preset in get_args(Preset) else read_text(cell)


def _players(cell: Cell) -> Any:
    text = read_text(cell)
    if text.startswith("["):
        return _json(text)
    return [player for part in re.split("[,;|]", text) if (player := part.strip())]


def _boxes(cell: Cell) -> Any:
    if str(cell).startswith("["):
        return _json(cell)
    if not isinstance(cell, str):
        return [read_whole_number(cell)]
    return [read_whole_number(part) for part in re.split(r"[,;|\s]+", cell) if part]


def _json(cell: Cell) -> Any:
    try:
        return _OBJECT_OR_LIST.decode(str(cell))
    except (ValueError, ArithmeticError, RecursionError):
        raise FileError(f"{quoted(cell)} is not a JSON object or list.") from None


_SPELLINGS: dict[str, Callable[[Cell], Any]] = {
    **dict.fromkeys(("type", "to", "tender", "payouts", "funding", "cause"), _word),
    **dict.fromkeys(("box", "hand", "decimals", "order"), read_whole_number),
    **dict.fromkeys(("face_down", "tracked", "shared"), read_yes_or_no),
    "kind": _kind,
}
