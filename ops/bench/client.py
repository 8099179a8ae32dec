"""Senders. Their requests are made ready beforehand, as they share the cores with the service."""

import asyncio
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


class Line:
    """One table's connection. A thousand of them fit in one thread."""

    def __init__(self, port: int, token: str) -> None:
        self._port = port
        self._head = (
            f"POST {EVENTS} HTTP/1.1\r\nHost: 127.0.0.1\r\nAuthorization: Bearer {token}\r\n"
            "Content-Type: application/json\r\nContent-Length: %d\r\n\r\n"
        ).encode()
        self._ends: tuple[asyncio.StreamReader, asyncio.StreamWriter] | None = None

    async def record(self, body: bytes) -> None:
        self._ends = self._ends or await asyncio.open_connection("127.0.0.1", self._port)
        reader, writer = self._ends
        writer.write(self._head % len(body) + body)
        head = (await reader.readuntil(b"\r\n\r\n")).lower()
        answer = await reader.readexactly(int(head.partition(b"content-length:")[2].split()[0]))
        if not head.startswith(b"http/1.1 200"):
            raise RuntimeError(f"{EVENTS} answered {head[9:12].decode()}: {answer[:300]!r}")
        if b"connection: close" in head:
            self.close()

    def close(self) -> None:
        if self._ends:
            self._ends[1].close()
            self._ends = None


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


def send(
    port: int, token: str, requests: Sequence[Sequence[bytes]], *, reconnects: bool = False
) -> float:
    """Send them all, every sender at once, and give the seconds that it took."""

    def send_share(bodies: Sequence[bytes]) -> None:
        with closing(Client(port, token)) as client:
            for body in bodies:
                client.call(EVENTS, body)
                if reconnects:
                    client.close()

    started = time.perf_counter()
    with ThreadPoolExecutor(len(requests)) as senders:
        list(senders.map(send_share, requests))
    return time.perf_counter() - started
