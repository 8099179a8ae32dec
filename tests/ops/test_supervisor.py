import os
import signal
import socket

import pytest

from pitbook_ops import supervisor
from pitbook_ops.errors import OpsError
from pitbook_ops.ports import free_port, local_url
from pitbook_ops.signals import stop_request
from pitbook_ops.supervisor import Supervisor, clear_leftovers, part, sole_launcher
from tests.ops.watching import survivors
from tests.support.service import until

PARENT_AND_CHILD = ["sh", "-c", "sleep 300 & wait"]


def supervising(data, argv):
    return Supervisor(data, {"api": argv}, os.environ, [], lambda *_: None)


def both_pids(data):
    until(lambda: len(part(data, "api").pids()) == 2)
    return part(data, "api").pids()


def test_a_killed_part_is_started_again_and_its_orphans_go(tmp_path):
    with supervising(tmp_path, PARENT_AND_CHILD) as running:
        first = both_pids(tmp_path)
        os.kill(first[0], signal.SIGKILL)
        until(lambda: running.dead_parts() == ["api"])
        running.restart_the_dead()
        second = both_pids(tmp_path)
        until(lambda: survivors(first + second) == second)
    until(lambda: not survivors(second))


def test_a_part_that_ignores_sigterm_is_killed(tmp_path, monkeypatch):
    monkeypatch.setattr(supervisor, "STOP_SECONDS", 0.1)
    with supervising(tmp_path, ["sh", "-c", "trap '' TERM; sleep 300 & wait"]):
        pids = both_pids(tmp_path)
    until(lambda: not survivors(pids))


def test_a_new_launcher_clears_away_what_the_last_one_left(tmp_path):
    part(tmp_path, "api").start(PARENT_AND_CHILD)
    left = both_pids(tmp_path)
    clear_leftovers(tmp_path)
    until(lambda: not survivors(left))


def test_a_folder_has_one_launcher_at_a_time(tmp_path):
    with sole_launcher(tmp_path), pytest.raises(OpsError, match="already running"):
        sole_launcher(tmp_path).__enter__()


def test_a_signal_interrupts_only_the_work_that_allows_it():
    reached = []
    with stop_request() as stop:
        signal.raise_signal(signal.SIGTERM)
        reached.append("after the signal")
        with stop.interrupting():
            reached.append("long work")
    assert (stop.made, reached) == (True, ["after the signal"])


def test_a_port_in_use_is_named():
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        with pytest.raises(OpsError, match=f"Port {port} is in use"):
            free_port("127.0.0.1", port)


def test_a_server_on_every_address_is_reached_on_loopback():
    assert local_url("0.0.0.0", 8000) == "http://127.0.0.1:8000"
    assert local_url("::", 8000) == "http://[::1]:8000"
