"""The service as real processes: gunicorn, Celery workers and the scheduler."""

import os
import signal
import socket
import subprocess
import sys
import time
from contextlib import suppress

from pitbook.access.service import add_user
from pitbook.log.checkpoints import backlog
from tests.support.clients import HttpCaller


def until(condition, seconds=120):
    """Wait for a condition to give something true, and give that."""
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, f"gave up waiting after {seconds} s"
        time.sleep(0.05)
    return result


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as server:
        return server.getsockname()[1]


def environment(settings):
    kept = {name: value for name, value in os.environ.items() if not name.startswith("PITBOOK_")}
    return kept | settings.environment()


def run_command(settings, *arguments, **options):
    """`pitbook ARGUMENTS`, finished, with its output as text."""
    command = [sys.executable, "-m", "pitbook", *map(str, arguments)]
    options = {"capture_output": True, "text": True, "timeout": 300, **options}
    return subprocess.run(command, env=environment(settings), check=False, **options)


class Service:
    """Its parts are "api", "settle", "jobs" and "scheduler"; each starts when asked."""

    def __init__(self, book):
        self.book = book
        self.port = free_port()
        self.url = f"http://127.0.0.1:{self.port}"
        self._parts = {}

    def start(self, *parts):
        arguments = {
            "api": ["api", "--port", str(self.port)],
            "settle": ["worker", "--queue", "settle"],
            "jobs": ["worker", "--queue", "jobs"],
            "scheduler": ["scheduler"],
        }
        for part in parts or arguments:
            self._parts[part] = subprocess.Popen(
                [sys.executable, "-m", "pitbook", *arguments[part]],
                env=environment(self.book.settings),
                start_new_session=True,
            )
        if "api" in self._parts:
            until(self._is_listening)
        return self

    def kill(self, *parts):
        """SIGKILL, to each part's every process."""
        for part in parts or list(self._parts):
            process = self._parts.pop(part)
            with suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)
            process.wait()

    def pid(self, part):
        return self._parts[part].pid

    def caller(self, *roles, name=None):
        name = name or "-".join(roles)
        return HttpCaller(self.url, name, add_user(self.book, "test", name, roles))

    def drained(self):
        """Wait for the workers, without helping them."""
        until(lambda: backlog(self.book).events == 0)

    def _is_listening(self):
        assert self._parts["api"].poll() is None, "the API stopped"
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", self.port)) == 0
