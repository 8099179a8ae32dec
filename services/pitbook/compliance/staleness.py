"""Whether a day has moved since its report was cut, told without reading its rounds."""

from datetime import date
from hashlib import sha256

import msgspec

from pitbook.cashier.counts.queries import counts_of_day
from pitbook.compliance.cutting import oversight
from pitbook.compliance.document.sections import DRIFTING
from pitbook.log.book import Book
from pitbook.log.database import Connection

_PLAY = """
    SELECT (SELECT string_agg(stream || ' ' || last_seq, '/' ORDER BY stream)
            FROM day_marks WHERE day = %(day)s),
           (SELECT string_agg(ledger_days::text, '/' ORDER BY stream, posted_day, account, currency)
            FROM ledger_days WHERE day = %(day)s),
           (SELECT string_agg(id, '/' ORDER BY id) FROM amendments
            WHERE status = 'approved' AND days @> ARRAY[%(day)s::date] AND EXISTS (
                SELECT FROM events JOIN checkpoints USING (stream)
                WHERE stream = target AND topic IS NULL AND type = 'table_amended'
                AND events.seq <= checkpoints.seq
                AND convert_from(body, 'UTF8')::json ->> 'amendment' = amendments.id
            ))
"""


def fingerprint_of(book: Book, connection: Connection, day: date) -> str:
    """It changes whenever the day's report would, and now and then when it would not."""
    parts = [
        connection.execute(_PLAY, {"day": day}).fetchall(),
        counts_of_day(connection, day),
        [
            [{name: cell for name, cell in row.items() if name not in DRIFTING} for row in rows]
            for _, rows in oversight.short_sections(book, connection, day)
        ],
    ]
    return sha256(msgspec.json.encode(parts)).hexdigest()
