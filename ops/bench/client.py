"""Senders. Their requests are made ready beforehand, as they share the cores with the service."""

import time
from collections.abc import Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from http.client import HTTPConnection
from typing import Any

import msgspec

SENDERS = 8
# In simulated play, rounded down.
EVENTS_A_ROUND = 20
EVENTS = "/api/v1/events"

Wire = dict[str, Any]


class Client:
    def __init__(self, port: int, token: str) -> None:
        self._connection = HTTPConnection("127.0.0.1", port)
        self._headers = {"Authorization": f"Bearer {token}", "Content-Type": "application/json"}

    def call(self, path: str, body: bytes | None = None) -> bytes:
        self._connection.request("GET" if body is None else "POST", path, body, self._headers)
        response = self._connection.getresponse()
        answer = response.read()
        if response.status >= 300:
            raise RuntimeError(f"{path} answered {response.status}: {answer[:300]!r}")
        return answer

    def close(self) -> None:
        self._connection.close()


def requests_of(events: Iterable[Wire], size: int) -> list[list[bytes]]:
    """Each sender's request bodies. A table keeps to one sender, and so to its order."""
    tables: dict[str, int] = {}
    shares: list[list[Wire]] = [[] for _ in range(SENDERS)]
    for event in events:
        shares[tables.setdefault(event["table"], len(tables)) % SENDERS].append(event)
    return [
        [msgspec.json.encode(share[n : n + size]) for n in range(0, len(share), size)]
        for share in shares
    ]


def send(port: int, token: str, requests: Sequence[Sequence[bytes]]) -> float:
    """Send them all, every sender at once, and give the seconds that it took."""

    def send_share(bodies: Sequence[bytes]) -> None:
        with closing(Client(port, token)) as client:
            for body in bodies:
                client.call(EVENTS, body)

    started = time.perf_counter()
    with ThreadPoolExecutor(len(requests)) as senders:
        list(senders.map(send_share, requests))
    return time.perf_counter() - started
