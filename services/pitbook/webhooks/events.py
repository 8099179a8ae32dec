"""What the trail says of webhooks. It names only the host, since a path may hold a secret."""

from pitbook.access.trail import TrailEvent


class WebhookAdded(TrailEvent, tag="webhook_added"):
    webhook: str
    host: str
    types: list[str]


class WebhookReplayed(TrailEvent, tag="webhook_replayed"):
    webhook: str
    rewound: bool


class WebhookRemoved(TrailEvent, tag="webhook_removed"):
    webhook: str
    host: str
