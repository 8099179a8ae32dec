"""One endpoint's connection. `http.client` follows no redirect and heeds no proxy."""

import socket
import ssl
import threading
import time
from collections.abc import Mapping
from contextlib import suppress
from http.client import HTTPConnection, HTTPException, HTTPSConnection
from typing import NamedTuple

from pitbook.errors import InvalidError
from pitbook.settings import Settings
from pitbook.webhooks.addresses import allowed_networks, checked_addresses, target_of
from pitbook.webhooks.answers import Failure

TIMEOUT_SECONDS: float = 10
_MOST_BYTES_READ = 65_536
_HEADERS = {"Content-Type": "application/json", "User-Agent": "Pitbook"}


class Outcome(NamedTuple):
    # Of the receiver's answer, nothing else is kept.
    status: int | None
    failure: Failure | None


class Line:
    """It stays open from one item to the next, until `close`."""

    def __init__(self, settings: Settings, url: str) -> None:
        self._settings = settings
        self._target = target_of(url)
        self._http: HTTPConnection | None = None
        # A second handle on the socket, with which another thread can end any wait on it.
        self._handle: socket.socket | None = None

    def post(self, headers: Mapping[str, str], body: bytes) -> Outcome:
        was_open = self._http is not None
        deadline = time.monotonic() + TIMEOUT_SECONDS
        outcome = self._post_by(deadline, headers, body)
        if was_open and outcome.failure == "connection":
            # The receiver may have closed it between two items, as it is free to.
            return self._post_by(deadline, headers, body)
        return outcome

    def close(self) -> None:
        for held in (self._http, self._handle):
            if held:
                held.close()
        self._http = self._handle = None

    def _post_by(self, deadline: float, headers: Mapping[str, str], body: bytes) -> Outcome:
        # A socket's own timeout starts afresh with each byte that trickles in.
        alarm = threading.Timer(deadline - time.monotonic(), self._hang_up)
        alarm.start()
        try:
            status = self._exchange(self._http or self._open(deadline), headers, body)
        except (InvalidError, OSError, HTTPException, ValueError) as error:
            self.close()
            return Outcome(None, "timeout" if time.monotonic() >= deadline else _failure(error))
        finally:
            alarm.cancel()
        return Outcome(status, None if 200 <= status < 300 else "status")

    def _exchange(self, http: HTTPConnection, headers: Mapping[str, str], body: bytes) -> int:
        http.request("POST", self._target.path, body, {**_HEADERS, **headers})
        with http.getresponse() as answer:
            is_reusable = False
            with suppress(OSError, HTTPException):
                answer.read(_MOST_BYTES_READ)
                is_reusable = answer.isclosed() and not answer.will_close
        if not is_reusable:
            self.close()
        return answer.status

    def _open(self, deadline: float) -> HTTPConnection:
        is_tls, host, port, _ = self._target
        plain = _connect(checked_addresses(host, allowed_networks(self._settings)), port, deadline)
        plain.settimeout(TIMEOUT_SECONDS)
        plain.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        self._handle = plain.dup()
        if is_tls:
            tls = ssl.create_default_context()
            http: HTTPConnection = HTTPSConnection(host, port, context=tls)
            http.sock = tls.wrap_socket(plain, server_hostname=host)
        else:
            http = HTTPConnection(host, port)
            http.sock = plain
        # Left to open itself, it would look the name up again.
        http.auto_open = False
        self._http = http
        return http

    def _hang_up(self) -> None:
        if handle := self._handle:
            with suppress(OSError):
                handle.shutdown(socket.SHUT_RDWR)


def _connect(addresses: list[str], port: int, deadline: float) -> socket.socket:
    for tried, address in enumerate(addresses):
        share = (deadline - time.monotonic()) / (len(addresses) - tried)
        with suppress(OSError):
            return socket.create_connection((address, port), max(share, 0.001))
    raise ConnectionError


def _failure(error: Exception) -> Failure:
    if isinstance(error, InvalidError):
        return "address"
    return "certificate" if isinstance(error, ssl.SSLCertVerificationError) else "connection"
