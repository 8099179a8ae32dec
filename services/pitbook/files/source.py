"""Opens a file for what it holds, whatever it is called: its format and its encoding."""

import codecs
import re
import shutil
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import IO, TextIO

from pitbook.files import limits
from pitbook.files.code_pages import code_page_of
from pitbook.files.errors import FileError, FileTooLargeError
from pitbook.files.options import ReadOptions
from pitbook.files.reading import Reading
from pitbook.temporary import temporary_file
from pitbook_domain.errors import Message

_CHUNK_BYTES = 1 << 20
# UTF-32 first: its little-endian mark starts with UTF-16's.
_MARKS = {
    codecs.BOM_UTF32_LE: "utf-32",
    codecs.BOM_UTF32_BE: "utf-32",
    codecs.BOM_UTF8: "utf-8",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
}
_OTHER_FORMATS = {
    b"\xd0\xcf\x11\xe0": Message("an old .xls workbook, or one locked with a password"),
    b"%PDF-": Message("a PDF"),
    b"\x1f\x8b": Message("compressed with gzip"),
    b"\x89PNG": Message("a picture"),
    b"\xff\xd8\xff": Message("a picture"),
}
_JSON = re.compile(r"[\s\ufeff]*(?:(?://|```).*\s+)?(\{|\[(?!\s*[^\W\d_]))")


class Source:
    """A file that can be read several times over."""

    def __init__(self, path: Path, options: ReadOptions, reading: Reading) -> None:
        self.path = path
        self.options = options
        self.reading = reading
        with path.open("rb") as file:
            start = file.read(4096)
        for mark, what in _OTHER_FORMATS.items():
            if start.startswith(mark):
                raise FileError(
                    Message("The file is {what}. Save it as CSV, XLSX or JSON.", what=what)
                )
        if start.startswith(b"PK\x03\x04"):
            reading.format = "xlsx"
            return
        self._encoding = reading.encoding = options.encoding or _encoding_of(path, start)
        with self.text() as text:
            opening = text.read(4096)
        reading.format = "json" if _JSON.match(opening) else "csv"

    def ends_in_mid_line(self) -> bool:
        with self.path.open("rb") as file:
            file.seek(max(self.path.stat().st_size - 4, 0))
            return self.reading.format == "csv" and not {*file.read()} & {*b"\r\n"}

    @contextmanager
    def text(self) -> Iterator[TextIO]:
        """The text, in which every line ends with one line feed."""
        encoding = "utf-8-sig" if codecs.lookup(self._encoding).name == "utf-8" else self._encoding
        try:
            with self.path.open(encoding=encoding) as file:
                yield file
        except UnicodeError:
            raise _undecodable(self.path, encoding) from None


def lines_of(text: TextIO) -> Iterator[str]:
    for row, line in enumerate(iter(partial(text.readline, limits.ROW_CHARACTERS), ""), 1):
        if len(line) == limits.ROW_CHARACTERS:
            raise row_too_long(row)
        yield line


def row_too_long(row: int) -> FileError:
    cause = Message(
        "The row is over the limit of {limit:,} characters.", limit=limits.ROW_CHARACTERS
    )
    return FileTooLargeError(cause, row=row)


@contextmanager
def opened(path: Path, options: ReadOptions, reading: Reading) -> Iterator[Source]:
    """The source at `path`, which may be `-` or a pipe. Errors raised meanwhile name the file."""
    try:
        with _on_disk(path) as kept:
            yield Source(kept, options, reading)
    except FileError as error:
        error.file = "standard input" if str(path) == "-" else path.name
        error.column = reading.columns.get(error.field or "")
        raise


@contextmanager
def _on_disk(path: Path) -> Iterator[Path]:
    if str(path) == "-":
        yield from _copied(sys.stdin.buffer)
        return
    try:
        file = path.open("rb")
    except OSError as error:
        raise FileError(Message("It cannot be opened: {why}.", why=error.strerror)) from None
    with file:
        yield from [path] if path.is_file() else _copied(file)


def _copied(stream: IO[bytes]) -> Iterator[Path]:
    with temporary_file() as copy:
        shutil.copyfileobj(stream, copy)
        copy.flush()
        yield Path(copy.name)


def _encoding_of(path: Path, start: bytes) -> str:
    """The mark, then UTF-8, then a code page. Guessing by letter frequency misreads short files."""
    for mark, encoding in _MARKS.items():
        if start.startswith(mark):
            return encoding
    for zeros, encoding in ((start[1::2], "utf-16-le"), (start[0::2], "utf-16-be")):
        if zeros.count(0) > len(start) / 3:
            return encoding
    accented = damaged = False
    with path.open(encoding="utf-8", errors="surrogateescape", newline="") as file:
        while chunk := file.read(_CHUNK_BYTES):
            if not chunk.isascii():
                damaged = damaged or re.search("[\udc80-\udcff]", chunk) is not None
                accented = accented or re.search("[\xa0-\u017f\u2000-\u26ff]", chunk) is not None
    # Damaged UTF-8 stays UTF-8, to be refused at its row: as cp1252 it would be misread.
    return code_page_of(path) if damaged and not accented else "utf-8"


def _undecodable(path: Path, encoding: str) -> FileError:
    row = None
    try:
        with path.open(encoding=encoding, errors="replace") as file:
            row = next((n for n, line in enumerate(lines_of(file), 1) if "\ufffd" in line), None)
    except UnicodeError:
        row = 1
    return FileError(
        Message("The text is not {encoding} throughout.", encoding=encoding.removesuffix("-sig")),
        row=row,
        option="encoding",
        choices=["NAME"],
    )
