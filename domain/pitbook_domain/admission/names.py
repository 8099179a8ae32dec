"""The patterns of an event's id, table and round, which its type leaves to admission."""

import re
from collections.abc import Sequence

from pitbook_domain.errors import FieldError
from pitbook_domain.events import Event
from pitbook_domain.text import ID_PATTERN, NAME_PATTERN, PATTERN_CAUSES, TABLE_PATTERN

_ID, _TABLE, _ROUND = map(re.compile, (NAME_PATTERN, TABLE_PATTERN, ID_PATTERN))


def check_names(events: Sequence[Event]) -> None:
    """Many at once cost far less than each alone, but the fault then names only the field."""
    # An id's pattern only bars characters, so the ids can be matched as one text.
    _check("id", _ID, {"".join([event.id for event in events])})
    _check("table", _TABLE, {getattr(event, "table", None) for event in events})
    _check("round", _ROUND, {getattr(event, "round", None) for event in events})


def _check(field: str, pattern: re.Pattern[str], names: set[str | None]) -> None:
    for name in names:
        if name is not None and not pattern.search(name):
            raise FieldError(PATTERN_CAUSES[pattern.pattern], field)
