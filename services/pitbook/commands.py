"""The commands that run one part of the service, and `migrate`, `rebuild` and `compact`."""

import socket
from collections.abc import Sequence

import click
import structlog

from pitbook import wiring
from pitbook.diagnostics import log_as_json
from pitbook.errors import InvalidError, UnavailableError
from pitbook.log import compacting, migrating, rebuilding
from pitbook.log.book import Book
from pitbook.log.garbage import collect_rarely
from pitbook.log.nudging import JOBS_QUEUE, SETTLE_QUEUE
from pitbook.log.opening import check_schema, with_database
from pitbook.log.service_role import missing_rights
from pitbook.running.upgrading import prepare_to_run, refill_staff_tables
from pitbook.settings import Settings
from pitbook.terminal import pass_book, progress


@click.command()
@click.option("--host", help="The address to listen on.  [default: 127.0.0.1]")
@click.option("--port", type=click.IntRange(1, 65535), help="[default: 8000]")
def api(host: str | None, port: int | None) -> None:
    """Run the API and the console alone."""
    from pitbook.server import serve

    book = _book_of_part("api", "database_url")
    host, port = host or book.settings.host, port or book.settings.port
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        socket.create_server((host, port), family=family).close()
    except OSError as error:
        raise UnavailableError(f"Cannot listen on {host}, port {port}: {error.strerror}.") from None
    serve(book, host, port)


@click.command()
@click.option(
    "--queue",
    "queues",
    multiple=True,
    type=click.Choice([SETTLE_QUEUE, JOBS_QUEUE]),
    help="Settling, or long jobs such as reports.  [default: both]",
)
def worker(queues: Sequence[str]) -> None:
    """Run a Celery worker alone."""
    from pitbook.worker import work

    work(_book_of_part("worker", "database_url", "redis_url"), queues or (SETTLE_QUEUE, JOBS_QUEUE))


@click.command()
def scheduler() -> None:
    """Run the scheduler alone."""
    from pitbook.worker import schedule

    schedule(_settings_of_part("scheduler", "redis_url").redis_url)


@click.command()
def migrate() -> None:
    """Bring the database's schema up to this release."""
    with with_database(Settings.load()) as settings:
        was_behind = migrating.migrate(settings.database_url)
        refill_staff_tables(settings)
        for warning in missing_rights(settings.database_url):
            click.echo(warning, err=True)
    click.echo(f"The schema is {'now' if was_behind else 'already'} up to date.")


@click.command()
@pass_book
def rebuild(book: Book) -> None:
    """Rebuild every projection from the log, while the service runs."""
    collect_rarely()
    streams = events = 0
    with progress("Rebuilding", sum(rebuilding.projected_heads(book).values())) as step:
        for _, size in rebuilding.rebuild(book):
            streams, events = streams + 1, events + size
            step(size)
    click.echo(f"Rebuilt {streams:,} streams from {events:,} events.")


@click.command()
@pass_book
def compact(book: Book) -> None:
    """Pack the indexes tightly to free disk space, while the service runs."""
    with migrating.reach(book.settings.database_url) as owner:
        freed = list(compacting.compact(owner))
    click.echo(f"Packed {len(freed):,} indexes, and freed {max(sum(freed), 0) / 1e6:,.1f} MB.")


def _book_of_part(part: str, *needed: str) -> Book:
    settings = _settings_of_part(part, *needed)
    check_schema(settings.database_url)
    for warning in missing_rights(settings.database_url):
        structlog.get_logger().warning("right_missing", detail=warning)
    prepare_to_run(settings)
    return Book(settings, wiring.projectors)


def _settings_of_part(part: str, *needed: str) -> Settings:
    settings = Settings.load()
    if missing := [f"PITBOOK_{name.upper()}" for name in needed if not settings.text(name)]:
        raise InvalidError(f"Set {' and '.join(missing)}, or run every part with: pitbook up")
    if settings.redis_url:
        from pitbook.log.redis_address import RedisAddress  # slow to import

        RedisAddress(settings.redis_url)
    log_as_json(part)
    return settings
