"""The shapes of bets and payouts in requests and answers."""

from marshmallow import Schema, fields
from marshmallow.validate import Range

from pitbook.rounds.schemas import BetSchema, RoundsQuery
from pitbook.web.fields import Amount, Day, Moment, Text
from pitbook_domain.events import MAX_BOX


class PayoutsQuery(RoundsQuery):
    due = fields.Boolean(
        load_default=None,
        metadata={"description": "True: underpaid or overpaid. False: paid just what is owed."},
    )


class PayableBetSchema(BetSchema):
    table = fields.String()
    round = fields.String()
    day = Day()
    at = Moment()
    status = fields.String()
    currency = fields.String()


class PayoutSchema(Schema):
    reference = Text(
        required=True, metadata={"description": "Each is paid once, in the whole book."}
    )
    table = Text(64, required=True)
    round = Text(64, required=True)
    box = fields.Integer(required=True, strict=True, validate=Range(1, MAX_BOX))
    player = Text(allow_none=True, metadata={"description": "By default, the box's holder."})
    amount = Amount(required=True, metadata={"description": "Negative for a repayment."})


class PayoutReceiptSchema(PayoutSchema):
    event = fields.String(metadata={"description": "What an amendment of this payout names."})
    currency = fields.String()
    at = Moment()
    due = Amount(allow_none=True, metadata={"description": "What is due on the bet now."})
