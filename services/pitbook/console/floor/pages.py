"""The floor page."""

from flask import render_template
from flask.typing import ResponseReturnValue

from pitbook.alerts.queries import count_by_status, open_alerts
from pitbook.amendments import queries as amendments
from pitbook.console.floor import attention
from pitbook.console.floor.attention import QUEUE_LENGTH, Queue
from pitbook.console.frame import STAFF, Area, language, later
from pitbook.console.frame.clock import now
from pitbook.console.frame.links import can_open
from pitbook.disputes import queries as disputes
from pitbook.disputes.waiting import goodwill_waiting
from pitbook.log.paging import MAX_LIMIT
from pitbook.web.routes import current_book

area = Area(__name__)


@area.page("/floor", roles=STAFF)
def floor() -> ResponseReturnValue:
    book, lang = current_book(), language()
    with book.snapshot() as connection:
        oldest = disputes.search(book, status="open", limit=QUEUE_LENGTH)["items"]
        proposed = amendments.search(book, status="proposed", limit=MAX_LIMIT)["items"]
        alerts = Queue(0, [])
        if can_open("console.alerts.index"):
            to_review = count_by_status(connection).get("open", 0)
            alerts = Queue(to_review, open_alerts(connection, QUEUE_LENGTH))
        mispays, remedied = attention.mispays(book, lang)
        return render_template(
            "floor/floor.html",
            now=now(),
            tables=attention.tables_on_floor(book, now(), lang),
            held=attention.held_rounds(book, lang),
            mispays=mispays,
            remedied=remedied,
            disputes=Queue(disputes.count_open(connection), oldest),
            amendments=Queue(len(proposed), proposed[:QUEUE_LENGTH]),
            alerts=alerts,
            goodwill=goodwill_waiting(connection),
        )


area.menu(later("Floor"), floor, icon="floor", section="pit", order=10)
