"""What a request for changes holds."""

from typing import Any

from marshmallow import fields
from marshmallow.validate import OneOf, Range

from pitbook.changes.answers import TYPES
from pitbook.changes.following import MAX_WAIT_SECONDS
from pitbook.web.paging import PageQuery


class Types(fields.List[str]):
    """Types of change, one to a value or several with commas between."""

    def __init__(self, **options: Any) -> None:
        super().__init__(fields.String(validate=OneOf(TYPES)), load_default=list, **options)

    def _deserialize(self, value: Any, attr: str | None, data: Any, **options: Any) -> Any:
        if isinstance(value, list) and all(isinstance(text, str) for text in value):
            value = [name.strip() for text in value if text for name in text.split(",")]
        return super()._deserialize(value, attr, data, **options)


class ChangesQuery(PageQuery):
    # Not a bare `Range`, whose bounds would enter the OpenAPI document as floats.
    wait = fields.Float(
        validate=Range(0, MAX_WAIT_SECONDS).__call__,
        metadata={
            "description": "Seconds to wait for the first change.",
            "minimum": 0,
            "maximum": MAX_WAIT_SECONDS,
        },
    )
    types = Types(data_key="type")
