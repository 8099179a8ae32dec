"""What goes wrong. Only Postgres is mended here, as its administrator would: `up` does the rest."""

import os
import signal
import time
from contextlib import closing, contextmanager, suppress
from functools import partial

import psycopg
from kombu.exceptions import OperationalError
from redis import Redis, RedisError

from pitbook.log.broker import Broker
from pitbook.log.database import WAIT_SECONDS
from pitbook.log.nudging import CATCH_UP, SETTLE_QUEUE
from pitbook.log.stalls import STALL_SECONDS
from pitbook_ops.embedded import server_process
from pitbook_ops.supervisor import part
from tests.support.service import until


def kill_part(name, casino, dice):
    """The parent alone, one of its children, or all of them."""
    pids = until(part(dice.choice(casino.machines).settings.data, name).pids)
    signal_all(dice.choice((pids[:1], pids[-1:], pids)), signal.SIGKILL)


def kill_redis(casino, _dice):
    signal_all(until(server_process(casino.settings.data, "redis").pids), signal.SIGKILL)


def kill_postgres(casino, dice):
    """The postmaster alone, or every backend with it."""
    casino.postgres.primary.kill(children_too=dice.random() < 0.5)
    casino.postgres.primary.ensure_running()


def fail_over(casino, dice):
    """The standby is cut off first, so the primary dies with commits that nobody else has."""
    casino.postgres.cut_off_standby()
    time.sleep(dice.uniform(0.3, 1))
    casino.postgres.fail_over()


def freeze_postgres(casino, _dice):
    """Long enough for the APIs to hang up, so that what they had sent runs with nobody there."""
    with frozen(casino.postgres.primary.process.pids()):
        time.sleep(STALL_SECONDS + WAIT_SECONDS + 1)


@contextmanager
def frozen(pids):
    signal_all(pids, signal.SIGSTOP)
    try:
        yield
    finally:
        signal_all(pids, signal.SIGCONT)


def flush_redis(casino, _dice):
    with Redis.from_url(casino.settings.redis_url) as client:
        _once_it_is_back(client.flushall)


def double_tasks(casino, _dice):
    with closing(Broker(casino.settings.redis_url)) as broker:
        for _ in range(50):
            _once_it_is_back(partial(broker.celery.send_task, CATCH_UP, queue=SETTLE_QUEUE))


def hold_a_transaction(casino, dice):
    """It holds the lock of one table's stream or checkpoint, as a stalled process would."""
    locked, nth = dice.choice(("streams", "checkpoints")), dice.randrange(4)

    def hold():
        with psycopg.connect(casino.postgres.primary.url) as connection:
            connection.execute(
                f"SELECT FROM {locked} WHERE stream = (SELECT stream FROM streams"
                " WHERE stream ^@ 'table:' ORDER BY stream OFFSET %s LIMIT 1) FOR UPDATE",
                (nth,),
            )
            time.sleep(1)

    _once_it_is_back(hold)


def _once_it_is_back(action):
    """So that no mishap is skipped because an earlier one still has its server down."""

    def done():
        with suppress(RedisError, OperationalError, psycopg.OperationalError):
            action()
            return True

    until(done)


def signal_all(pids, number):
    for pid in pids:
        with suppress(ProcessLookupError):
            os.kill(pid, number)


MISHAPS = {
    **{f"kill {name}": partial(kill_part, name) for name in ("api", "settle", "jobs", "scheduler")},
    "kill redis": kill_redis,
    "kill postgres": kill_postgres,
    "fail over": fail_over,
    "freeze postgres": freeze_postgres,
    "flush redis": flush_redis,
    "double tasks": double_tasks,
    "hold a transaction": hold_a_transaction,
}
