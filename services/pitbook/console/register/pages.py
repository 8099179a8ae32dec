"""The cash register: every exchange of some gaming days, and its files."""

from flask import render_template
from flask.typing import ResponseReturnValue

from pitbook.access.guard import current_user
from pitbook.console.counts.forms import TENDERS
from pitbook.console.frame import Area, language, later, typed
from pitbook.console.frame.typed import typed_days
from pitbook.days import Days
from pitbook.players import register
from pitbook.players.wording import KINDS
from pitbook.web.downloads import response_of
from pitbook.web.routes import current_book

area = Area(__name__)

ROLES = ("cashier", "compliance")
EXCHANGE_WORDS = {"kinds": KINDS, "tenders": TENDERS}
_ROWS_A_PAGE = 50


def days_query(days: Days) -> dict[str, str]:
    return {name: str(day) for name, day in (("from", days.first), ("to", days.last)) if day}


def _filters_alone() -> ResponseReturnValue:
    return render_template("register/index.html", page=None)


@area.page("/cash-register", roles=ROLES, back=_filters_alone)
def index() -> ResponseReturnValue:
    book, days = current_book(), typed_days()
    page = register.list_exchanges(book, days, _ROWS_A_PAGE, typed("cursor"), newest_first=True)
    return render_template(
        "register/index.html", page=page, days=days_query(days), **EXCHANGE_WORDS
    )


@area.page("/cash-register/file", roles=ROLES, back=_filters_alone)
def file() -> ResponseReturnValue:
    by, format = current_user().name, "csv" if typed("format") == "csv" else "xlsx"
    return response_of(register.export(current_book(), by, typed_days(), format, language()))


area.menu(later("Cash register"), index, icon="list", section="cage", order=60)
