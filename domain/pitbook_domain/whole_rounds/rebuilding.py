"""From the rows of a history to the events that a table would have sent."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from typing import Any, NamedTuple

from pitbook_domain.admission.history import OPENING_FOR_ROUNDS
from pitbook_domain.catalogue import Fields
from pitbook_domain.errors import Fault, FieldError, quoted
from pitbook_domain.events import MAX_ROUND_EVENTS
from pitbook_domain.money import Unit, unit_of
from pitbook_domain.rules import Preset
from pitbook_domain.whole_rounds.evolution import read_game
from pitbook_domain.whole_rounds.hands import deal_again, given
from pitbook_domain.whole_rounds.own_format import read_round
from pitbook_domain.whole_rounds.reading import PassedOver, UnclearError, UnitAt, WholeRound


class Format(NamedTuple):
    read: Callable[[dict[str, Any], UnitAt], WholeRound | PassedOver]
    usual_rules: Preset
    # What it calls a round's id and its time.
    id_field: str
    time_field: str


FORMATS = {
    "rounds": Format(read_round, "classic", "round", "at"),
    "evolution": Format(read_game, "live", "id", "startedAt"),
}
# An object with a list under one of these names, and no table of its own, holds rounds.
LISTS = ("rounds", "games", "data")
_MAX_NESTING = 3
_GAMES_NAMED = 20
_AFTER_PLAY = ("payout_made", "round_ended")


class Rebuilt(NamedTuple):
    row: int
    table: str
    round: str
    # With the table's opening first, if the book lacks the table.
    events: list[Fields]


class LeftOut(NamedTuple):
    row: int
    table: str
    round: str
    cause: str

    def __str__(self) -> str:
        name = f"round {quoted(self.round)} of table {quoted(self.table)}"
        return f"row {self.row}: {name} is left out. {self.cause}"


class Malformed(NamedTuple):
    row: int
    error: FieldError


class Rebuilder:
    """It remembers the tables that it has met, and nothing of their rounds."""

    def __init__(
        self, format: str, rules: str | Fields | None, unit_in_book: Callable[[str], Unit | None]
    ) -> None:
        self._name, self._format = format, FORMATS[format]
        self._rules = self._format.usual_rules if rules is None else rules
        self._unit_in_book = unit_in_book
        self._units: dict[str, Unit | None] = {}
        self.tables_in_book: list[str] = []
        self.passed_over: Counter[str] = Counter()

    def rebuild(
        self, rows: Iterable[tuple[int, object]]
    ) -> Iterator[Rebuilt | LeftOut | Malformed]:
        for row, value in rows:
            for path, raw in unwrapped(value):
                try:
                    if isinstance(whole := self._read(raw), WholeRound):
                        yield Rebuilt(row, whole.table, whole.round, self._events_of(whole))
                    else:
                        self._pass_over(whole.what)
                except UnclearError as error:
                    yield LeftOut(row, error.table, error.round, error.cause)
                except FieldError as error:
                    yield Malformed(row, error.within(path))

    def in_its_terms(self, faults: Iterable[Fault]) -> list[Fault]:
        """What was said of derived events, as it bears on their rounds: once for each row."""
        faults = sorted(faults, key=lambda fault: fault.row or 0)
        # An opening that is refused makes every later round say that its table was never opened.
        has_no_opening = any(fault.id == OPENING_FOR_ROUNDS for fault in faults)
        firsts: dict[int | None, Fault] = {}
        for fault in faults:
            if not (has_no_opening and fault.field == "table" and fault.id != OPENING_FOR_ROUNDS):
                firsts.setdefault(fault.row, self._in_its_terms(fault))
        return list(firsts.values())

    def _in_its_terms(self, fault: Fault) -> Fault:
        if fault.field == "id" and fault.is_conflict:
            round = quoted((fault.id or "").rpartition("#")[0])
            cause = (
                f"Round {round} is already in the book or in an earlier row, with other content."
            )
            return Fault(fault.row, self._format.id_field, cause, is_conflict=True)
        field = self._format.time_field if fault.field == "at" else fault.field
        return fault._replace(field=field, id=None)

    def _read(self, raw: object) -> WholeRound | PassedOver:
        if isinstance(raw, FieldError):
            raise raw
        if not isinstance(raw, dict):
            raise FieldError("A round is a JSON object.")
        try:
            return self._format.read(raw, self._unit_at)
        except FieldError:
            if (seems := format_of(raw)) not in (None, self._name):
                cause = (
                    f"It is not in the format {self._name}. It seems to be in the format {seems}."
                )
                raise FieldError(cause) from None
            raise

    def _pass_over(self, what: str) -> None:
        has_room = what in self.passed_over or len(self.passed_over) < _GAMES_NAMED
        self.passed_over[what if has_room else "others"] += 1

    def _table_unit(self, table: str) -> Unit | None:
        if table not in self._units:
            self._units[table] = unit = self._unit_in_book(table)
            if unit is not None:
                self.tables_in_book.append(table)
        return self._units[table]

    def _unit_at(self, table: str, currency: str) -> Unit:
        unit = self._table_unit(table)
        return unit if unit is not None and unit.code == currency else unit_of(currency)

    def _events_of(self, whole: WholeRound) -> list[Fields]:
        """Ids count up within the round, so the same round gives the same events from any file."""
        first = given(type="round_rebuilt", dealer=whole.dealer, meta=whole.meta)
        events = [first, *deal_again(whole.final)]
        if len(events) > MAX_ROUND_EVENTS:
            raise FieldError(f"The round is over the limit of {MAX_ROUND_EVENTS:,} events.")
        openings = self._open(whole) if self._table_unit(whole.table) is None else []
        unit = self._units[whole.table]
        for number, event in enumerate(events, 1):
            at = whole.ended_at if event["type"] in _AFTER_PLAY else whole.at
            event.update(id=f"{whole.round}#{number}", table=whole.table, round=whole.round, at=at)
            if unit is not None and event.get("currency") == unit.code:
                del event["currency"]
        return openings + events

    def _open(self, whole: WholeRound) -> list[Fields]:
        self._units[whole.table] = unit_of(whole.currency)
        place = {"id": OPENING_FOR_ROUNDS, "table": whole.table, "at": whole.at}
        setup = {"currency": whole.currency, "rules": self._rules, "shared": True}
        return [{"type": "table_opened", **place, **setup}]


def unwrapped(
    value: object, path: str = "", depth: int = _MAX_NESTING
) -> Iterator[tuple[str, object]]:
    """The rounds that a row holds, each with its path in that row. Most rows are one round."""
    if depth and isinstance(value, dict) and "table" not in value:
        for name in LISTS:
            if isinstance(inner := value.get(name), list):
                for place, item in enumerate(inner):
                    yield from unwrapped(item, f"{path}.{name}[{place}]".lstrip("."), depth - 1)
                return
    yield path, value


def format_of(raw: dict[str, Any]) -> str | None:
    """What a row seems to be. It serves to word an error, never to choose a reader."""
    signs = {"gameType": "evolution", "dealer_cards": "rounds", "type": "events"}
    return next((name for field, name in signs.items() if field in raw), None)
