"""Real servers for the tests, started by the code that `pitbook up` uses."""

import gc
import logging
import os
import sys
import tempfile
from functools import cache, partial
from pathlib import Path

import pytest
import structlog
from argon2 import PasswordHasher
from argon2.profiles import CHEAPEST
from hypothesis import HealthCheck, settings
from redis import Redis

from pitbook.access import credentials
from pitbook.access.service import add_user
from pitbook.log.database import connect
from pitbook_ops import servers
from tests.support import conformance
from tests.support.audit_log import require_no_holes
from tests.support.books import Shelf, ThrowawayPostgres
from tests.support.clients import AppCaller
from tests.support.service import Service, run_command
from tests.support.templates import COMPILED_TEMPLATES

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")

# A developer's own book must never be the one that a test writes to.
for name in [name for name in os.environ if name.startswith("PITBOOK_")]:
    if name not in ("PITBOOK_SCREENSHOTS", "PITBOOK_CHROMIUM", "PITBOOK_SERVER_PATH"):
        del os.environ[name]

# Many images forbid caching bytecode. Each process that a test starts would then compile it all.
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
sys.dont_write_bytecode = False

# The default draws each frame with its variables, which takes seconds for one failed request.
_plain = structlog.dev.ConsoleRenderer(exception_formatter=structlog.dev.plain_traceback)
structlog.configure(processors=[structlog.processors.add_log_level, _plain])

pytest_plugins = ["tests.support.scheduling"]


def pytest_configure(config):
    config.pluginmanager.register(conformance)


def pytest_collection_finish():
    """What is imported by now lasts, so no later collection need look through it."""
    gc.freeze()


@pytest.fixture(scope="session")
def server_folder():
    with tempfile.TemporaryDirectory(prefix="pitbook-tests-") as folder:
        yield Path(folder)


@pytest.fixture(scope="session")
def shelf(server_folder):
    with ThrowawayPostgres(server_folder).leased() as postgres:
        yield Shelf(postgres.url)


@pytest.fixture(scope="session")
def redis_url(server_folder):
    with servers.redis(server_folder) as redis:
        yield redis.url


@pytest.fixture(scope="session", autouse=True)
def _cheap_password_hashes():
    """Tests add hundreds of users. Commands and servers that they start keep the real cost."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(credentials, "_hasher", PasswordHasher.from_parameters(CHEAPEST))
        yield


@pytest.fixture(autouse=True)
def lost_snapshots(monkeypatch):
    """A `Book.snapshot()` that cannot be one fails its test."""
    lost = []
    monkeypatch.setattr(logging.getLogger("pitbook.log.book"), "filters", [lost.append])
    yield lost
    assert [record.getMessage() for record in lost] == []


@pytest.fixture
def book_settings():
    """Override it in a module, or parametrize it, to give the book other settings."""
    return {}


@pytest.fixture
def book(request, shelf, tmp_path, book_settings):
    values = dict(book_settings)
    if "service" in request.fixturenames:
        values["redis_url"] = request.getfixturevalue("redis_url")
    with shelf.book(tmp_path / "data", **values) as book:
        yield book
        if {"app", "service"} & set(request.fixturenames):
            require_no_holes(book)


@pytest.fixture
def owner(book):
    """A connection with the database owner's rights."""
    with connect(book.settings.database_url) as connection:
        yield connection


@pytest.fixture
def app(book):
    from pitbook.app import make_app

    app = make_app(book)
    app.jinja_env.bytecode_cache = COMPILED_TEMPLATES
    return app


@pytest.fixture
def caller(app, book):
    """`caller("cashier")` is a user of the API. The same arguments give the same user."""

    @cache
    def make(*roles, name=None, tables=()):
        name = name or "-".join(roles)
        return AppCaller(app, name, add_user(book, "test", name, roles, tables))

    return make


@pytest.fixture
def play(caller):
    """`play(events)` records them and settles them, as a worker would."""

    def record_and_settle(events):
        caller("feed").send(events)
        caller("feed").settle()

    return record_and_settle


@pytest.fixture
def service(book):
    """`service.start()` runs the real processes on this test's book."""
    with Redis.from_url(book.settings.redis_url) as client:
        client.flushall()  # A job that an earlier test left waiting would not be sent again.
    service = Service(book)
    yield service
    service.kill()


@pytest.fixture
def pitbook(book):
    """`pitbook("verify")` runs a command on this test's book, in this process."""
    return partial(run_command, book.settings)
