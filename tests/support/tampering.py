"""What a database administrator could do to a test's own book."""

from pitbook.log.reading import read_stream
from pitbook.log.records import FIRST_HASH, chain_hash


def unguarded(owner):
    for table in ("events", "seals"):
        owner.execute(f"ALTER TABLE {table} DISABLE TRIGGER append_only")
    return owner


def edit_card(owner, stream, seq):
    """Turn the ace of spades into a nine."""
    changed = owner.execute(
        """
        UPDATE events
        SET body = convert_to(replace(convert_from(body, 'UTF8'), '"AS"', '"9S"'), 'UTF8')
        WHERE stream = %s AND seq = %s AND position('"AS"' IN body) > 0
        """,
        (stream, seq),
    )
    assert changed.rowcount == 1


def chain_afresh(owner, stream):
    seq, last = 0, FIRST_HASH
    for record in list(read_stream(owner, stream)):
        seq, last = record.seq, chain_hash(last, record.header, record.body)
        owner.execute(
            "UPDATE events SET hash = %s WHERE stream = %s AND seq = %s", (last, stream, seq)
        )
    owner.execute("UPDATE streams SET seq = %s, hash = %s WHERE stream = %s", (seq, last, stream))
