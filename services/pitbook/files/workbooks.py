"""The sheets of an XLSX workbook. Another process unpacks it, so that no file can end this one."""

import os
import pickle
import signal
import subprocess
import sys
import weakref
import zipfile
from collections.abc import Callable, Iterator, Sequence
from decimal import Decimal
from functools import partial
from math import isfinite
from pathlib import Path
from tempfile import TemporaryFile
from typing import Any

from pitbook.files import limits
from pitbook.files.cells import SPACES, SPREADSHEET_DIGITS, Cell
from pitbook.files.errors import FileError, FileTooLargeError
from pitbook.files.unpacking import DAMAGED, FAILED_FORMULA, Order, Page, Unpacked
from pitbook_domain.errors import Message

Rows = Iterator[tuple[int, Sequence[Cell]]]

_UNPACK = "from pitbook.files.unpacking import main; main()"


class Workbook:
    """Its rows wait in a file that has no name, so that a crash leaves no copy of them."""

    def __init__(self, path: Path, wanted: str | None) -> None:
        self._file = TemporaryFile()  # noqa: SIM115
        weakref.finalize(self, self._file.close)
        self._pages, self.counts_from_1904 = _unpack(path, wanted, self._file.fileno())

    def sheets(self) -> Iterator[tuple[str, Callable[[], Rows]]]:
        for name, pages in self._pages.items():
            yield name, partial(self._rows, pages)

    def _rows(self, pages: Sequence[Page]) -> Rows:
        kept = (os.pread(self._file.fileno(), size, offset) for offset, size in pages)
        for row, values in enumerate((each for page in kept for each in pickle.loads(page)), 1):
            yield (
                row,
                [each.strip(SPACES) if type(each) is str else _exact(each) for each in values],
            )


def sheets_of(path: Path, wanted: str | None) -> Iterator[tuple[str, Callable[[], Rows]]]:
    """The sheet that is wanted or else each visible one, with a way to read its rows."""
    yield from Workbook(path, wanted).sheets()


def unpacked_size(path: Path) -> int:
    """As its list of parts gives it. 0 for a file that is no workbook."""
    try:
        with zipfile.ZipFile(path) as archive:
            return sum(part.file_size for part in archive.infolist())
    except (zipfile.BadZipFile, OSError, RuntimeError, ValueError):
        return 0


def _unpack(path: Path, wanted: str | None, out: int) -> Unpacked:
    least, most = limits.WORKBOOK_MEMORY_BYTES
    memory = min(max(least, limits.WORKBOOK_MEMORY_TIMES * path.stat().st_size), most)
    order = Order(
        path,
        wanted,
        out,
        memory,
        limits.WORKBOOK_UNPACKED_BYTES,
        limits.WORKBOOK_CELLS,
    )
    ended = subprocess.run(
        [sys.executable, "-P", "-c", _UNPACK],
        input=pickle.dumps(order),
        capture_output=True,
        check=False,
        pass_fds=[out],
        env=os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)},
        # A signal that asks a worker to finish its job must not cut this short.
        start_new_session=True,
    )
    if ended.returncode:
        raise _why_ended(ended, memory)
    answer: Unpacked | FileError = pickle.loads(ended.stdout)
    if isinstance(answer, FileError):
        raise answer
    return answer


def _why_ended(ended: subprocess.CompletedProcess[bytes], memory_bytes: int) -> Exception:
    """What it printed may quote the file, so none of that is passed on."""
    if ended.returncode == -signal.SIGKILL or b"memory" in ended.stderr.lower():
        cause = Message(
            "Reading the workbook takes more than the limit of {limit:,} MB. Clear any long text "
            "that many cells repeat, and any stray cell far from the table, or save it as CSV.",
            limit=memory_bytes // limits.MEGABYTE,
        )
        return FileTooLargeError(cause)
    if ended.returncode < 0 or b"panic" in ended.stderr.lower():
        return FileError(DAMAGED)
    return subprocess.CalledProcessError(ended.returncode, ended.args)


def _exact(cell: Any) -> Any:
    """A number as the spreadsheet shows it: 0.1 + 0.2 is 0.3."""
    if not isinstance(cell, float):
        return cell
    return Decimal(f"{cell:.{SPREADSHEET_DIGITS}g}") if isfinite(cell) else FAILED_FORMULA
