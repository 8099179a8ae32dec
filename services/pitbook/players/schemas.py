"""Requests to the routes for players and the cash register."""

from marshmallow import Schema, fields
from marshmallow.validate import OneOf

from pitbook.players.identities import MAX_TEXT
from pitbook.players.register import FILE_TYPES
from pitbook.web.fields import Day, Language, Text
from pitbook.web.paging import PageQuery


class DaysQuery(Schema):
    first = Day(load_default=None, data_key="from", metadata={"description": "A gaming day."})
    last = Day(load_default=None, data_key="to", metadata={"description": "Included."})
    lang = Language()


class RegisterQuery(DaysQuery, PageQuery):
    format = fields.String(load_default="json", validate=OneOf(["json", *FILE_TYPES]))


class NewIdentitySchema(Schema):
    name = Text(MAX_TEXT, required=True)
    birth_date = fields.Date(allow_none=True)
    document = Text(MAX_TEXT, allow_none=True, metadata={"example": "Passport FR 12AB34567"})


class NewMergeSchema(Schema):
    into = Text(required=True, metadata={"description": "The id that is kept."})
