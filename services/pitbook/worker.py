"""The Celery worker, and the scheduler that sweeps for it."""

import signal
import time
import warnings
from collections.abc import Sequence
from contextlib import closing
from os import cpu_count
from threading import Event

import psycopg
import structlog
from celery import signals
from celery.exceptions import SecurityWarning

from pitbook import wiring
from pitbook.log.attempts import run_counted
from pitbook.log.book import Book, Job
from pitbook.log.broker import Broker
from pitbook.log.garbage import collect_rarely
from pitbook.log.nudging import JOBS_QUEUE, SETTLE_QUEUE

_TICK_SECONDS = 0.25


def work(book: Book, queues: Sequence[str]) -> None:
    broker = Broker(book.settings.redis_url)
    for job in wiring.jobs():
        _register(broker, book, job)
    usual = {SETTLE_QUEUE: min(cpu_count() or 1, 8), JOBS_QUEUE: 3}
    processes = sum(book.settings.number(f"{queue}_processes", usual[queue]) for queue in queues)
    signals.setup_logging.connect(lambda **_: None, weak=False)
    signals.worker_process_shutdown.connect(lambda **_: book.close(), weak=False)
    # Celery warns root at length about pickle, which this worker does not accept.
    warnings.simplefilter("ignore", SecurityWarning)
    book.wire()
    collect_rarely()
    broker.celery.Worker(
        queues=list(queues),
        concurrency=processes,
        quiet=True,
        # With these on, a worker can stop consuming after Redis restarts.
        without_gossip=True,
        without_mingle=True,
        without_heartbeat=True,
    ).start()


def schedule(redis_url: str) -> None:
    """Send every job at the start and then at its interval. Two schedulers do no harm."""
    stop = Event()
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda *_: stop.set())
    due = dict.fromkeys(wiring.jobs(), 0.0)
    with closing(Broker(redis_url)) as broker:
        while not stop.wait(_TICK_SECONDS):
            for job in [job for job, at in due.items() if at <= time.monotonic()]:
                if not broker.send(job.name, job.queue):
                    stop.wait(1)
                    break
                due[job] = time.monotonic() + job.every_seconds


def _register(broker: Broker, book: Book, job: Job) -> None:
    def run() -> None:
        broker.started(job.name)
        try:
            if job.counts_attempts:
                job.run(book)
            else:
                run_counted(book, job.name, job.run)
        except psycopg.OperationalError as error:
            cause = type(error).__name__
            structlog.get_logger().warning("database_unavailable", job=job.name, cause=cause)
        except Exception as error:  # the next sweep tries again
            structlog.get_logger().error("job_failed", job=job.name, exc_info=error)

    broker.celery.task(name=job.name, shared=False, lazy=False)(run)
