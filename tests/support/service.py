"""The service as real processes: gunicorn, Celery workers and the scheduler."""

import io
import os
import signal
import socket
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path

from click.testing import CliRunner

from pitbook import cli
from pitbook.access.service import add_user
from pitbook.log.checkpoints import backlog
from tests.support import conformance, listening
from tests.support.clients import HttpCaller

ROOT = Path(__file__).parents[2]


def until(condition, seconds=120):
    """Wait for a condition to give something true, and give that."""
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, f"gave up waiting after {seconds} s"
        time.sleep(0.05)
    return result


def reserve_port():
    """Bound but not listening: a server can take the port, and no other test is given it."""
    reservation = socket.socket()
    reservation.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
    reservation.bind(("127.0.0.1", 0))
    return reservation


def environment(settings):
    kept = {name: value for name, value in os.environ.items() if not name.startswith("PITBOOK_")}
    return kept | settings.environment()


class _Stdin(io.BytesIO):
    name = "<stdin>"


def run_command(settings, *arguments, input=""):
    """`pitbook ARGUMENTS`, run in this process. It gives what `run_process` would."""
    words = [str(word) for word in arguments]
    variables = {name: None for name in os.environ if name.startswith("PITBOOK_")}
    on_sigterm = signal.getsignal(signal.SIGTERM)
    try:
        result = CliRunner(env=variables | settings.environment()).invoke(
            cli.main, words, _Stdin(input.encode()), catch_exceptions=False, prog_name="pitbook"
        )
    finally:
        signal.signal(signal.SIGTERM, on_sigterm)
    return subprocess.CompletedProcess(words, result.exit_code, result.stdout, result.stderr)


def run_process(settings, *arguments, **options):
    """`pitbook ARGUMENTS` as a process, for a test of its signals, pipes or imports."""
    command = [sys.executable, "-m", "pitbook", *map(str, arguments)]
    options = {"capture_output": True, "text": True, "timeout": 300, **options}
    return subprocess.run(command, env=environment(settings), check=False, **options)


class Service:
    """Its parts are "api", "settle", "jobs" and "scheduler"; each starts when asked."""

    def __init__(self, book):
        self.book = book
        self._reservation = reserve_port()
        self.port = self._reservation.getsockname()[1]
        self.url = f"http://127.0.0.1:{self.port}"
        self._parts = {}
        self._answers = Path(tempfile.gettempdir(), f"pitbook-answers-{os.getpid()}-{self.port}")

    def start(self, *parts):
        arguments = {
            "api": ["api", "--port", str(self.port)],
            "settle": ["worker", "--queue", "settle"],
            "jobs": ["worker", "--queue", "jobs"],
            "scheduler": ["scheduler"],
        }
        for part in parts or arguments:
            program = [listening.__name__, self._answers] if part == "api" else ["pitbook"]
            self._parts[part] = subprocess.Popen(
                [sys.executable, "-m", *program, *arguments[part]],
                cwd=ROOT,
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
        if "api" not in self._parts and self._answers.exists():
            for answer in listening.read_answers(self._answers):
                conformance.hear(answer)
            self._answers.unlink()
        if not parts:
            self._reservation.close()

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
