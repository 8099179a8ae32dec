"""The threads that answer requests. One that is about to wait for long gives up its place."""

import threading
from collections.abc import Callable
from concurrent.futures import Executor, Future
from functools import partial
from queue import SimpleQueue
from typing import Any

from pitbook.errors import UnavailableError
from pitbook_domain.errors import Message

# In each process. They hold a socket each, and no connection to Postgres.
MOST_WAITING = 250

_Work = tuple[Future[Any], Callable[[], Any]]


class _Own(threading.local):
    pool: "RequestThreads | None" = None
    stands_aside = False


_own = _Own()


def stand_aside() -> Callable[[], bool]:
    """Have a new thread take this one's place. Gives a test of whether the server still serves."""
    if _own.pool is None:
        return lambda: True
    if not _own.stands_aside:
        _own.pool.replace_one()
        _own.stands_aside = True
    return _own.pool.is_serving


class RequestThreads(Executor):
    """`size` threads are always free for requests that do not wait."""

    def __init__(self, size: int, is_serving: Callable[[], bool]) -> None:
        self.is_serving = is_serving
        self._work: SimpleQueue[_Work] = SimpleQueue()
        self._room = threading.Semaphore(MOST_WAITING)
        for _ in range(size):
            self._start()

    def submit(self, fn: Callable[..., Any], /, *args: Any, **kwargs: Any) -> Future[Any]:
        future: Future[Any] = Future()
        self._work.put((future, partial(fn, *args, **kwargs)))
        return future

    def replace_one(self) -> None:
        if not self._room.acquire(blocking=False):
            raise UnavailableError(Message("Too many requests are waiting. Ask again shortly."))
        self._start()

    def _start(self) -> None:
        threading.Thread(target=self._run, name="requests", daemon=True).start()

    def _run(self) -> None:
        _own.pool = self
        while not _own.stands_aside:
            _do(*self._work.get())
        self._room.release()


def _do(future: Future[Any], work: Callable[[], Any]) -> None:
    try:
        future.set_result(work())
    except BaseException as error:  # the future's holder deals with it
        future.set_exception(error)
