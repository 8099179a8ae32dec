"""What each reader of the log costs in pages read, whatever Postgres believes of the table."""

import pytest

from pitbook.log import inspecting, reading, searching

EVENTS = 40_000
# Reading the stream whole takes over 800, and one of its indexes whole over 100.
MOST_PAGES = 40
STREAM = "table:long"

# Ten events to a topic, and one in ten without: of those nearly all are of one type.
FILL = """
    INSERT INTO events (stream, seq, id, topic, type, sender, recorded_at, body, hash)
    SELECT stream, seq, 'e-' || seq, CASE WHEN seq %% 10 > 0 THEN 'r-' || seq / 10 END,
           CASE WHEN seq %% 10 > 0 THEN 'card' WHEN seq IN (10, 20) THEN 'rare' ELSE 'usual' END,
           'feed', now(), convert_to(repeat('x', 100), 'UTF8'), ''
    FROM unnest(%s::text[]) AS stream, generate_series(1, %s) AS seq
"""
PAGES = """
    SELECT sum(pg_stat_get_xact_blocks_fetched(oid)) FROM pg_class
    WHERE oid = 'events'::regclass
       OR oid IN (SELECT indexrelid FROM pg_index WHERE indrelid = 'events'::regclass)
"""
# Each with the number of things that it finds.
READERS = {
    "page": (lambda c: reading.read_page(c, STREAM, 30_000, 5), 5),
    "last page": (lambda c: reading.read_page(c, STREAM, EVENTS - 5), 5),
    "pages": (lambda c: reading.read_pages(c, [(STREAM, 30_000, 30_005)]), 5),
    "id": (lambda c: reading.read_ids(c, STREAM, ["e-30000"]), 1),
    "ids": (lambda c: reading.read_ids(c, STREAM, ["e-7", "e-30000", "e-7", "none"]), 2),
    "topic": (lambda c: reading.read_topics(c, STREAM, ["r-3000"]), 9),
    "topics": (lambda c: reading.read_topics(c, STREAM, ["r-7", "r-3000", "r-7", "none"]), 18),
    "across": (lambda c: reading.read_topics_across(c, [(STREAM, "r-3000")]), 9),
    "sums": (lambda c: reading.sum_up_topics(c, [(STREAM, "r-3000")], ["card"]), 1),
    "between": (lambda c: reading.topics_between(c, STREAM, 30_000, 30_020), 2),
    "since": (lambda c: reading.topics_between(c, STREAM, EVENTS - 20), 2),
    "rare type": (lambda c: reading.read_types(c, STREAM, ["rare", "none"]), 2),
    "usual type": (lambda c: reading.read_types(c, STREAM, ["usual"], 30_000, 30_020), 2),
    "last rare": (lambda c: reading.read_last_of_types(c, STREAM, ["rare", "none"]), 1),
    "last usual": (lambda c: reading.read_last_of_types(c, STREAM, ["usual"]), 1),
    "early usual": (lambda c: reading.read_last_of_types(c, STREAM, ["usual"], 100), 1),
    "types": (lambda c: searching.types_in(c, STREAM), 2),
    "search": (lambda c: searching.find_records(c, STREAM, 5, descending=True)["items"], 5),
    "search rare": (lambda c: searching.find_records(c, STREAM, 5, kind="rare")["items"], 2),
    "search usual": (lambda c: searching.find_records(c, STREAM, 5, kind="usual")["items"], 5),
    "hashes": (lambda c: inspecting.stored_hashes(c, [(STREAM, 30_000)]), 1),
    "span": (lambda c: inspecting.stored_span(c, STREAM) or (), 2),
}
# What the log held when it was last analysed, as streams and the events of each.
STATISTICS = {
    "never": None,
    "empty": (0, 0),
    "a few events": (3, 5),
    "one other table": (1, 3000),
    "other tables": (20, 300),
    "many short streams": (1000, 3),
}


def pages_read(connection, reader):
    with connection.transaction():
        ((before,),) = connection.execute(PAGES).fetchall()
        found = reader(connection)
        return len(found), connection.execute(PAGES).fetchall()[0][0] - before


@pytest.mark.parametrize("statistics", STATISTICS.values(), ids=STATISTICS)
def test_no_reader_scans_a_stream_that_postgres_knows_nothing_of(book, owner, statistics):
    def too_costly(connection):
        costs = {name: pages_read(connection, reader) for name, (reader, _) in READERS.items()}
        assert {name: n for name, (n, _) in costs.items()} == {
            name: size for name, (_, size) in READERS.items()
        }
        return {name: pages for name, (_, pages) in costs.items() if not 0 < pages <= MOST_PAGES}

    owner.execute("ALTER TABLE events SET (autovacuum_enabled = false)")
    if statistics:
        streams, events = statistics
        owner.execute(FILL, ([f"table:{n}" for n in range(streams)], events))
        owner.execute("ANALYZE events")
    with book.connection() as early, book.connection() as late:
        # Often enough for the driver to prepare each, and for Postgres to settle on one plan.
        for reader, _ in [*READERS.values()] * 12:
            reader(early)
        owner.execute(FILL, ([STREAM], EVENTS))
        costly = {"planned before": too_costly(early), "planned after": too_costly(late)}
        owner.execute("ANALYZE events")
        costly["analysed"] = too_costly(late)
    assert {when: readers for when, readers in costly.items() if readers} == {}
