"""One thing down at a time, on the real processes."""

import shutil
import signal
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from functools import partial
from itertools import count

import pytest
from redis import Redis

from pitbook import wiring
from pitbook.log.appending import lock
from pitbook.log.book import Book
from pitbook.log.broker import Broker
from pitbook.log.database import connect
from pitbook.log.migrating import migrate
from pitbook.log.nudging import CATCH_UP, SETTLE_QUEUE
from pitbook.log.stalls import PATIENT_THREADS
from pitbook.settings import Settings
from pitbook_ops import servers
from tests.faults.mishaps import frozen, signal_all
from tests.ops.launcher import launched, owed
from tests.support.feed import Feed
from tests.support.service import Service, until

pytestmark = pytest.mark.slow

SETTLE_PROCESSES = 2
RETRIES = 16
WAITING = "SELECT count(*) FROM pg_locks WHERE NOT granted"


@pytest.fixture(scope="module")
def own(tmp_path_factory):
    """A service on servers of its own, which nothing restarts but the test."""
    data = tmp_path_factory.mktemp("outages")
    with servers.postgres(data) as postgres, servers.redis(data) as redis:
        migrate(postgres.url)
        values = {"database_url": postgres.url, "redis_url": redis.url, "api_processes": "1"}
        values["settle_processes"] = str(SETTLE_PROCESSES)
        with closing(Book(Settings(data, values), wiring.projectors)) as book:
            service = Service(book)
            service.postgres, service.redis = postgres, redis
            try:
                service.user = service.start("api", "settle", "scheduler").caller(
                    "feed", "operator"
                )
                yield service
            finally:
                service.kill()


@contextmanager
def killed(server):
    signal_all(server.process.pids(), signal.SIGKILL)
    server.process.finish(60)
    try:
        yield
    finally:
        server.ensure_running()


def first_round(table):
    feed = Feed(table)
    return feed.open() + feed.round("1")


def asks_to_retry(answer):
    return answer.status_code == 503 and int(answer.headers["Retry-After"]) > 0


def test_recording_goes_on_with_redis_and_every_worker_down(own):
    own.kill("settle")
    with killed(own.redis):
        events = first_round("BJ-1")
        own.user.send(events)
        assert own.user.get("/status").json["backlog"] == len(events)
        assert own.user.get("//readyz").status_code == 200
        own.start("settle")
    assert owed(own.user, "BJ-1", "1") == "25.00"


def test_a_busy_worker_goes_on_by_itself_after_redis_restarts(own):
    """Its tasks wait for a lock while more are prefetched, and all end while Redis is away."""
    with connect(own.postgres.url) as owner, closing(Broker(own.redis.url)) as broker:
        owner.execute("BEGIN; LOCK checkpoints")
        for _ in range(50):
            broker.celery.send_task(CATCH_UP, queue=SETTLE_QUEUE)
        with Redis.from_url(own.redis.url) as client:
            until(lambda: owner.execute(WAITING).fetchone() == (SETTLE_PROCESSES,))
            until(lambda: not client.info("clients")["blocked_clients"])
        with killed(own.redis):
            owner.execute("COMMIT")
            own.user.send(first_round("BJ-2"))
            time.sleep(1)  # For those tasks to end. Too short a pause only weakens the test.
    assert owed(own.user, "BJ-2", "1") == "25.00"


def test_with_postgres_down_clients_are_asked_to_retry(own):
    events = first_round("BJ-4")
    with killed(own.postgres):
        assert asks_to_retry(own.user.post("/events", events))
        assert asks_to_retry(own.user.get("//readyz"))
        assert own.user.get("//healthz").status_code == 200
    until(lambda: own.user.post("/events", events).status_code == 200)
    assert owed(own.user, "BJ-4", "1") == "25.00"


def test_with_postgres_frozen_clients_are_asked_to_retry(own):
    events = first_round("BJ-5")
    assert own.user.get("/status").status_code == 200
    with frozen(own.postgres.process.pids()):
        assert asks_to_retry(own.user.post("/events", events))
        assert asks_to_retry(own.user.get("//readyz"))
        assert "pitbook_database_up 0.0" in own.user.get("//metrics").text
    until(lambda: own.user.post("/events", events).status_code == 200)
    assert owed(own.user, "BJ-5", "1") == "25.00"


@pytest.mark.parametrize("headers", [None, {"Idempotency-Key": "held"}])
def test_retries_of_a_held_stream_leave_threads_for_other_tables(own, headers):
    """Twice as many as the API has threads. The first few wait the lock out."""
    held, other = (f"{name}-{bool(headers)}" for name in ("HELD", "OTHER"))
    opening, *play = first_round(held)
    own.user.send([opening])
    with connect(own.postgres.url) as owner, ThreadPoolExecutor(RETRIES) as threads:
        with owner.transaction():
            lock(owner, [f"table:{held}"])
            retry = partial(own.user.post, "/events", play, headers=headers)
            retries = [threads.submit(retry) for _ in range(RETRIES)]
            until(lambda: sum(each.done() for each in retries) >= RETRIES - PATIENT_THREADS)
            own.user.send(first_round(other))
        answers = [each.result() for each in retries]
    assert sum(map(asks_to_retry, answers)) == RETRIES - PATIENT_THREADS
    assert sum(answer.status_code == 200 for answer in answers) == PATIENT_THREADS
    assert len(own.user.all(f"/tables/{held}/events")) == 1 + len(play)


def test_a_stream_that_fails_stops_no_other_and_recovers_once_mended(service, owner, pitbook):
    owner.execute("ALTER TABLE rounds ADD CONSTRAINT broken CHECK (stream <> 'table:BAD')")
    user = service.start("api", "settle", "scheduler").caller("feed", "operator")
    bad = first_round("BAD")
    user.send(bad + first_round("GOOD"))
    stuck = {"backlog": len(bad), "failing": {"table:BAD": "CheckViolation"}}
    until(lambda: user.get("/status").json == stuck)
    assert user.get("/tables/GOOD/rounds/1").json["status"] == "settled"
    assert "Settling fails on table:BAD" in pitbook("status").stdout
    owner.execute("ALTER TABLE rounds DROP CONSTRAINT broken")
    assert owed(user, "BAD", "1") == "25.00"


@pytest.fixture
def small_disk(tmp_path):
    disk = tmp_path / "data"
    disk.mkdir()
    mount = ["mount", "-t", "tmpfs", "-o", "size=200m,mode=700", "tmpfs", disk]
    if not shutil.which("mount") or subprocess.run(mount, capture_output=True).returncode:
        pytest.skip("filling a disk takes the right to mount a small one")
    yield disk
    subprocess.run(["umount", "--lazy", disk], check=True)


def test_with_its_disk_full_clients_are_asked_to_retry_and_nothing_is_lost(tmp_path, small_disk):
    with launched(tmp_path) as up:
        user, feed = up.caller("feed", "operator"), Feed()
        user.send(feed.open())
        ballast = small_disk / "ballast"
        with pytest.raises(OSError, match="No space"):
            ballast.write_bytes(bytes(shutil.disk_usage(small_disk).total))
        for last in count(1):
            events = feed.round(str(last))
            if (answer := user.post("/events", events)).status_code != 200:
                break
        assert asks_to_retry(answer)
        ballast.unlink()
        until(lambda: user.post("/events", events).status_code == 200)
        assert owed(user, "BJ-1", str(last)) == "25.00"
        assert len(user.all("/tables/BJ-1/events")) == feed.count
