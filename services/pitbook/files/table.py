"""Finds the table in a file: its header, its rows, and what stands around them."""

import re
from collections.abc import Iterator, Sequence
from itertools import islice

from pitbook.files import limits
from pitbook.files.amounts import currencies_meant, is_amount
from pitbook.files.cells import Cell, Record, folded
from pitbook.files.code_pages import has_odd_words, unclear_encoding
from pitbook.files.columns import ColumnNames, Header, Layout
from pitbook.files.errors import FileError
from pitbook.files.grids import Grid, grids_of
from pitbook.files.reading import Reading, printable
from pitbook.files.source import Source
from pitbook_domain.errors import Message, quoted, term

Records = Iterator[tuple[int, Record]]

_TOTAL = re.compile(
    r"((grand|sous|sub)[- ]?)?(totals?|totaux|sum|somme)( .*|:)?|.+ total", re.IGNORECASE
)
# In a row with every cell filled, only these can be told from the name of a table or a round.
_PLAIN_TOTAL = re.compile(
    r"((grand|sous|sub)[- ]?)?tota(ls?|ux)( g[eé]n[eé]ral)?\s?:?", re.IGNORECASE
)
_NOTE = re.compile(
    r"(generated|exported|printed|created|page|source|notes?|end of"
    r"|genere|exporte|imprime|edite|fin d[eu])\b.*|\d+ (rows?|records?|lignes?)( \w+)?"
)
_LIKE_A_ROW = re.compile(r"([,;|\t].*){2}|(?<![\d.])\d+[.,]\d\d(?![\d.])")


class Table:
    def __init__(self, source: Source, layout: Layout, names: ColumnNames | None = None) -> None:
        self._source = source
        self._layout = layout
        self._reading = reading = source.reading
        self._grid, self.header = _find_header(source, names or ColumnNames(layout, source.options))
        self.counts_from_1904 = self._grid.counts_from_1904
        self._places = list(self.header.places.items())
        self._identifying = {name for name in layout.identifying if name in self.header.places}
        self._labelled = self._identifying | {*layout.labelled}
        # The row that was last given, with the cells that no field has.
        self.cells: Sequence[Cell] = ()
        # The totals rows met so far, for whoever can check them.
        self.totals: list[tuple[int, Record]] = []
        reading.delimiter, reading.sheet = self._grid.delimiter, self._grid.sheet
        reading.header_row = self.header.row
        describe_columns(self.header, reading)

    def records(self) -> Records:
        """Each row's filled cells, by field. Every other row is noted as passed over."""
        width = len(self.header.titles)
        previous: Record = {}
        set_apart = False
        short_rows: list[int] = []
        row = 0
        for row, cells in self._grid.rows():
            record = self._record(cells)
            if why := self._why_passed_over(row, cells, record, previous, set_apart):
                self._pass_over(row, why, cells, record)
                set_apart = True
            elif row != self.header.row:
                if len(cells) > width or self.header.unknown:
                    self._check_other_cells(row, cells)
                if len(cells) < width and len(short_rows) < 2:
                    short_rows.append(row)
                previous, set_apart, self.cells = record, False, cells
                yield row, record
        # A download that broke off in "1250.00" would otherwise pay 12.
        if short_rows == [row] and row > self.header.row + 1 and self._source.ends_in_mid_line():
            raise FileError(
                Message("The file seems cut short: it ends in the middle of this row."), row=row
            )

    def cells_of(self, names: Sequence[str]) -> Iterator[Cell]:
        """Every filled cell of some fields, read afresh."""
        for row, cells in self._grid.rows():
            if row > self.header.row:
                record = self._record(cells)
                yield from (record[name] for name in names if name in record)

    def _record(self, cells: Sequence[Cell]) -> Record:
        size = len(cells)
        return {name: cells[at] for name, at in self._places if at < size and cells[at] != ""}

    def _why_passed_over(
        self, row: int, cells: Sequence[Cell], record: Record, previous: Record, set_apart: bool
    ) -> str | None:
        if row <= self.header.row:
            return None if row == self.header.row else self._above_header(row, cells, record)
        complete = self._identifying <= record.keys()
        if complete and len(record) >= len(previous):
            if self._repeats_header(record):
                return "header"
            return "total" if self._is_full_total(record) else None
        filled = [str(cell) for cell in cells if cell != ""]
        if not filled:
            return "empty"
        texts = [str(record[name]) for name in self._identifying] if complete else filled
        if _is_total(texts, self._layout) or (complete and self._is_full_total(record)):
            return "total"
        if not complete and len(filled) == 1 and _is_note(filled[0], set_apart):
            return "note"
        return None

    def _above_header(self, row: int, cells: Sequence[Cell], record: Record) -> str:
        if self._layout.is_entry(record):
            cause = Message(
                "It stands above the header, in row {row}. Move the header up.", row=self.header.row
            )
            raise FileError(cause, row=row)
        return "title" if any(cell != "" for cell in cells) else "empty"

    def _is_full_total(self, record: Record) -> bool:
        """Such as "Total, 74.99" under "Round, Amount", where no cell is left empty."""
        for name in self._labelled:
            if type(label := record.get(name)) is str and _PLAIN_TOTAL.fullmatch(label):
                others = (cell for cell in record.values() if cell != label)
                return all(_is_money(cell, self._layout) for cell in others)
        return False

    def _repeats_header(self, record: Record) -> bool:
        name, place = self._places[0]
        titles = self.header.titles
        return record.get(name) == titles[place] and record == self._record(titles)

    def _pass_over(self, row: int, why: str, cells: Sequence[Cell], record: Record) -> None:
        text = " ".join(str(cell) for cell in cells if cell != "")
        self._reading.pass_over(row, why, printable(text))
        if why == "total" and len(self.totals) < limits.PASSED_OVER_LISTED:
            self.totals.append((row, record))

    def _check_other_cells(self, row: int, cells: Sequence[Cell]) -> None:
        titles = self.header.titles
        if len(cells) > len(titles) and (any(cells[len(titles) :]) or self._splits_amount(cells)):
            raise FileError(
                Message(
                    "It has {cells} cells, and the header {titles}. Put quotation marks "
                    "around any value that holds a {delimiter}.",
                    cells=len(cells),
                    titles=len(titles),
                    delimiter=term(self._grid.delimiter or ""),
                ),
                row=row,
            )
        if not self._layout.refuses_other_columns:
            return
        for place in self.header.unknown:
            if place < len(cells) and cells[place] != "":
                raise FileError(
                    Message(
                        "Column {title} is no field. Name its field, or leave it out.",
                        title=quoted(titles[place]),
                    ),
                    row=row,
                    field=printable(titles[place]),
                    option="ignore-column",
                    choices=[printable(titles[place])],
                )

    def _splits_amount(self, cells: Sequence[Cell]) -> bool:
        """Whether an unquoted 12,50 has pushed the cells after it along."""
        places = (self.header.places.get(name) for name in self._layout.amounts)
        pairs = (f"{cells[at]},{cells[at + 1]}" for at in places if at is not None)
        return self._grid.delimiter == "comma" and any(map(is_amount, pairs))


def describe_columns(header: Header, reading: Reading) -> None:
    for name, place in header.places.items():
        reading.columns.setdefault(printable(name), printable(header.titles[place]))
    for place, title in enumerate(map(printable, header.titles)):
        unlisted = title not in reading.ignored_columns and len(reading.ignored_columns) < 100
        if title and unlisted and place not in header.places.values():
            reading.ignored_columns.append(title)


def _is_total(texts: list[str], layout: Layout) -> bool:
    """A label such as "Total" among figures, with at most the name of what was added up."""
    others = [text for text in texts if not _TOTAL.fullmatch(text[:200])]
    if len(others) == len(texts):
        return False
    return sum(not _is_money(text, layout) for text in others) <= 1


def _is_money(cell: Cell, layout: Layout) -> bool:
    return is_amount(cell, layout.own_codes) or bool(currencies_meant(str(cell), layout.own_codes))


def _is_note(text: str, set_apart: bool) -> bool:
    """Words alone, such as "Printed on 29/03". What might be a damaged row is no note."""
    if text.startswith("# ") or _NOTE.fullmatch(folded(text[:200])):
        return True
    return set_apart and " " in text and not is_amount(text) and not _LIKE_A_ROW.search(text)


def _find_header(source: Source, names: ColumnNames) -> tuple[Grid, Header]:
    found: list[tuple[Grid, Header]] = []
    near_misses: list[Header] = []
    refusals: list[FileError] = []
    for grid in grids_of(source):
        try:
            header = _likeliest_header(grid, names)
        except FileError as error:
            refusals.append(error)
            continue
        if header is not None and names.missing(header):
            near_misses.append(header)
        elif header is not None:
            found.append((grid, header))
    if found:
        return _the_one(found)
    nearest = max(near_misses, key=_likelihood, default=None)
    if refusals and not (nearest and nearest.places):
        raise refusals[0]
    if nearest and source.options.encoding is None and _is_garbled(nearest, source.reading):
        raise unclear_encoding()
    raise names.no_such_column(nearest) if nearest else FileError(Message("The file is empty."))


def _is_garbled(header: Header, reading: Reading) -> bool:
    return reading.encoding == "cp1252" and has_odd_words(" ".join(header.titles))


def _likeliest_header(grid: Grid, names: ColumnNames) -> Header | None:
    best = None
    filled = ((row, cells) for row, cells in grid.rows() if any(cell != "" for cell in cells))
    for row, cells in islice(filled, limits.ROWS_ABOVE_HEADER):
        header = names.header(row, cells[: limits.COLUMNS])
        if not names.missing(header):
            return header
        if best is None or _likelihood(header) > _likelihood(best):
            best = header
    return best


def _likelihood(header: Header) -> tuple[int, int]:
    return len(header.places), len(header.unknown)


def _the_one(found: list[tuple[Grid, Header]]) -> tuple[Grid, Header]:
    sheets = [grid.sheet for grid, _ in found if grid.sheet is not None]
    if len(sheets) > 1:
        raise FileError(
            Message("Several sheets hold such a table."), option="sheet", choices=sheets
        )
    grid, header = max(found, key=lambda pair: _likelihood(pair[1]))
    if header.clash:
        raise header.clash
    return grid, header
