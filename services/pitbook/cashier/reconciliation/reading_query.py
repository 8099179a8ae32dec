"""How to read a statement, as a query string says it."""

from typing import Any

from marshmallow import Schema, fields
from marshmallow.validate import Length, OneOf

from pitbook.files.limits import LAYOUT_CHARACTERS
from pitbook.files.options import DECIMALS, DELIMITERS, HELP
from pitbook.web.fields import Text


def _help(option: str) -> dict[str, Any]:
    return {"metadata": {"description": HELP[option]}}


def _repeated(option: str) -> fields.List[str]:
    return fields.List(Text(256), validate=Length(max=32), **_help(option))


class ReadingQuery(Schema):
    decimal = fields.String(validate=OneOf(DECIMALS), **_help("decimal"))
    delimiter = fields.String(validate=OneOf(DELIMITERS), **_help("delimiter"))
    encoding = Text(**_help("encoding"))
    sheet = Text(**_help("sheet"))
    column = _repeated("column")
    ignore_column = _repeated("ignore_column")
    kind = _repeated("kind")
    status = _repeated("status")
    layout = Text(
        LAYOUT_CHARACTERS,
        metadata={"description": "A built-in layout's name, or the text of your own."},
    )
    scale = fields.Integer(**_help("scale"))
