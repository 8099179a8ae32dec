"""Bytes on disk for a round, by table and index."""

from collections import Counter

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
        ((rounds,),) = owner.execute("SELECT count(*) FROM rounds")
    click.echo(f"{rounds:,} rounds of {len(play.events) / rounds:.1f} events: {play.title}.")
    for (table, name), held in sorted(grown.items(), key=lambda each: (each[0][0], -each[1])):
        if held // rounds >= _SHOWN_FROM_BYTES:
            click.echo(f"{table:18}{'rows' if name == table else name:24}{held // rounds:7,}")
    log = sum(held for (table, _), held in grown.items() if table == "events")
    indexes = sum(held for (table, name), held in grown.items() if name != table)
    click.echo(
        f"{grown.total() // rounds:,} bytes a round. "
        f"{log // rounds:,} of them are the log, and {indexes // rounds:,} are indexes."
    )


def _sizes(owner: Connection) -> Counter[tuple[str, str]]:
    owner.execute("VACUUM")
    return Counter({(table, name): held for table, name, held in owner.execute(_SIZES)})
