"""Celery over Redis, which carries the names of jobs and nothing else."""

from contextlib import suppress

import structlog
from celery import Celery
from redis import Redis, RedisError
from redis.backoff import NoBackoff
from redis.retry import Retry

# How long a task that was lost, with a killed worker say, keeps its job from being sent again.
_WAITING_SECONDS = 2


class Broker:
    """A job that is already waiting is not sent again, so queues stay short with workers down."""

    def __init__(self, redis_url: str) -> None:
        self._redis = Redis.from_url(
            redis_url, socket_connect_timeout=1, socket_timeout=1, retry=Retry(NoBackoff(), 1)
        )
        url = redis_url.replace("unix://", "redis+socket://", 1).replace("?db=", "?virtual_host=")
        self.celery = Celery("pitbook", broker=url, set_as_current=False)
        self.celery.conf.update(
            task_ignore_result=True,
            task_publish_retry_policy={"max_retries": 1, "interval_start": 0},
            broker_connection_timeout=1,
            broker_connection_retry_on_startup=True,
            broker_connection_max_retries=None,
            broker_transport_options={
                "socket_connect_timeout": 1,
                "socket_timeout": 5,
                # An ack that fails because Redis is down never frees its prefetch slot, and a
                # busy worker then stops consuming for good. A nudge needs no ack.
                "ack_emulation": False,
            },
            worker_prefetch_multiplier=1,
            worker_hijack_root_logger=False,
            worker_enable_remote_control=False,
            worker_cancel_long_running_tasks_on_connection_loss=False,
        )

    def send(self, job: str, queue: str) -> bool:
        """False if Redis did not take it."""
        try:
            if self._redis.set(_waiting(job), 1, nx=True, ex=_WAITING_SECONDS):
                self.celery.send_task(job, queue=queue, ignore_result=True)
        except Exception as error:  # whatever Redis does, the sender goes on
            structlog.get_logger().warning("nudge_lost", job=job, cause=type(error).__name__)
            return False
        return True

    def started(self, job: str) -> None:
        """Say it before looking for work, so that work which comes after is nudged again."""
        with suppress(RedisError):
            self._redis.delete(_waiting(job))

    def close(self) -> None:
        self._redis.close()
        self.celery.close()


def _waiting(job: str) -> str:
    return f"pitbook:waiting:{job}"
