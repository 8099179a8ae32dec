"""The objects of a JSON statement as rows, with their keys and paths named as columns are."""

from collections.abc import Iterator, Sequence
from functools import cache, lru_cache
from typing import Any

from pitbook.files.cells import SPACES, Cell, Record, folded
from pitbook.files.columns import Header, Layout
from pitbook.files.errors import FileError
from pitbook.files.json_values import LISTS, Objects, json_objects
from pitbook.files.layouts import PLAIN, WalletLayout, built_in, layout_given
from pitbook.files.source import Source
from pitbook.files.statement_columns import StatementColumns, is_recognised, squeezed_titles
from pitbook.files.table import Records, describe_columns
from pitbook_domain.errors import Message, quoted

_DEEPEST_PATH = 8


class JsonTable:
    def __init__(self, source: Source, layout: Layout) -> None:
        self._source = source
        given = source.options.layout
        self.wallet = layout_given(given) if given else _recognised(source)
        self.names = StatementColumns(layout, source.options, self.wallet)
        self._header_of = lru_cache(maxsize=256)(self._header)
        self.header = Header(0, [])
        # The row that was last given, with the cells that no field has.
        self.cells: Sequence[Any] = ()
        self.totals: list[tuple[int, Record]] = []

    def records(self) -> Records:
        for row, fields in self._rows():
            self.header = self._header_of(tuple(fields))
            if self.header.clash:
                self.header.clash.row = row
                raise self.header.clash
            self.cells = list(fields.values())
            yield row, _record(self.header, self.cells)
        self._check_named_fields()

    def cells_of(self, names: Sequence[str]) -> Iterator[Cell]:
        for _, fields in self._rows():
            record = _record(self._header_of(tuple(fields)), list(fields.values()))
            yield from (record[name] for name in names if name in record)

    def _rows(self) -> Objects:
        each = self.wallet.each
        for row, fields in json_objects(self._source, _lists_but(each)):
            flat = _by_path(fields)
            if each is None:
                yield row, flat
                continue
            key = each if each in flat else next((k for k in flat if folded(k) == folded(each)), "")
            items = flat.pop(key, None)
            if type(items) is not list or any(type(item) is not dict for item in items):
                cause = Message("It has no list of objects under {key}.", key=quoted(each))
                raise FileError(cause, row=row)
            for item in items:
                yield row, flat | _by_path({each: item})

    def _header(self, keys: tuple[str, ...]) -> Header:
        header = self.names.header(0, keys)
        describe_columns(header, self._source.reading)
        return header

    def _check_named_fields(self) -> None:
        """Any row may lack a key. One that all of them lack is misspelt."""
        for name in self.names.needed_by(self.wallet) if self.header.titles else ():
            if name not in self._source.reading.columns:
                key = self.names.named_by(self.wallet)[name]
                cause = Message("No row has the key {key}.", key=quoted(key))
                raise FileError(cause, field=name, option="column", choices=[f"{name}=HEADER"])


def _recognised(source: Source) -> WalletLayout:
    @cache
    def first_keys(each: str | None) -> set[str]:
        try:
            return squeezed_titles(
                _by_path(next(json_objects(source, _lists_but(each)), (0, {}))[1])
            )
        except FileError:
            # Reading the rows will say what is wrong, if anything is.
            return set()

    fitting = (one for one in built_in().values() if is_recognised(one, first_keys(one.each)))
    return next(fitting, PLAIN)


def _lists_but(each: str | None) -> list[str]:
    return [name for name in LISTS if name != each]


def _by_path(fields: dict[str, Any], depth: int = 0) -> dict[str, Any]:
    """`{"game": {"id": 1}}` as `{"game.id": 1}`."""
    if depth == _DEEPEST_PATH or dict not in map(type, fields.values()):
        return fields
    flat: dict[str, Any] = {}
    for key, value in fields.items():
        if type(value) is dict:
            flat |= {f"{key}.{path}": inner for path, inner in _by_path(value, depth + 1).items()}
        else:
            flat[key] = value
    return flat


def _record(header: Header, values: Sequence[Any]) -> Record:
    cells = ((name, values[place]) for name, place in header.places.items())
    tidy = ((name, cell.strip(SPACES) if type(cell) is str else cell) for name, cell in cells)
    return {name: cell for name, cell in tidy if cell is not None and cell != ""}
