"""Whether a day has moved since its report was compiled, told without reading its rounds.

Its play is told by positions in the log, the day's marks. What is short is told by its content,
since a count can change with another day's closer, and an open dispute belongs to many days.
"""

from dataclasses import replace
from hashlib import sha256

import msgspec

from pitbook.amendments.of_day import ids_settled_outside_rounds
from pitbook.cashier.counts.queries import stored_counts
from pitbook.compliance.document.section import Row, Section
from pitbook.compliance.sections import SECTIONS
from pitbook.compliance.sections.large_cash import rows_of_merged_players
from pitbook.compliance.sections.source import Source
from pitbook.ledger.of_day import movements_as_text
from pitbook.rounds.day_marks import marks_between

# The log holds each report's fingerprint, so a change to what goes into it would turn every
# issued report stale. That is why these are spelled out.
_OF_A_COUNT = (
    *("table", "day", "currency", "tracked"),
    *("opener", "closer", "drop", "play", "slips", "flags"),
)
_EVEN_IF_EMPTY = ("disputes", "reconciliations", "reconciliation_totals", "alerts")


def fingerprint_of(source: Source) -> str:
    """It changes whenever the day's report would, and now and then when it would not."""
    source = replace(source, is_for_fingerprint=True)
    connection, day = source.connection, source.day
    marks = (f"{mark.stream} {mark.last_seq}" for mark in marks_between(connection, day, day))
    play = (
        "/".join(marks) or None,
        movements_as_text(connection, day),
        "/".join(ids_settled_outside_rounds(connection, day)) or None,
    )
    counts = [
        {name: getattr(count, name) for name in _OF_A_COUNT}
        for count in stored_counts(connection, day, day)
    ]
    watched = [
        rows
        for section in SECTIONS.values()
        if section.changed_by and section.is_watched
        if (rows := _steady_rows(section, source)) or section.name in _EVEN_IF_EMPTY
    ]
    if merged := rows_of_merged_players(source):
        watched.append(merged)
    return sha256(msgspec.json.encode([[play], counts, watched])).hexdigest()


def _steady_rows(section: Section, source: Source) -> list[Row]:
    steady = [name for name, column in section.columns.items() if not column.drifts]
    return [{name: row[name] for name in steady} for row in section.rows(source)]
