"""Adding endpoints, seeing how each is doing, and replaying or removing one."""

from flask import render_template, request, url_for
from flask.typing import ResponseReturnValue

from pitbook.access.guard import current_user
from pitbook.changes.answers import TYPES
from pitbook.console.frame import Area, _, done, later, typed
from pitbook.web.routes import current_book
from pitbook.webhooks import queries, service

area = Area(__name__)
ADMIN = ["admin"]

_DELIVERIES_A_PAGE = 50
_STATUSES = {
    "active": (later("Delivering"), "good"),
    "retrying": (later("Trying again"), "warn"),
    "failing": (later("Failing"), "bad"),
}
_FAILURES = {
    "status": later("The receiver refused it."),
    "timeout": later("The receiver did not answer in time."),
    "connection": later("The connection failed."),
    "certificate": later("The receiver’s certificate is not trusted."),
    "address": later("The host is unknown, or its address is not allowed."),
    "gone": later("The changes that it missed are no longer all kept."),
}


@area.page("/webhooks", roles=ADMIN)
def index() -> ResponseReturnValue:
    webhooks = queries.list_webhooks(current_book())["items"]
    return render_template(
        "webhooks/index.html", webhooks=webhooks, types=TYPES, statuses=_STATUSES
    )


@area.page("/webhooks/<webhook_id>", roles=ADMIN)
def show(webhook_id: str) -> ResponseReturnValue:
    book, cursor = current_book(), request.args.get("cursor")
    return render_template(
        "webhooks/show.html",
        webhook=queries.get_webhook(book, webhook_id),
        deliveries=queries.list_deliveries(book, webhook_id, _DELIVERIES_A_PAGE, cursor),
        statuses=_STATUSES,
        failures=_FAILURES,
    )


@area.action("/webhooks", roles=ADMIN, back=index)
def add() -> ResponseReturnValue:
    url, types = typed("url") or "", request.form.getlist("types")
    added = service.add_webhook(current_book(), current_user().name, url, types)
    return done(
        _("The webhook {webhook} is added.", webhook=added["id"]),
        url_for(".show", webhook_id=added["id"]),
        page=render_template("webhooks/secret.html", webhook=added),
    )


@area.action("/webhooks/<webhook_id>/replay", roles=ADMIN, back=show)
def replay(webhook_id: str) -> ResponseReturnValue:
    service.replay_webhook(current_book(), current_user().name, webhook_id, typed("from"))
    message = _("Deliveries to {webhook} start again now.", webhook=webhook_id)
    return done(message, url_for(".show", webhook_id=webhook_id))


@area.action("/webhooks/<webhook_id>/removal", roles=ADMIN, back=show)
def remove(webhook_id: str) -> ResponseReturnValue:
    service.remove_webhook(current_book(), current_user().name, webhook_id)
    return done(_("The webhook {webhook} is removed.", webhook=webhook_id), url_for(".index"))


area.menu(later("Webhooks"), index, icon="globe", section="admin", order=60)
