"""A reconciliation's breaks and claims, kept as pages of blobs that its event names.

There may be millions, and they never change. As blobs they are covered by the chain and by
backups, and a rebuild has nothing to work out again from a book that has since moved on.
"""

import zlib
from collections.abc import Iterator
from typing import Generic, TypeVar

import msgspec
from msgspec.structs import replace

from pitbook.cashier.reconciliation.model import Outcome
from pitbook.log import blobs
from pitbook.log.database import Connection
from pitbook_domain.matching import Break, Claim

PAGE_ITEMS = 2000

Item = TypeVar("Item", Break, Claim)


class PageWriter(Generic[Item]):
    def __init__(self, connection: Connection) -> None:
        self._connection = connection
        self._items: list[Item] = []
        self._digests: list[str] = []

    def add(self, item: Item) -> None:
        # The scale is always stored, even where it is the currency's own today.
        if item.decimals is None:
            item = replace(item, decimals=item.unit.decimals)
        self._items.append(item)
        if len(self._items) == PAGE_ITEMS:
            self._put()

    @property
    def page(self) -> int:
        """The one that the next item goes to."""
        return len(self._digests)

    def close(self) -> list[str]:
        if self._items:
            self._put()
        return self._digests

    def _put(self) -> None:
        content = zlib.compress(msgspec.json.encode(self._items), level=1)
        self._digests.append(blobs.put_bytes(self._connection, "reconciliation", content))
        self._items = []


def read_claims(connection: Connection, outcome: Outcome, page: str) -> list[Claim]:
    return _with_scales(msgspec.json.decode(_content(connection, page), type=list[Claim]), outcome)


def read_breaks(
    connection: Connection, outcome: Outcome, after: int = 0
) -> Iterator[tuple[int, Break]]:
    """Each break with its number, counted from 1."""
    pages = outcome.break_pages
    for index in range(max(after, 0) // PAGE_ITEMS, len(pages)):
        breaks = msgspec.json.decode(_content(connection, pages[index]), type=list[Break])
        numbered = enumerate(_with_scales(breaks, outcome), index * PAGE_ITEMS + 1)
        yield from ((number, found) for number, found in numbered if number > after)


def _with_scales(items: list[Item], outcome: Outcome) -> list[Item]:
    """Format 1 stored bare integers, at the one scale in which it wrote each currency's total."""
    decimals = {total.currency: total.unit.decimals for total in outcome.totals}
    return [
        replace(item, decimals=decimals[item.currency]) if item.decimals is None else item
        for item in items
    ]


def _content(connection: Connection, page: str) -> bytes:
    return zlib.decompress(b"".join(blobs.read_parts(connection, page)))
