"""Two machines, each a whole `pitbook up`, that share only Postgres, Redis and the signing key."""

from contextlib import closing, contextmanager
from dataclasses import dataclass

from pitbook import wiring
from pitbook.access.service import add_user
from pitbook.log.book import Book
from pitbook.settings import Settings
from tests.ops.launcher import Launcher, launched


@dataclass
class Casino:
    machines: tuple[Launcher, Launcher]
    # Of the first machine, with the addresses of the servers that it runs for both.
    settings: Settings

    @property
    def urls(self):
        return [machine.url for machine in self.machines]

    def add_users(self, roles_by_name):
        with closing(Book(self.settings, wiring.projectors)) as book:
            return {name: add_user(book, "test", name, [r]) for name, r in roles_by_name.items()}

    def logs(self):
        servers = sorted((self.settings.data / "logs").iterdir())
        return "".join(path.read_text() for path in [m.log for m in self.machines] + servers)


@contextmanager
def two_machines(folder):
    for name in ("first", "second"):
        (folder / name).mkdir()
    with launched(folder / "first") as first:
        status = first.json("status")
        shared = {name: status[name] for name in ("database_url", "redis_url")}
        with launched(folder / "second", key_file=str(first.settings.key_file), **shared) as second:
            yield Casino((first, second), first.settings.but(**shared))
