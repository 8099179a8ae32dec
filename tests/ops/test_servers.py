import os
import shutil
import signal
import stat
import subprocess
import sys
import tempfile
from contextlib import contextmanager
from pathlib import Path

import psutil
import psycopg
import pytest
from redis import Redis

from pitbook_ops import binaries
from pitbook_ops.account import NOBODY, Account
from pitbook_ops.errors import OpsError
from pitbook_ops.servers import postgres, redis
from tests.ops.watching import family, is_alive, survivors
from tests.support.service import until

pytestmark = pytest.mark.slow

HOLDER = """
import os, sys
from pathlib import Path
from pitbook_ops.servers import postgres, redis
if user := int(sys.argv[2]):
    os.setgroups([]), os.setgid(user), os.setuid(user)
with postgres(Path(sys.argv[1])) as database, redis(Path(sys.argv[1])) as broker:
    print(database.pid, broker.pid, flush=True)
    sys.stdin.read()
"""
as_root = pytest.mark.skipif(os.geteuid() != 0, reason="only root can act as another user")


@contextmanager
def another_command(data, user=0):
    argv = [sys.executable, "-c", HOLDER, data, str(user)]
    with subprocess.Popen(argv, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as command:
        yield command, [int(pid) for pid in command.stdout.readline().split()]


def ask(server, query):
    with psycopg.connect(server.url) as connection:
        return connection.execute(query).fetchone()[0]


@pytest.fixture(scope="module")
def data(tmp_path_factory):
    """As awkward as a folder gets: private parents, a long path, spaces, quotes and accents."""
    folder = tmp_path_factory.mktemp("servers") / 'l\'été, "50%" $HOME' / ("long" * 30)
    with postgres(folder) as database, psycopg.connect(database.url) as connection:
        connection.execute("CREATE TABLE kept AS SELECT 21 AS total")
    return folder


def test_the_next_start_finds_the_data_and_the_last_user_leaves_nothing(data):
    with postgres(data) as database, redis(data) as broker, Redis.from_url(broker.url) as client:
        assert ask(database, "SELECT total FROM kept") == 21
        assert client.ping()
        started = family(database.pid) + family(broker.pid)
    until(lambda: not survivors(started))
    assert not database.sockets.exists()


def test_servers_are_private_unprivileged_and_durable(data):
    with postgres(data) as database, redis(data) as broker:
        for server in (database, broker):
            assert stat.S_IMODE(server.sockets.stat().st_mode) == 0o700
            assert psutil.Process(server.pid).uids().effective != 0
        assert ask(database, "SHOW listen_addresses") == ""
        assert ask(database, "SHOW fsync") == ask(database, "SHOW synchronous_commit") == "on"
        assert ask(database, "SHOW server_encoding") == "UTF8"


def test_a_server_outlives_the_command_that_started_it_while_another_uses_it(data):
    with another_command(data) as (first, (pid, _)), postgres(data) as database:
        first.communicate()
        assert database.pid == pid
        assert ask(database, "SELECT total FROM kept") == 21
    assert not is_alive(pid)


def test_commands_that_race_to_a_new_folder_share_one_server(tmp_path):
    with (
        subprocess.Popen([sys.executable, "-c", HOLDER, tmp_path, "0"], stdin=-1, stdout=-1) as one,
        another_command(tmp_path) as (_, pids),
    ):
        assert [int(pid) for pid in one.stdout.readline().split()] == pids
    assert not survivors(pids)


def test_servers_of_a_killed_command_are_adopted_and_then_stopped(data):
    with another_command(data) as (command, pids):
        command.kill()
    with postgres(data) as database, redis(data) as broker:
        assert [database.pid, broker.pid] == pids
    assert not survivors(pids)


def test_a_killed_postgres_comes_back_at_the_same_address(data):
    with postgres(data) as database:
        url, killed = database.url, database.pid
        os.kill(killed, signal.SIGKILL)
        until(lambda: not is_alive(killed))
        database.ensure_running()
        assert (database.url, ask(database, "SELECT total FROM kept")) == (url, 21)


def test_a_stale_pid_that_another_process_now_has_is_left_alone(data):
    with subprocess.Popen(["cat"], stdin=subprocess.PIPE) as bystander:
        for stale in (data / "run" / "postgres.pid", data / "postgres" / "postmaster.pid"):
            stale.write_text(f"{bystander.pid}\n")
        with postgres(data) as database:
            assert ask(database, "SELECT total FROM kept") == 21
        assert bystander.poll() is None


def test_a_copy_of_the_data_folder_opens(data, tmp_path):
    with postgres(shutil.copytree(data, tmp_path / "copy")) as database:
        assert ask(database, "SELECT total FROM kept") == 21


def test_a_server_that_cannot_start_says_why_in_one_line(data, tmp_path):
    copy = shutil.copytree(data, tmp_path / "copy")
    (copy / "postgres" / "postgresql.conf").write_text("shared_buffers = plenty")
    with pytest.raises(OpsError, match=r"^postgres did not start: .*contains errors.*$"):
        postgres(copy).__enter__()


def test_a_file_is_no_data_folder(tmp_path):
    (tmp_path / "book").touch()
    with pytest.raises(OpsError, match=r"Cannot use .*book as the data folder"):
        postgres(tmp_path / "book")


def test_a_book_is_opened_by_the_version_that_wrote_it(monkeypatch):
    with tempfile.TemporaryDirectory(dir="/tmp") as folder:
        for major in (14, 15, 16):
            programs = Path(folder, str(major))
            programs.mkdir()
            (programs / "initdb").touch()
            (programs / "postgres").write_text(f"#!/bin/sh\necho 'postgres (PostgreSQL) {major}.2'")
        for path in (Path(folder), *Path(folder).rglob("*")):
            path.chmod(0o755)
        monkeypatch.setenv("PITBOOK_SERVER_PATH", f"{folder}/14:{folder}/15:{folder}/16")
        assert binaries.postgres_folder(Account.for_servers(), 15).name == "15"
        assert binaries.postgres_folder(Account.for_servers(), None).name == "16"


@as_root
def test_programs_that_only_root_can_reach_are_passed_over(tmp_path, monkeypatch):
    usable = binaries.redis_program(Account.for_servers())
    # Valkey's folder has its program under Redis's name too, and that is looked for first.
    (tmp_path / "redis-server").symlink_to(usable)
    monkeypatch.setenv("PITBOOK_SERVER_PATH", f"{tmp_path}:{usable.parent}")
    assert binaries.redis_program(Account.for_servers()).parent == usable.parent


@as_root
def test_an_ordinary_user_runs_the_servers_as_themselves(monkeypatch):
    account = Account.for_servers()
    programs = binaries.postgres_folder(account, None), binaries.redis_program(account).parent
    monkeypatch.setenv("PITBOOK_SERVER_PATH", os.pathsep.join(map(str, programs)))
    with tempfile.TemporaryDirectory(dir="/tmp") as home:
        os.chown(home, NOBODY, NOBODY)
        with another_command(Path(home, "book"), NOBODY) as (_, pids):
            assert [psutil.Process(pid).uids().real for pid in pids] == [NOBODY, NOBODY]
    assert not survivors(pids)
