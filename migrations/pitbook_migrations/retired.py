"""Tables that a migration took away, and that a backup made before it still holds."""

from typing import NamedTuple


class Retired(NamedTuple):
    # As in CREATE TABLE. A restore loads the rows into a table of the old name, then drops it.
    columns: str
    # Moves them to where the migration put them.
    carry_over: str


RETIRED = {
    "table_watches": Retired(
        "stream text, seq bigint, state bytea",
        """
        INSERT INTO table_detectors (stream, state) SELECT stream, state FROM table_watches;
        INSERT INTO checkpoints (consumer, version, stream, seq)
        SELECT 'detectors', '1', stream, seq FROM table_watches
        """,
    ),
    "dealer_watches": Retired(
        "dealer text, state bytea",
        "INSERT INTO dealer_detectors (dealer, state) SELECT dealer, state FROM dealer_watches",
    ),
}
