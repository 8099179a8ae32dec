import json
import os
import shutil
import signal
import socket
from contextlib import suppress

import psycopg
import pytest
import requests

from pitbook.log.migrating import migrate
from pitbook_ops.servers import postgres
from tests.ops.launcher import Launcher, launched, owed
from tests.ops.watching import survivors
from tests.stored_books.test_upgrade import FOLDERS, load_as_released, unzipped
from tests.support.clients import HttpCaller
from tests.support.feed import Feed
from tests.support.service import until

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def up(tmp_path_factory):
    with launched(tmp_path_factory.mktemp("up")) as up:
        up.user = up.caller("feed", "operator")
        yield up


def plays(caller, table):
    feed = Feed(table)
    events = feed.open() + feed.round("1")

    def recorded():
        with suppress(requests.ConnectionError):
            return caller.post("/events", events).status_code == 200

    return until(recorded) and owed(caller, table, "1") == "25.00"


def refusal(done):
    assert (done.returncode, done.stdout, done.stderr.count("\n")) == (2, "", 1), done.stderr
    return done.stderr


def test_it_records_and_settles(up):
    assert plays(up.user, "BJ-1")
    assert (up.settings.data / "pitbook.toml").read_text().startswith('timezone = "UTC"')


def test_status_gives_the_addresses_and_the_processes(up):
    status = up.json("status")
    assert (status["url"], status["backlog"]) == (up.url, 0)
    assert status["redis_url"].startswith("unix:///")
    assert set(status["pids"]) == {"api", "worker", "postgres", "redis"}
    assert all(pids and set(pids) < set(up.processes()) for pids in status["pids"].values())
    with psycopg.connect(status["database_url"]) as owner:
        assert owner.execute("SELECT current_user").fetchone() == ("pitbook",)
    assert up.run("status").stdout.startswith(f"Pitbook is running at {up.url}\n")


def test_a_second_up_on_the_folder_is_refused_and_harms_nothing(up):
    assert "already running" in refusal(up.run("up", "--port", 0))
    assert plays(up.user, "BJ-2")


def test_killed_parents_are_replaced_and_their_children_go(up):
    before = up.json("status")["pids"]
    for pids in before.values():
        os.kill(pids[0], signal.SIGKILL)
    until(lambda: not survivors(before["api"] + before["worker"][:3] + before["postgres"]))
    after = up.json("status")["pids"]
    assert plays(up.user, "BJ-3")
    assert all(after[name][:1] != before[name][:1] for name in before)


def test_no_way_of_stopping_loses_data_or_leaves_a_process(tmp_path):
    with launched(tmp_path) as up:
        user, port = up.caller("feed", "operator"), up.url.rpartition(":")[2]
        assert plays(user, "BJ-1")
        seen = up.processes()
        up.stop(signal.SIGKILL)
        for how in (signal.SIGINT, signal.SIGTERM):
            up.start(port)
            assert owed(user, "BJ-1", "1") == "25.00"
            seen += up.processes()
            assert up.stop(how) == 0
            assert not survivors(seen)
    assert "Traceback" not in up.log.read_text()
    status = up.json("status")
    assert (status["url"], status["backlog"], any(status["pids"].values())) == (None, 0, False)


def test_a_released_data_folder_starts_with_no_step_by_hand(tmp_path):
    released = FOLDERS[0]
    data = shutil.copytree(released / "data", tmp_path / "data")
    with postgres(data) as database:
        migrate(database.url)  # For the service's role, which a release's cluster has.
        load_as_released(released, database.url)
    token = json.loads(unzipped(released / "answers.json.gz"))["token"]
    with launched(tmp_path, timezone="Europe/Paris") as up:
        reader = HttpCaller(up.url, "reader", (token, None))
        assert [owed(reader, table, "paid") for table in ("HUF-1", "RSD-1")] == ["2600.00", "2600"]
        assert plays(up.caller("feed", "operator"), "NEW-1")
        assert up.run("verify").returncode == 0
    assert up.log.read_text() == ""


def test_ctrl_c_during_the_first_start_leaves_a_folder_that_starts(tmp_path):
    up = Launcher(tmp_path).spawn()
    until(lambda: list(up.settings.data.glob("postgres*/PG_VERSION")))
    assert (up.stop(signal.SIGINT), up.log.read_text()) == (0, "")
    assert up.json("status")["backlog"] == 0


def test_configured_servers_replace_the_embedded_ones(tmp_path, book, redis_url):
    with launched(tmp_path, database_url=book.settings.database_url, redis_url=redis_url) as up:
        assert plays(up.caller("feed", "operator"), "BJ-1")
        status = Launcher(tmp_path).json("status")
    assert (status["database_url"], status["redis_url"]) == (book.settings.database_url, redis_url)
    assert status["pids"]["postgres"] == status["pids"]["redis"] == []
    assert not (tmp_path / "data" / "postgres").exists()


def test_a_port_in_use_gets_one_line(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        assert f"Port {port} is in use" in refusal(Launcher(tmp_path).run("up", "--port", port))


def test_an_unreachable_database_gets_one_line_without_its_password(tmp_path):
    up = Launcher(tmp_path, database_url=f"postgresql://book:hush@/book?host={tmp_path}")
    for command in (["up", "--port", 0], ["status"]):
        line = refusal(up.run(*command))
        assert line.startswith("Cannot reach the database")
        assert "hush" not in line


def test_a_redis_url_that_is_none_gets_one_line(tmp_path):
    up = Launcher(tmp_path, redis_url="localhost")
    assert "PITBOOK_REDIS_URL" in refusal(up.run("up", "--port", 0))
