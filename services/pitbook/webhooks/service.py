"""Adding, replaying and removing endpoints."""

import secrets
from collections.abc import Sequence

from pitbook.changes.answers import TYPES
from pitbook.changes.following import place_named
from pitbook.changes.placing import place
from pitbook.changes.reading import latest, read_after
from pitbook.errors import ConflictError, GoneError, InvalidError
from pitbook.log.book import Book
from pitbook.log.exclusive import exclusive
from pitbook.log.publishing import publish_event
from pitbook.webhooks.addresses import allowed_networks, checked_addresses, target_of
from pitbook.webhooks.answers import AddedWebhook, Webhook
from pitbook.webhooks.delivering import DELIVER_JOB
from pitbook.webhooks.events import WebhookAdded, WebhookRemoved, WebhookReplayed
from pitbook.webhooks.queries import MAX_WEBHOOKS, get_webhook, list_webhooks
from pitbook.webhooks.signing import new_secret
from pitbook_domain.errors import Message, quoted

OLDEST = "oldest"

_ADD = """
    INSERT INTO webhooks (id, url, types, secret, created_by, cursor)
    VALUES (%s, %s, %s, %s, %s, %s)
"""
# Without its courier's name, a delivery that is under way cannot move the cursor.
_REPLAY = """
    UPDATE webhooks SET cursor = coalesce(%s, cursor), due_at = now(), courier = NULL,
        held_until = '-infinity', failure = NULL, failures = 0, failing_since = NULL
    WHERE id = %s
"""


def add_webhook(book: Book, by: str, url: str, types: Sequence[str] = ()) -> AddedWebhook:
    """It gets the changes from now on. No `types` means all."""
    if unknown := sorted(set(types).difference(TYPES)):
        cause = Message("There is no type of change {type}.", type=quoted(unknown[0]))
        raise InvalidError(cause, "types")
    host = target_of(url).host
    checked_addresses(host, allowed_networks(book.settings))
    webhook_id, secret = f"W-{secrets.token_hex(4)}", new_secret()
    wanted: list[str] = [kind for kind in TYPES if kind in types]
    place(book)
    with book.transaction() as connection, exclusive(book, "add a webhook"):
        if len(list_webhooks(book)["items"]) >= MAX_WEBHOOKS:
            raise ConflictError(Message("A book has at most {limit} webhooks.", limit=MAX_WEBHOOKS))
        connection.execute(_ADD, (webhook_id, url, wanted, secret, by, latest(book).cursor))
        publish_event(book, by, WebhookAdded(webhook_id, host, wanted))
        return {**get_webhook(book, webhook_id), "secret": secret}


def replay_webhook(book: Book, by: str, webhook_id: str, cursor: str | None = None) -> Webhook:
    """Deliver at once: from a cursor of the feed, from `OLDEST`, or else from where it stopped."""
    stopped = get_webhook(book, webhook_id)["cursor"]
    place(book)
    start = place_named(book, None if cursor == OLDEST else cursor or stopped)
    try:
        read_after(book, start, latest(book).number, (), 1)
    except GoneError:
        cause = Message("The feed no longer has that place. Replay from the oldest change.")
        raise GoneError(cause, "cursor") from None
    with book.transaction() as connection:
        connection.execute(_REPLAY, (start.cursor if cursor else None, webhook_id))
        replayed = get_webhook(book, webhook_id)
        publish_event(book, by, WebhookReplayed(webhook_id, rewound=bool(cursor)))
        book.nudge(DELIVER_JOB)
    return replayed


def remove_webhook(book: Book, by: str, webhook_id: str) -> None:
    with book.transaction() as connection:
        host = target_of(get_webhook(book, webhook_id)["url"]).host
        if connection.execute("DELETE FROM webhooks WHERE id = %s", (webhook_id,)).rowcount:
            publish_event(book, by, WebhookRemoved(webhook_id, host))
