"""What each row of a statement is: a stake, a win, a rollback, or one that does not count."""

from collections.abc import Collection, Iterable, Mapping
from typing import cast

from pitbook.files.cells import Record
from pitbook.files.errors import FileError
from pitbook.files.layouts import WalletLayout
from pitbook.files.meanings import USUAL_KINDS, USUAL_STATUSES, Vocabulary, key_of, pairs_given
from pitbook.files.options import KINDS, STATUSES
from pitbook.files.source import Source
from pitbook.files.statement_columns import PAIR
from pitbook.files.unread_columns import warn_of_column
from pitbook_domain.errors import Message, quoted
from pitbook_domain.matching import Movement

# A kind, which a file of wins alone leaves out, and the field that holds its amount.
Part = tuple[Movement | None, str]

_BLANKS = ("-", "–", "—")
_NO_REFERENCE = (*_BLANKS, "null", "none", "n/a", "\\n")


class RowKinds:
    def __init__(self, source: Source, wallet: WalletLayout, named: Collection[str]) -> None:
        """`named` are the fields whose columns an option or the layout chose."""
        self._options, self._reading = options, reading = source.options, source.reading
        self._is_json = reading.format == "json"
        self._needs_kind = wallet.needs_kind
        # In some layouts a win names its stake in the same column.
        self._doubts_reversing = "reverses" not in wallet.columns
        self._kinds = Vocabulary(
            "kind",
            USUAL_KINDS,
            given=pairs_given("kind", options.kind, KINDS),
            of_layout=_by_word(wallet.kinds.items()),
            is_named=bool(options.kind) or "kind" in named,
            seen=reading.kinds,
        )
        self._statuses = Vocabulary(
            "status",
            USUAL_STATUSES,
            given=pairs_given("status", options.status, STATUSES),
            of_layout=_by_word(wallet.statuses.items()),
            is_named=bool(options.status) or "status" in named,
            seen=reading.statuses,
        )

    def has_failed(self, row: int, record: Record, columns: Mapping[str, int]) -> bool:
        has_status = "status" in (record if self._is_json else columns)
        return has_status and self._statuses.read(row, record.get("status", "")) == "failed"

    def parts(self, row: int, record: Record, columns: Mapping[str, int]) -> list[Part]:
        kind = self._kinds.read(row, record.get("kind", ""))
        if kind is None and self._needs_kind:
            cause = Message("Stakes and wins look alike in this layout. Say which the file holds.")
            choices = ["*=win", "*=stake"]
            raise FileError(cause, row=row, field="kind", option="kind", choices=choices)
        if "reverses" in record:
            kind = self._kind_of_reversing(row, record, kind)
        if "amount" in columns or ("stake" not in columns and "win" not in columns):
            if kind == "round":
                raise self._kinds.refusal(row, str(record.get("kind", "")))
            return [(cast("Movement | None", kind), "amount")]
        return _of_pair(row, record, kind, columns)

    def _kind_of_reversing(self, row: int, record: Record, kind: str | None) -> str | None:
        """With no kind of its own, a row that reverses another is a rollback."""
        if str(record["reverses"]).lower() in _NO_REFERENCE:
            del record["reverses"]
            return kind
        if kind in PAIR and self._doubts_reversing:
            self._doubts_reversing = False
            self._reading.warn(
                Message(
                    "Row {row} names a row that it reverses, but its kind is no rollback, so it "
                    "cancels nothing. Check it before you book.",
                    row=row,
                )
            )
        return kind or "rollback"

    def finish(self, rows: int) -> None:
        columns = self._reading.columns
        if rows and self._options.status and "status" not in columns:
            cause = Message("The file has no column of statuses.")
            raise FileError(cause, field="status", option="column", choices=["status=HEADER"])
        for name, seen in (("kind", self._reading.kinds), ("status", self._reading.statuses)):
            if rows and name in columns and not seen:
                title = columns.pop(name)
                self._reading.ignored_columns.append(title)
                warn_of_column(self._reading, title)


def _of_pair(row: int, record: Record, kind: str | None, columns: Mapping[str, int]) -> list[Part]:
    filled = [name for name in PAIR if name in record and record[name] not in _BLANKS]
    moved = [name for name in filled if not _is_zero(record[name])]
    for name in set(PAIR) - {*filled}:
        record.pop(name, None)
    if kind in PAIR and moved and kind not in moved:
        cause = Message(
            "The row is {word}, and its amount stands in the other column.",
            word=quoted(record.get("kind", kind)),
        )
        raise FileError(cause, row=row, field=moved[0])
    names = moved or filled[-1:] or [name for name in PAIR if name in columns][-1:]
    return [
        (cast(Movement, name if kind in (None, "round", *PAIR) else kind), name) for name in names
    ]


def _is_zero(cell: object) -> bool:
    text = str(cell)
    return "0" in text and not text.strip("0.,+- \xa0€$£")


def _by_word(meanings: Iterable[tuple[str, list[str]]]) -> dict[str, str]:
    return {key_of(word): meaning for meaning, words in meanings for word in words}
