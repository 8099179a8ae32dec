"""Celery over Redis, which carries the names of jobs and nothing else."""

from contextlib import suppress
from typing import Any

import structlog
from celery import Celery
from celery.loaders.app import AppLoader
from redis import Redis, RedisError
from redis.backoff import NoBackoff
from redis.retry import Retry

from pitbook.log.redis_address import RedisAddress

# How long a task that was lost, with a killed worker say, keeps its job from being sent again.
_WAITING_SECONDS = 2


class _NoConfigModule(AppLoader):
    def read_configuration(self, env: str = "") -> dict[str, Any]:
        return {}


class _OwnCelery(Celery):
    """Celery lets another program's CELERY_BROKER_URL, and its kin, win over our settings."""

    def __init__(self, url: str) -> None:
        super().__init__("pitbook", broker=url, loader=_NoConfigModule, set_as_current=False)
        self.backend_cls = "disabled"
        self._url = url

    def connection_for_read(self, url: str | None = None, **options: Any) -> Any:
        return super().connection_for_read(self._url, **options)

    def connection_for_write(self, url: str | None = None, **options: Any) -> Any:
        return super().connection_for_write(self._url, **options)


class Broker:
    """A job that is already waiting is not sent again, so queues stay short with workers down."""

    def __init__(self, redis_url: str) -> None:
        address = RedisAddress(redis_url)
        self._redis = Redis.from_url(
            redis_url, socket_connect_timeout=1, socket_timeout=1, retry=Retry(NoBackoff(), 1)
        )
        self.celery: Celery = _OwnCelery(address.celery_url)
        self.celery.conf.update(
            task_ignore_result=True,
            task_publish_retry_policy={"max_retries": 1, "interval_start": 0},
            broker_use_ssl=address.tls,
            broker_connection_timeout=1,
            broker_connection_retry_on_startup=True,
            broker_connection_max_retries=None,
            broker_transport_options={
                "socket_connect_timeout": 1,
                "socket_timeout": 5,
                **address.tuning,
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
