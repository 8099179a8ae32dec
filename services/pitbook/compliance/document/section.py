"""What defines a section of the daily report. Every format and page is made from that alone."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import UTC, date, datetime
from decimal import Decimal
from operator import itemgetter
from typing import TYPE_CHECKING, Any, Literal

from pitbook.words import Phrase, Words
from pitbook_domain.money import Money

if TYPE_CHECKING:
    from pitbook.compliance.document.summary import Summary
    from pitbook.compliance.sections.source import Source

# A row as the JSON holds it: amounts are decimal text, moments are RFC 3339 in UTC.
Row = dict[str, Any]
Kind = Literal["text", "list", "integer", "amount", "ratio", "day", "moment", "flag", "facts"]
Note = Callable[["Summary", Words], str | None]


@dataclass(frozen=True)
class Column:
    kind: Kind
    label: str
    # The words for each code that it may hold.
    codes: Mapping[str, str | Phrase] | None = None
    # It may change while the day does not, as wording does. That makes no version.
    drifts: bool = False
    # It counts earlier days too, so it makes no version either.
    is_to_date: bool = False

    def stored(self, value: object) -> object:
        if value is None:
            return None
        if self.kind == "amount":
            if not isinstance(value, Money | str):
                raise TypeError(f"{self.label} is {value!r}, which has no scale. Give Money.")
            return str(value)
        if self.kind == "moment" and isinstance(value, datetime | str):
            return write_moment(datetime.fromisoformat(value) if isinstance(value, str) else value)
        return value.isoformat() if isinstance(value, date) else value


@dataclass(frozen=True)
class Layout:
    """One listing of a section's rows, in the PDF and on the page."""

    # Separated by spaces.
    columns: str
    # By default the section's own.
    name: str | None = None
    heading: str | None = None
    keeps: Callable[[Row], object] = bool
    # How many rows of the whole section it keeps, where that is not all of them.
    length: Callable[["Summary"], int] | None = None
    notes: Sequence[str | Note] = ()
    # Cells that take more than their column's kind and codes to put into words.
    cells: Mapping[str, Callable[[Row, Words], str]] = field(default_factory=dict)
    # The columns that wrap, and those of text that line up like figures.
    prose: Sequence[str] = ()
    right: Sequence[str] = ()
    # With no rows it is left out, named under "Nothing to report", or named with its notes.
    if_empty: Literal["hidden", "named", "explained"] = "named"
    comes_first: bool = False


@dataclass(frozen=True)
class Attention:
    """A line of "What needs attention", on the first page."""

    name: str
    label: str
    counts: Callable[[Row], object] = bool
    # Rows that agree in these columns, named as in a layout, count as one.
    once_for: str | None = None

    def count(self, rows: Iterable[Row]) -> int:
        counted = filter(self.counts, rows)
        if self.once_for:
            return len(set(map(itemgetter(*self.once_for.split()), counted)))
        return sum(1 for _ in counted)


@dataclass(frozen=True, kw_only=True)
class Section:
    name: str
    heading: str
    # The columns that tell one row from another. Rows are kept in this order, so that two
    # versions can be compared in one pass, however long they are.
    key: tuple[str, ...]
    columns: Mapping[str, Column]
    # Values by column: `Money`, dates and times as they are. A list is sorted by the key. Anything
    # else may be too long for memory, and must come in that order.
    read: Callable[["Source"], Iterable[Mapping[str, object]]] = lambda _: ()
    layouts: Sequence[Layout] = ()
    attention: Sequence[Attention] = ()
    # Of a long section a reader is shown the heaviest rows, or else the first.
    weight: Callable[[Row], Any] | None = None
    # Each of these picks its own rows to show, so that one sort cannot crowd out another.
    shown_apart: Sequence[Callable[[Row], object]] = (bool,)
    is_shown_whole: bool = False
    # Whether a difference here makes a new version.
    is_compared: bool = True
    # Given where its rows come from staff's work and not from play: the code of what changes it.
    # Its rows are then read to tell whether the day is stale, so they must be few.
    changed_by: str | None = None
    # False where another section's rows already change whenever its own do.
    is_watched: bool = True

    def rows(self, source: "Source") -> Iterator[Row]:
        found = self.read(source)
        rows = map(self.row, found)
        return iter(sorted(rows, key=self.key_of)) if isinstance(found, list) else rows

    def row(self, values: Mapping[str, object]) -> Row:
        """Its columns among `values`, in order. Those not given are null."""
        return {name: column.stored(values.get(name)) for name, column in self.columns.items()}

    def key_of(self, row: Row) -> tuple[Any, ...]:
        return tuple(
            row[name] or (0 if self.columns[name].kind == "integer" else "") for name in self.key
        )

    def is_idle(self, row: Row) -> bool:
        """Whether a row is there for its to-date figures alone, as a table that did not open is."""
        figures = {n: c for n, c in self.columns.items() if c.kind in ("integer", "amount")}
        own = [name for name, column in figures.items() if not column.is_to_date]
        return len(own) < len(figures) and not size(row, *own)


def size(row: Row, *names: str) -> Decimal:
    """The largest of these figures, whatever its sign."""
    return max(Decimal(row.get(name) or 0).copy_abs() for name in names)


def write_moment(moment: datetime) -> str:
    return moment.astimezone(UTC).replace(tzinfo=None).isoformat(timespec="seconds") + "Z"


def as_text(value: object) -> str | None:
    """Any cell as one piece of text."""
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, list):
        return " ".join(map(str, value))
    if isinstance(value, dict):
        return "; ".join(f"{name}: {as_text(fact) or '-'}" for name, fact in value.items())
    return None if value is None else str(value)
