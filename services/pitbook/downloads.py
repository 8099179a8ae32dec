"""A file that was made for somebody. `web.downloads` sends one, and `terminal` saves one."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from tempfile import TemporaryFile
from typing import IO


@dataclass(frozen=True)
class Download:
    name: str
    media_type: str
    # At its start. Whoever sends it closes it.
    file: IO[bytes]


@contextmanager
def kept_unless_failed() -> Iterator[IO[bytes]]:
    """A temporary file to write a download into."""
    with ExitStack() as on_failure:
        file = on_failure.enter_context(TemporaryFile())
        yield file
        file.seek(0)
        on_failure.pop_all()
