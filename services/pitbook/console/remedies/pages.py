"""Who was affected by a fault, what they would be owed, and proposing to put it right."""

from contextlib import suppress
from datetime import datetime, timedelta

from flask import render_template, url_for
from flask.typing import ResponseReturnValue

from pitbook.access.guard import current_user
from pitbook.amendments import queries, service
from pitbook.amendments.export import FORMATS, export_players
from pitbook.amendments.owing import players_now
from pitbook.amendments.request import Request
from pitbook.console.frame import STAFF, Area, _, done, language, later, typed, typed_moment
from pitbook.errors import InvalidError
from pitbook.rounds.queries import RoundFilter, find_rounds, list_tables
from pitbook.web.downloads import response_of
from pitbook.web.routes import current_book
from pitbook_domain.errors import FieldError
from pitbook_domain.money import Money, sum_by_currency
from pitbook_domain.round.view import write_time

area = Area(__name__)

_PROPOSERS = ["operator", "cashier"]
_ROWS = 50
_PLAYERS_LISTED = 500


@area.page("/remedies", roles=STAFF)
def index() -> ResponseReturnValue:
    page = queries.search(
        current_book(), spans_only=True, newest_first=True, limit=_ROWS, cursor=typed("cursor")
    )
    return render_template("remedies/index.html", **_choices(), page=page, formats=FORMATS)


@area.page("/remedies/preview", roles=STAFF, back=index)
def preview() -> ResponseReturnValue:
    wanted = _typed_request()
    seen = service.preview(
        current_book(), wanted, language(), rounds_shown=_ROWS, with_counts=False
    )
    impact = seen["impact"]
    return render_template(
        "remedies/preview.html",
        **_choices(),
        impact=impact,
        later_play=_later_play(wanted),
        players=impact["players"][:_ROWS] if impact else [],
        pairs=list(zip(seen["before"]["rounds"], seen["after"]["rounds"], strict=True)),
    )


@area.action("/remedies", roles=_PROPOSERS, back=preview)
def propose() -> ResponseReturnValue:
    proposed = service.propose(
        current_book(), current_user().name, _typed_request(), rounds_shown=0
    )
    url = url_for("console.amendments.show", amendment_id=proposed["id"])
    return done(_("The remedy awaits another operator's approval."), url)


@area.page("/remedies/<amendment_id>", roles=STAFF)
def show(amendment_id: str) -> ResponseReturnValue:
    amendment, players, made_at = players_now(current_book(), amendment_id)
    dues = [Money.of_stored(player["currency"], player["due"]) for player in players]
    waiting_first = sorted(zip(dues, players, strict=True), key=lambda pair: not pair[0])
    return render_template(
        "remedies/list.html",
        amendment=amendment,
        made_at=made_at,
        players=[player for _due, player in waiting_first[:_PLAYERS_LISTED]],
        player_count=len(players),
        underpaid=sum_by_currency(due for due in dues if due.minor > 0),
        overpaid=sum_by_currency(Money(-due.minor, due.unit) for due in dues if due.minor < 0),
        formats=FORMATS,
    )


@area.page("/remedies/<amendment_id>/players", roles=STAFF)
def players(amendment_id: str) -> ResponseReturnValue:
    format = "csv" if typed("format") == "csv" else "xlsx"
    by = current_user().name
    return response_of(export_players(current_book(), by, amendment_id, format))


def _typed_request() -> Request:
    start, end, shoe = typed_moment("from"), typed_moment("to"), typed("shoe")
    if not (shoe or (start and end)):
        raise InvalidError(_("Give both times, or a shoe."), "to" if start else "from")
    change = {"op": "void" if typed("op") == "void" else "refund"}
    reason = typed("reason") or ""
    return Request([change], typed("table"), reason=reason, start=start, end=end, shoe=shoe)


def _later_play(wanted: Request) -> dict[str, str] | None:
    """The table's latest round, if the span leaves it out. An alert lags a fault that lasts."""
    if wanted.end is None or wanted.shoe:
        return None
    since = RoundFilter(table=wanted.table, since=wanted.end)
    found = find_rounds(current_book(), since, 1, newest_first=True)["items"]
    if not found:
        return None
    at = found[0]["at"]
    return {"at": at, "to": write_time(datetime.fromisoformat(at) + timedelta(seconds=1))}


def _choices() -> dict[str, object]:
    """What the form offers. A link may give its times in UTC, and the form shows the casino's."""
    book, span = current_book(), {}
    for name in ("from", "to"):
        with suppress(FieldError):
            if (typed(name) or "").endswith("Z") and (moment := typed_moment(name)):
                # The form has whole seconds, and must not lose a round at either end.
                moment += timedelta(microseconds=999_999 if name == "to" else 0)
                span[name] = f"{moment.astimezone(book.calendar.zone):%Y-%m-%dT%H:%M:%S}"
    return {"tables": [table["table"] for table in list_tables(book)["items"]], "span": span}


area.menu(later("Remedies"), index, icon="undo", section="pit", order=60)
