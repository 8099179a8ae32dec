"""Launching every part on one machine, and keeping them running."""

import os
import sys
import time
from collections.abc import Callable
from contextlib import ExitStack
from urllib.request import ProxyHandler, build_opener

import structlog
from redis import Redis, RedisError

from pitbook.diagnostics import log_as_json
from pitbook.log.migrating import migrate
from pitbook.log.nudging import JOBS_QUEUE, SETTLE_QUEUE
from pitbook.log.redis_address import RedisAddress
from pitbook.running import launches
from pitbook.running.upgrading import prepare_to_run
from pitbook.settings import Settings
from pitbook_ops import servers
from pitbook_ops.embedded import EmbeddedServer
from pitbook_ops.errors import OpsError
from pitbook_ops.locks import wait_until
from pitbook_ops.ports import free_port, local_url
from pitbook_ops.signals import stop_request
from pitbook_ops.supervisor import Supervisor, clear_leftovers, sole_launcher

_READY_SECONDS = 180
_WATCH_SECONDS = 0.1


def run_book(
    settings: Settings, port: int | None, on_ready: Callable[[str], object], host: str | None = None
) -> None:
    """Run until Ctrl-C or SIGTERM. `on_ready` gets the address once events can be recorded.

    Port 0 is any free one; None is the one in the settings.
    """
    host = host or settings.host
    settings.make_folder()
    log_as_json("up")
    with stop_request() as stop, sole_launcher(settings.data), ExitStack() as running:
        launches.forget(settings.data)
        clear_leftovers(settings.data)
        port = free_port(host, settings.port if port is None else port)
        configured_database_url = settings.database_url
        with stop.interrupting():
            settings, embedded = _with_servers(settings, running)
            migrate(settings.database_url)
            settings.write_first_file(prepare_to_run(settings))
        environment = {**os.environ, **settings.environment()}
        supervisor = running.enter_context(
            Supervisor(settings.data, _commands(host, port), environment, embedded, _report)
        )
        launch = launches.Launch(local_url(host, port), configured_database_url, settings.redis_url)
        with stop.interrupting():
            _wait_for_api(launch.url, supervisor)
            running.enter_context(launches.announced(settings.data, launch))
            on_ready(launch.url)
        while not stop.made:
            supervisor.restart_the_dead()
            time.sleep(_WATCH_SECONDS)


def _with_servers(settings: Settings, running: ExitStack) -> tuple[Settings, list[EmbeddedServer]]:
    embedded: list[EmbeddedServer] = []
    if settings.redis_url:
        _check_redis(settings.redis_url)
    for name, lease in (("database_url", servers.postgres), ("redis_url", servers.redis)):
        if not settings.text(name):
            server: EmbeddedServer = running.enter_context(lease(settings.data))
            settings = settings.but(**{name: server.url})
            embedded.append(server)
    return settings, embedded


def _check_redis(url: str) -> None:
    """Events are recorded without Redis, so one that is away is only worth a warning."""
    RedisAddress(url)
    try:
        with Redis.from_url(url, socket_connect_timeout=1, socket_timeout=1, retry=None) as client:
            client.ping()
    except RedisError as error:
        _report("redis", f"cannot be reached, so nothing is settled until it is back: {error}")


def _commands(host: str, port: int) -> dict[str, list[str]]:
    # -P, so that nothing in the current folder is imported in place of the real thing.
    pitbook = [sys.executable, "-P", "-m", "pitbook"]
    return {
        "api": [*pitbook, "api", "--host", host, "--port", str(port)],
        "settle": [*pitbook, "worker", "--queue", SETTLE_QUEUE],
        "jobs": [*pitbook, "worker", "--queue", JOBS_QUEUE],
        "scheduler": [*pitbook, "scheduler"],
    }


def _wait_for_api(url: str, supervisor: Supervisor) -> None:
    if not wait_until(lambda: supervisor.dead_parts() or _is_ready(url), _READY_SECONDS):
        raise OpsError(f"The API at {url} is not ready after {_READY_SECONDS} s.")
    if dead := supervisor.dead_parts():
        raise OpsError(f"Pitbook could not start its {dead[0]} process; the cause is above.")


def _is_ready(url: str) -> bool:
    try:
        with build_opener(ProxyHandler({})).open(f"{url}/readyz", timeout=5):
            return True
    except OSError:
        return False


def _report(name: str, trouble: str) -> None:
    structlog.get_logger().warning("part_down", name=name, detail=trouble)
