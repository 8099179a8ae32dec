"""Bytes on disk for a round, by table and index."""

from collections import Counter
from collections.abc import Collection
from typing import NamedTuple

import click

from bench.paths import whole
from bench.rig import open_rig
from bench.workloads import WORKLOADS
from pitbook.alerts.detecting import detect_all
from pitbook.changes.placing import place
from pitbook.log.checkpoints import catch_up
from pitbook.log.database import Connection, connect

# A table's size has its long values and its maps in it.
_SIZES = """
    SELECT coalesce(indrelid, oid)::regclass::text, relname, pg_table_size(oid)
    FROM pg_class LEFT JOIN pg_index ON indexrelid = oid
    WHERE relnamespace = current_schema()::regnamespace AND relkind IN ('r', 'i')
"""
_SHOWN_FROM_BYTES = 10


class Part(NamedTuple):
    table: str
    name: str

    @property
    def is_index(self) -> bool:
        return self.name != self.table


@click.command()
@click.option("--events", "size", default=400_000, show_default=True, help="About this many.")
@click.option("--workload", type=click.Choice(list(WORKLOADS)), default="floor", show_default=True)
def disk(size: int, workload: str) -> None:
    """What the database grows by for each round that is recorded and settled."""
    play = WORKLOADS[workload](size)
    with (
        open_rig() as rig,
        rig.book() as subject,
        connect(subject.book.settings.database_url) as owner,
    ):
        empty = _sizes(owner)
        with subject.api():
            whole(play).send_to(subject)
        catch_up(subject.book)
        detect_all(subject.book)
        place(subject.book)
        grown = _sizes(owner) - empty
        subject.command("compact")
        packed = _sizes(owner) - empty
        ((rounds,),) = owner.execute("SELECT count(*) FROM rounds")
    click.echo(f"{rounds:,} rounds of {len(play.events) / rounds:.1f} events: {play.title}.")
    click.echo(f"{'bytes a round':36}{'as written':>12}{'compacted':>12}")

    def show(title: str, parts: Collection[Part]) -> None:
        sums = (sum(sizes[part] for part in parts) // rounds for sizes in (grown, packed))
        click.echo(f"{title:36}" + "".join(f"{held:12,}" for held in sums))

    for part in sorted(grown, key=lambda part: (part.table, -grown[part])):
        if grown[part] // rounds >= _SHOWN_FROM_BYTES:
            show(f"  {part.name}" if part.is_index else part.name, [part])
    show("the log", [part for part in grown if part.table == "events"])
    show("indexes", [part for part in grown if part.is_index])
    show("in all", grown)


def _sizes(owner: Connection) -> Counter[Part]:
    owner.execute("VACUUM")
    return Counter({Part(table, name): held for table, name, held in owner.execute(_SIZES)})
