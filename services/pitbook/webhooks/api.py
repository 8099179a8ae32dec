"""Routes for webhooks."""

from typing import Any

from flask import Response

from pitbook.access.guard import allow, current_user
from pitbook.log.paging import Page
from pitbook.web.paging import PageQuery
from pitbook.web.routes import Routes, current_book
from pitbook.webhooks import queries, service
from pitbook.webhooks.answers import AddedWebhook, Delivery, Webhook
from pitbook.webhooks.schemas import NewWebhookSchema, WebhookReplaySchema

routes = Routes("Webhooks", "Endpoints to which the changes are sent.")


@routes.post("/webhooks")
@allow("admin")
@routes.body(NewWebhookSchema)
@routes.answers(AddedWebhook, 201)
def add_webhook(url: str, types: list[str]) -> AddedWebhook:
    """Add a webhook"""
    return service.add_webhook(current_book(), current_user().name, url, types)


@routes.get("/webhooks")
@allow("admin")
@routes.query(PageQuery)
@routes.answers(Page[Webhook])
def list_webhooks(**page: Any) -> Page[Webhook]:
    """List the webhooks"""
    return queries.list_webhooks(current_book(), **page)


@routes.get("/webhooks/<webhook_id>")
@allow("admin")
@routes.answers(Webhook)
def get_webhook(webhook_id: str) -> Webhook:
    """Get a webhook"""
    return queries.get_webhook(current_book(), webhook_id)


@routes.delete("/webhooks/<webhook_id>")
@allow("admin")
@routes.answers(None, 204)
def remove_webhook(webhook_id: str) -> Response:
    """Remove a webhook"""
    service.remove_webhook(current_book(), current_user().name, webhook_id)
    answer = Response(status=204)
    del answer.headers["Content-Type"]
    return answer


@routes.get("/webhooks/<webhook_id>/deliveries")
@allow("admin")
@routes.query(PageQuery)
@routes.answers(Page[Delivery])
def list_deliveries(webhook_id: str, **page: Any) -> Page[Delivery]:
    """List a webhook's latest attempts, newest first"""
    return queries.list_deliveries(current_book(), webhook_id, **page)


@routes.post("/webhooks/<webhook_id>/replay")
@allow("admin")
@routes.body(WebhookReplaySchema)
@routes.answers(Webhook)
def replay_webhook(webhook_id: str, cursor: str | None) -> Webhook:
    """Start a webhook again"""
    return service.replay_webhook(current_book(), current_user().name, webhook_id, cursor)
