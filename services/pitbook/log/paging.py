"""Lists come a page at a time. A cursor is the sort key of the last item, so pages never shift."""

from base64 import urlsafe_b64decode, urlsafe_b64encode
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import islice
from types import GenericAlias
from typing import Annotated, Any, Generic, TypedDict, TypeVar

import msgspec

from pitbook.errors import InvalidError
from pitbook.log.database import Connection
from pitbook.log.rows import Row, Values, columns
from pitbook_domain.answers import about
from pitbook_domain.errors import Message

MAX_LIMIT = 1000

Item = TypeVar("Item")
Key = tuple[Any, ...]


class Page(TypedDict, Generic[Item]):
    """One page of a list."""

    items: list[Item]
    next: Annotated[str | None, about("The next page's `cursor`, or null on the last page.")]


def map_page(page: Page[Row], show: Callable[[Row], Item]) -> Page[Item]:
    return {"items": [show(row) for row in page["items"]], "next": page["next"]}


@dataclass(frozen=True)
class Pager:
    """The order of one list."""

    # Each part of a key that no two items share: a column, or SQL over columns, and its type.
    key: Mapping[str, type]
    # How many leading parts an index holds, if not all. Postgres needs those compared alone.
    indexed: int = 0

    def read(
        self,
        connection: Connection,
        row: type[Row],
        query: str,
        values: Values,
        limit: int,
        cursor: str | None,
        *,
        descending: bool = False,
    ) -> Page[Row]:
        """`query` has no ORDER BY or LIMIT. It gives the row's fields and the key's columns."""
        beyond, values = self._beyond(cursor, values, "<" if descending else ">")
        order = ", ".join(f"{part} DESC" if descending else part for part in self.key)
        # Postgres flattens the subquery, so the condition and the order reach its indexes.
        paged = f"""
            SELECT {columns(row)}, {", ".join(self.key)} FROM ({query}) AS listed
            WHERE {beyond} ORDER BY {order} LIMIT {limit + 1:d}
        """
        # Not prepared: the best index differs from one value of a filter to the next.
        found = connection.execute(paged, values, prepare=False).fetchall()
        size = len(self.key)
        page = _page(found, limit, lambda one: one[-size:])
        return map_page(page, lambda one: row(*one[:-size]))

    def cut(
        self, items: Iterable[Item], key: Callable[[Item], Key], limit: int, cursor: str | None
    ) -> Page[Item]:
        """For a list that is made in Python, in rising order of its key."""
        if cursor:
            after = self.key_in(cursor)
            items = (item for item in items if key(item) > after)
        return _page(list(islice(items, limit + 1)), limit, key)

    def _beyond(self, cursor: str | None, values: Values, sign: str) -> tuple[str, Values]:
        if not cursor:
            return "true", values
        after = self.key_in(cursor)
        names = [f"after_{place}" for place in range(len(after))]
        parts, size = list(self.key), self.indexed
        if size:
            # Postgres guesses a row comparison's matches from its first column alone. It would
            # expect none to be `>` on the last day, and sort that whole day for each page.
            comparisons = [(slice(size), f"{sign}="), (slice(size), "<>"), (slice(None), sign)]
            form = "{} AND ({} OR {})"
        else:
            comparisons, form = [(slice(None), sign)], "{}"
        if isinstance(values, Mapping):
            holes = [f"%({name})s" for name in names]
            values = {**values, **dict(zip(names, after, strict=True))}
        else:
            holes = ["%s"] * len(after)
            values = [*values, *(value for span, _ in comparisons for value in after[span])]
        terms = (f"({', '.join(parts[s])}) {op} ({', '.join(holes[s])})" for s, op in comparisons)
        return form.format(*terms), values

    def key_in(self, cursor: str) -> Key:
        shape = GenericAlias(tuple, tuple(self.key.values()))
        try:
            key: Key = msgspec.json.decode(urlsafe_b64decode(cursor + "=="), type=shape)
            if all(map(_could_be_ours, key)):
                return key
        except (ValueError, msgspec.DecodeError):
            pass
        cause = Message("This is no cursor of this list. Give `next` as it came.")
        raise InvalidError(cause, "cursor")


def cursor_of(key: Key) -> str:
    return urlsafe_b64encode(msgspec.json.encode(key)).decode().rstrip("=")


def _page(found: Sequence[Item], limit: int, key: Callable[[Item], Key]) -> Page[Item]:
    """`found` has one item more than `limit` if there is a next page."""
    cursor = cursor_of(key(found[limit - 1])) if len(found) > limit else None
    return {"items": list(found[:limit]), "next": cursor}


def _could_be_ours(part: object) -> bool:
    if isinstance(part, int):
        return abs(part) < 2**62
    return not isinstance(part, str) or "\x00" not in part
