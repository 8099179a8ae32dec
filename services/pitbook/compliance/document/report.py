"""One version of a day's report. Its rows wait on disk, so that its length costs no memory."""

from collections.abc import Iterable, Iterator
from itertools import islice
from pathlib import Path
from typing import Any

import msgspec

from pitbook.compliance.document.section import Row, Section

_encode = msgspec.json.Encoder().encode
_decode_row = msgspec.json.Decoder(Row).decode
_OPENS_SECTION = b": [\n"
_ROWS_IN_A_CHUNK = 1000


class Report:
    """A head (the casino, the day, the version and so on), and the rows of each section."""

    def __init__(self, folder: Path, head: dict[str, Any]) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        self.head = head
        # In the document's order. A version from before a section was added lacks that one.
        self.lengths: dict[str, int] = {}
        self._folder = folder

    def fill(self, section: Section, rows: Iterable[Row]) -> None:
        """Give a section its rows, which must come in the order of its key."""
        length, last = 0, None
        with (self._folder / section.name).open("wb") as file:
            for row in rows:
                key = section.key_of(row)
                if last is not None and key < last:
                    raise ValueError(f"{section.name} is out of order at {key}")
                file.write(_encode(row) + b"\n")
                length, last = length + 1, key
        self.lengths[section.name] = length

    def rows(self, section: Section) -> Iterator[Row]:
        return map(_decode_row, self._lines(section.name))

    def json_chunks(self) -> Iterator[bytes]:
        """Plain JSON, but with one row a line: `read_json` and `diff` both take it line by line."""
        yield b"{\n" + b",\n".join(_encode({k: value})[1:-1] for k, value in self.head.items())
        for name in self.lengths:
            yield b",\n" + _encode(name) + _OPENS_SECTION
            lines, left = self._lines(name), self.lengths[name]
            while batch := list(islice(lines, _ROWS_IN_A_CHUNK)):
                left -= len(batch)
                yield b",\n".join(line[:-1] for line in batch) + (b",\n" if left else b"\n")
            yield b"]"
        yield b"\n}\n"

    @classmethod
    def read_json(cls, file: Iterable[bytes], folder: Path) -> "Report":
        """The report that `json_chunks` wrote."""
        report = cls(folder, {})
        lines = iter(file)
        for line in lines:
            if line.endswith(_OPENS_SECTION):
                report._read_section(msgspec.json.decode(line[: -len(_OPENS_SECTION)]), lines)
            elif line.startswith(b'"'):
                report.head |= _decode_row(b"{" + line.rstrip(b",\n") + b"}")
        return report

    def _read_section(self, name: str, lines: Iterator[bytes]) -> None:
        self.lengths[name] = 0
        with (self._folder / name).open("wb") as file:
            for line in lines:
                if line.startswith(b"]"):
                    return
                file.write(line.rstrip(b",\n") + b"\n")
                self.lengths[name] += 1

    def _lines(self, name: str) -> Iterator[bytes]:
        if self.lengths.get(name):
            with (self._folder / name).open("rb") as file:
                yield from file
