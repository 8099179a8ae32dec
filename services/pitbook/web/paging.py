"""Lists come a page at a time. A cursor is the sort key of the last item, so pages never shift."""

from base64 import urlsafe_b64decode, urlsafe_b64encode
from collections.abc import Callable, Sequence
from functools import cache
from typing import Any, TypedDict, TypeVar

import msgspec
from marshmallow import Schema, fields, missing
from marshmallow.validate import Length, Range

from pitbook.errors import InvalidError

MAX_LIMIT = 1000

Key = TypeVar("Key", bound=tuple[Any, ...])
Item = TypeVar("Item")


class Page(TypedDict):
    items: list[Any]
    next: str | None


class _Cursor(fields.String):
    """Some HTTP clients send "no cursor yet" as an empty one."""

    def deserialize(self, value: Any, *place: Any, **options: Any) -> Any:
        return super().deserialize(missing if value == "" else value, *place, **options)


class PageQuery(Schema):
    limit = fields.Integer(load_default=100, validate=Range(1, MAX_LIMIT))
    cursor = _Cursor(load_default=None, validate=Length(max=2000))


@cache
def page_schema(item: type[Schema]) -> type[Schema]:
    return Schema.from_dict(
        {"items": fields.List(fields.Nested(item)), "next": fields.String(allow_none=True)},
        name=item.__name__.removesuffix("Schema") + "Page",
    )


def page_of(
    rows: Sequence[Item],
    limit: int,
    key: Callable[[Item], Sequence[object]],
    show: Callable[[Item], object],
) -> Page:
    """`rows` were read with `limit + 1`: the extra one says that there is a next page."""
    cursor = None
    if len(rows) > limit:
        cursor = urlsafe_b64encode(msgspec.json.encode(key(rows[limit - 1]))).decode().rstrip("=")
    return {"items": [show(row) for row in rows[:limit]], "next": cursor}


def read_cursor(cursor: str, shape: type[Key]) -> Key:
    try:
        key: Key = msgspec.json.decode(urlsafe_b64decode(cursor + "=="), type=shape)
        if all(map(_could_be_ours, key)):
            return key
    except (ValueError, msgspec.DecodeError):
        pass
    raise InvalidError("This is no cursor of this list. Give `next` as it came.", "cursor")


def _could_be_ours(part: object) -> bool:
    if isinstance(part, int):
        return abs(part) < 2**62
    return not isinstance(part, str) or "\x00" not in part
