"""What a request for one page of a list holds."""

from typing import Any

from marshmallow import Schema, fields, missing
from marshmallow.validate import Length, Range

from pitbook.log.paging import MAX_LIMIT


class _Cursor(fields.String):
    """Some HTTP clients send "no cursor yet" as an empty one."""

    def deserialize(self, value: Any, *place: Any, **options: Any) -> Any:
        return super().deserialize(missing if value == "" else value, *place, **options)


class PageQuery(Schema):
    limit = fields.Integer(load_default=100, validate=Range(1, MAX_LIMIT))
    cursor = _Cursor(load_default=None, validate=Length(max=2000))
