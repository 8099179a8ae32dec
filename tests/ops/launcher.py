"""`pitbook up` as a user runs it: one command on a data folder."""

import json
import os
import signal
import subprocess
import sys
from contextlib import contextmanager

from pitbook.settings import Settings
from tests.ops.watching import family
from tests.support.clients import HttpCaller
from tests.support.service import environment, run_command, until

FROM_CHECKOUT = (sys.executable, "-m", "pitbook")
SMALL = {"timezone": "UTC", "api_processes": "2", "settle_processes": "2", "jobs_processes": "1"}


class Launcher:
    def __init__(self, folder, program=FROM_CHECKOUT, **values):
        self.settings = Settings(folder / "data", SMALL | values)
        self.log = folder / "up.log"
        self.process = self.url = None
        self._program = program
        self._options = {"env": environment(self.settings), "cwd": folder, "text": True}

    def spawn(self, port=0):
        with self.log.open("a") as log:
            argv = [*self._program, "up", "--port", str(port)]
            self.process = subprocess.Popen(
                argv, stdout=subprocess.PIPE, stderr=log, start_new_session=True, **self._options
            )
        return self

    def start(self, port=0):
        greeting = self.spawn(port).process.stdout.readline()
        assert greeting.startswith("Pitbook is running at"), self.log.read_text()
        self.url = greeting.split()[4]
        return self

    def stop(self, how=signal.SIGTERM):
        """Signal its process group, as a terminal does. Gives the exit status."""
        os.killpg(self.process.pid, how)
        self.process.communicate(timeout=180)
        return self.process.returncode

    def run(self, *arguments):
        """Only `up`, and an installed copy, need a process."""
        if self._program == FROM_CHECKOUT and arguments[0] != "up":
            return run_command(self.settings, *arguments)
        argv = [*self._program, *map(str, arguments)]
        return subprocess.run(argv, capture_output=True, timeout=300, **self._options)

    def json(self, *arguments):
        done = self.run(*arguments, "--json")
        assert done.returncode == 0, done.stderr
        return json.loads(done.stdout)

    def caller(self, *roles):
        name = "-".join(roles)
        made = self.json("user", "add", name, *(f"--role={role}" for role in roles))
        return HttpCaller(self.url, name, (made["token"], made["password"]))

    def processes(self):
        return family(self.process.pid)


@contextmanager
def launched(folder, program=FROM_CHECKOUT, **values):
    up = Launcher(folder, program, **values)
    try:
        yield up.start()
    finally:
        if up.process and up.process.returncode is None:
            up.stop()


def owed(caller, table, round):
    """What the round's first bet is owed, once the workers have settled it."""

    def settled():
        answer = caller.get(f"/tables/{table}/rounds/{round}")
        return answer.status_code == 200 and answer.json["bets"][0]["owed"]

    until(lambda: caller.get("/status").json.get("backlog") == 0)
    return until(settled)
