"""Ctrl-C, SIGTERM and a closed terminal all mean the same: stop in good order."""

import signal
from collections.abc import Iterator
from contextlib import contextmanager


class StopRequest:
    """A signal only sets `made`, so that it cannot cut a launch or a clean-up in half."""

    def __init__(self) -> None:
        self.made = False
        self._interrupts = False

    @contextmanager
    def interrupting(self) -> Iterator[None]:
        """Around long work that may be abandoned: there, a request raises KeyboardInterrupt."""
        self._interrupts = True
        try:
            if self.made:
                raise KeyboardInterrupt
            yield
        finally:
            self._interrupts = False

    def make(self, *_: object) -> None:
        self.made = True
        if self._interrupts:
            self._interrupts = False
            raise KeyboardInterrupt


@contextmanager
def stop_request() -> Iterator[StopRequest]:
    request = StopRequest()
    signals = [signal.SIGINT, signal.SIGTERM]
    if signal.getsignal(signal.SIGHUP) != signal.SIG_IGN:  # Under nohup it stays ignored.
        signals.append(signal.SIGHUP)
    before = {each: signal.signal(each, request.make) for each in signals}
    try:
        yield request
    except KeyboardInterrupt:
        if not request.made:
            raise
    finally:
        for each, handler in before.items():
            signal.signal(each, handler)
