"""The API process: the app under gunicorn."""

import socket
import struct
from os import cpu_count
from typing import Any

from flask import Flask
from gunicorn.app.base import BaseApplication

from pitbook.app import make_app
from pitbook.log.book import POOL_SIZE, Book
from pitbook.log.garbage import collect_rarely
from pitbook.temporary import remove_leftovers
from pitbook.web.processes import SharingProcess

_SILENCE_SECONDS = 60


def serve(book: Book, host: str, port: int) -> None:
    _Server(book, f"[{host}]:{port}" if ":" in host else f"{host}:{port}").run()


class _Server(BaseApplication):  # type: ignore[misc]
    def __init__(self, book: Book, address: str) -> None:
        self._book = book
        self._address = address
        super().__init__()

    def load_config(self) -> None:
        options = {
            "bind": self._address,
            "workers": self._book.settings.number("api_processes", min(cpu_count() or 1, 4)),
            "worker_class": SharingProcess,
            # Fewer than the pool holds, so that no request waits for a connection.
            "threads": POOL_SIZE - 2,
            "preload_app": True,
            "keepalive": 75,
            "graceful_timeout": 5,
            "control_socket_disable": True,
            "loglevel": "warning",
            "when_ready": self._limit_silence,
            "post_fork": lambda _server, _worker: self._book.stalls.start(),
            "child_exit": self._clear_up_after,
            "worker_exit": lambda _server, _worker: self._book.close(),
        }
        for name, value in options.items():
            self.cfg.set(name, value)

    def load(self) -> Flask:
        app = make_app(self._book)
        collect_rarely()
        return app

    def _clear_up_after(self, _server: Any, worker: Any) -> None:
        SharingProcess.connections.forget(worker.pid)
        remove_leftovers()

    def _limit_silence(self, server: Any) -> None:
        """A table that loses power in mid-request would otherwise keep its thread for good."""
        seconds = self._book.settings.number("silence_seconds", _SILENCE_SECONDS)
        # Each connection inherits these from the listener.
        for listener in server.LISTENERS:
            for option in (socket.SO_RCVTIMEO, socket.SO_SNDTIMEO):
                listener.setsockopt(socket.SOL_SOCKET, option, struct.pack("ll", seconds, 0))
