"""What the routes of payouts read."""

from marshmallow import Schema, fields
from marshmallow.validate import Range

from pitbook.rounds.schemas import RoundsQuery
from pitbook.web.fields import Amount, Text
from pitbook_domain.events import MAX_BOX


class PayoutsQuery(RoundsQuery):
    due = fields.Boolean(
        load_default=None,
        metadata={"description": "True: underpaid or overpaid. False: paid just what is owed."},
    )


class PayoutSchema(Schema):
    reference = Text(
        required=True, metadata={"description": "Each is paid once, in the whole book."}
    )
    table = Text(64, required=True)
    round = Text(64, required=True)
    box = fields.Integer(required=True, strict=True, validate=Range(1, MAX_BOX))
    player = Text(allow_none=True, metadata={"description": "By default, the box's holder."})
    amount = Amount(required=True, metadata={"description": "Negative for a repayment."})
    currency = Text(
        allow_none=True, metadata={"description": "If given, it must be the bet's, or it is 409."}
    )


class PayAllSchema(Schema):
    reference = Text(
        required=True, metadata={"description": "Each is paid once, in the whole book."}
    )
    player = Text(required=True)
    currency = Text(required=True)
    amount = Amount(required=True, metadata={"description": "The sum of all that is due."})
