"""What requests about users hold."""

from marshmallow import Schema, fields
from marshmallow.validate import Length, OneOf

from pitbook.access.credentials import MAX_PASSWORD_LENGTH
from pitbook.access.users import ROLES
from pitbook.web.fields import Day, Text


class UserRolesSchema(Schema):
    roles = fields.List(fields.String(validate=OneOf(ROLES)), required=True, validate=Length(1, 20))
    tables = fields.List(Text(80), validate=Length(max=10_000))


class NewUserSchema(UserRolesSchema):
    name = Text(required=True)
    expires = Day(allow_none=True, metadata={"description": "The last day of access."})


class UserExpirySchema(Schema):
    expires = Day(required=True, allow_none=True, metadata={"description": "Null means never."})


class NewPasswordSchema(Schema):
    current = Text(MAX_PASSWORD_LENGTH, required=True)
    new = Text(MAX_PASSWORD_LENGTH, required=True)
