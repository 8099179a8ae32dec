"""A release after this one: a new follower of play, two new projectors, and a changed one.

Run as a module, it is that release's settling worker.
"""

from dataclasses import replace

from pitbook import wiring
from pitbook.log.book import Book
from pitbook.log.projector import Projector
from pitbook.rounds.progress import Follower
from pitbook.rounds.settling import followed_by
from pitbook.settings import Settings

MIGRATION = """
    CREATE TABLE statuses (stream text, round text, status text, PRIMARY KEY (stream, round));
    CREATE TABLE table_events (stream text, seq bigint, PRIMARY KEY (stream, seq));
    CREATE TABLE user_events (LIKE table_events INCLUDING ALL);
    ALTER TABLE users ADD initial text
"""


def keep_statuses(connection, progress):
    connection.cursor().executemany(
        "INSERT INTO statuses VALUES (%s, %s, %s)"
        " ON CONFLICT (stream, round) DO UPDATE SET status = excluded.status",
        [(own.stream, r.dossier.round, r.status) for own in progress for r in own.reckonings],
    )


def listing_in(table):
    def project(connection, batches):
        rows = [record[:2] for batch in batches for record in batch.records]
        connection.cursor().executemany(f"INSERT INTO {table} VALUES (%s, %s)", rows)

    return project


def with_initials(users):
    def project(connection, batches):
        users.project(connection, batches)
        connection.execute("UPDATE users SET initial = left(name, 1)")

    return replace(users, project=project, version=users.version + 1)


def projectors():
    play, *others = wiring.projectors()
    return [
        followed_by(play, Follower(("statuses",), keep_statuses, name="statuses")),
        *(with_initials(each) if "users" in each.tables else each for each in others),
        Projector(("table:",), ("table_events",), listing_in("table_events"), is_deferred=True),
        Projector(("users",), ("user_events",), listing_in("user_events"), name="user_events"),
    ]


if __name__ == "__main__":
    from pitbook.worker import work

    work(Book(Settings.load(), projectors), ["settle"])
