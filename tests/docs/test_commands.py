"""The README's commands, in its order and as it writes them, on real processes.

Only three things differ from a reader's shell. The port is a free one, the data folder is new, and
`ops/run` skips the install, since that is what runs these tests.
"""

import json
import os
import re
import shlex
import shutil
import signal
import subprocess
import sys
from contextlib import contextmanager

import pytest
import requests

from pitbook.settings import Settings
from tests.docs.pages import DOCS, README, blocks
from tests.ops.launcher import SMALL
from tests.support.histories import game
from tests.support.service import environment

pytestmark = [
    pytest.mark.slow,
    pytest.mark.skipif(not shutil.which("curl"), reason="needs curl"),
]

ADDRESS = "http://127.0.0.1:8000"
# A block that the README gains must be run here too, or this fails.
FIRST_SCREEN, API, OWN_BOOK, NO_SERVER = blocks(README, "sh")


class Shell:
    def __init__(self, folder):
        script = folder / "ops" / "run"
        script.parent.mkdir()
        script.write_text(f'#!/bin/sh\nexec {shlex.quote(sys.executable)} -m pitbook "$@"\n')
        script.chmod(0o755)
        settings = Settings(folder / "data", SMALL | {"port": "0"})
        variables = environment(settings) | {"no_proxy": "*"}
        self._options = {"cwd": folder, "env": variables, "text": True}
        self.export = variables.update

    def run(self, commands):
        argv = ["bash", "-euo", "pipefail", "-c", commands]
        return subprocess.run(argv, capture_output=True, timeout=300, **self._options)

    @contextmanager
    def serving(self, commands):
        """Gives the address and all that was printed, and ends with Ctrl-C."""
        argv = ["bash", "-ec", commands]
        with subprocess.Popen(
            argv, stdout=subprocess.PIPE, start_new_session=True, **self._options
        ) as process:
            try:
                printed = ""
                while "Stop with Ctrl-C" not in printed:
                    line = process.stdout.readline()
                    assert line, f"it stopped after printing: {printed}"
                    printed += line
                yield re.search(r"running at (\S+)", printed)[1], printed
            finally:
                os.killpg(process.pid, signal.SIGINT)
                process.communicate(timeout=180)


@pytest.fixture
def shell(tmp_path):
    return Shell(tmp_path)


def answers(done):
    """The JSON documents that some runs of curl printed, one after another."""
    assert done.returncode == 0, done.stderr
    found, rest = [], done.stdout.strip()
    while rest:
        answer, end = json.JSONDecoder().raw_decode(rest)
        found.append(answer)
        rest = rest[end:].lstrip()
    return found


def lands_on(url, name, password):
    """The page that a user sees on signing in."""
    with requests.Session() as browser:
        browser.trust_env = False
        form = browser.get(url, timeout=60)
        token = re.search(r'name="csrf_token" value="([^"]+)"', form.text)[1]
        typed = {"csrf_token": token, "name": name, "password": password}
        page = browser.post(f"{url}/sign-in", typed, timeout=60)
    assert page.status_code == 200
    return page.url.removeprefix(url)


def test_the_demo_then_the_api_then_a_book_of_ones_own(shell):
    demo, tests = FIRST_SCREEN.splitlines()
    assert tests.startswith("ops/run test ")
    with shell.serving(demo) as (url, printed):
        logins = re.findall(r"^  (\w+) +\w+ +(\S+) +(pb_\S+)$", printed, re.MULTILINE)
        passwords = {name: password for name, password, _ in logins}
        assert lands_on(url, "operator", passwords["operator"]) == "/floor"

        shell.export({name.upper(): token for name, _, token in logins}, URL=url)
        receipt, round = answers(shell.run(API.replace(ADDRESS, url)))
        assert receipt["recorded"] > 0
        assert (round["table"], round["round"], round["status"]) == ("TRY-1", "1", "settled")

        # The guide to connecting goes on from here.
        guide = "".join(blocks(DOCS / "connecting.md", "sh"))
        receipt, round, changes, payout = answers(shell.run(guide))
        assert (receipt["recorded"], round["bets"][0]["owed"]) == (7, "25.00")
        assert {item["type"] for item in changes["items"]} == {"bet.due"}
        assert (payout["amount"], payout["due"]) == ("25.00", "0.00")

    with shell.serving(OWN_BOOK) as (url, printed):
        assert lands_on(url, "anna", re.search(r"password  (\S+)", printed)[1]) == "/setup"


def test_the_commands_that_need_no_server(shell, tmp_path):
    (tmp_path / "history.jsonl").write_text(json.dumps(game()) + "\n")
    history, simulated, edge = map(shell.run, NO_SERVER.splitlines())
    assert [done.stderr for done in (history, simulated, edge)] == ["", "", ""]
    # Status 1 says that it found faults, which the simulated dealers make.
    assert [done.returncode for done in (history, simulated, edge)] == [0, 1, 0]
    assert "500 rounds" in simulated.stdout
    assert "house edge" in edge.stdout
    assert not (tmp_path / "data").exists()
