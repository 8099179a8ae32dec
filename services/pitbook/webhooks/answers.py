"""Endpoints and deliveries, as the API gives them."""

from typing import Annotated, Literal, TypedDict

from pitbook.changes.answers import ChangeType
from pitbook_domain.answers import TimeText, about

Status = Literal["active", "retrying", "failing"]
# `address`: the host is unknown or not allowed. `gone`: the feed no longer has its place.
Failure = Literal["status", "timeout", "connection", "certificate", "address", "gone"]


class Webhook(TypedDict):
    id: str
    url: str
    types: Annotated[list[ChangeType], about("Empty means all.")]
    status: Status
    created_by: str
    created_at: TimeText
    cursor: Annotated[str, about("How far it has come in the feed of changes.")]
    delivered_at: Annotated[TimeText | None, about("When it last took a change.")]
    failure: Failure | None
    failures: Annotated[int, about("In a row.")]
    failing_since: TimeText | None
    next_attempt_at: Annotated[TimeText | None, about("Given while it is `retrying`.")]


class AddedWebhook(Webhook):
    secret: Annotated[str, about("It is never given again.")]


class Delivery(TypedDict):
    """One attempt to deliver one change."""

    change: Annotated[str, about("The change's `id`.")]
    type: ChangeType
    at: TimeText
    attempt: Annotated[int, about("Counted from 1 for each change.")]
    delivered: bool
    status: Annotated[int | None, about("The receiver's HTTP status, if it answered.")]
    failure: Failure | None
    milliseconds: int
