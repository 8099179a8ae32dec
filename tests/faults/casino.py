"""Two machines, each a whole `pitbook up`, that share only Postgres, Redis and the signing key."""

from contextlib import closing, contextmanager
from dataclasses import dataclass

from pitbook import wiring
from pitbook.access.service import add_user
from pitbook.log.book import Book
from pitbook.settings import Settings
from tests.ops.launcher import Launcher, launched
from tests.support.loopback import Pair, primary_and_standby
from tests.support.receiver import LOOPBACK


@dataclass
class Casino:
    machines: tuple[Launcher, Launcher]
    postgres: Pair
    # Of the first machine, with the address of the Redis that it runs for both.
    settings: Settings

    @property
    def urls(self):
        return [machine.url for machine in self.machines]

    def add_users(self, roles_by_name):
        with closing(Book(self.settings, wiring.projectors)) as book:
            return {name: add_user(book, "test", name, [r]) for name, r in roles_by_name.items()}

    def logs(self):
        servers = [self.settings.data / "logs" / "redis.log", *self.postgres.logs]
        return "".join(path.read_text() for path in [m.log for m in self.machines] + servers)


@contextmanager
def two_machines(folder):
    for name in ("first", "second"):
        (folder / name).mkdir()
    webhooks = {"webhook_networks": LOOPBACK}
    with (
        primary_and_standby(folder / "postgres") as postgres,
        launched(folder / "first", database_url=postgres.url(), **webhooks) as first,
    ):
        shared = {"database_url": postgres.url(), "redis_url": first.json("status")["redis_url"]}
        with launched(
            folder / "second", key_file=str(first.settings.key_file), **shared, **webhooks
        ) as second:
            yield Casino((first, second), postgres, first.settings.but(**shared))
