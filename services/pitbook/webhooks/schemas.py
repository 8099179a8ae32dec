"""What the routes of webhooks read."""

from marshmallow import Schema

from pitbook.changes.schemas import Types
from pitbook.web.fields import Text
from pitbook.webhooks.addresses import MAX_URL_LENGTH


class NewWebhookSchema(Schema):
    url = Text(MAX_URL_LENGTH, required=True)
    types = Types(metadata={"description": "By default, all."})


class WebhookReplaySchema(Schema):
    cursor = Text(
        2000,
        load_default=None,
        metadata={"description": "One of the feed's, or `oldest`. By default, where it stopped."},
    )
