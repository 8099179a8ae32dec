"""The search for rounds."""

from datetime import datetime

from flask import render_template
from flask.typing import ResponseReturnValue

from pitbook.console.frame import STAFF, Area, language, later, typed
from pitbook.console.search.filters import MARGINS, USUAL_MARGIN, wanted_rounds
from pitbook.log.paging import Page
from pitbook.rounds.queries import find_rounds, list_tables
from pitbook.views.answers import RoundAnswer
from pitbook.web.routes import current_book

area = Area(__name__)

_ROUNDS_A_PAGE = 40
# Enough for the widest margin at a quick table, so that the closest round is on the first page.
_ROUNDS_AROUND = 120


def _form(
    page: Page[RoundAnswer] | None = None, around: datetime | None = None
) -> ResponseReturnValue:
    return render_template(
        "search/rounds.html",
        tables=[table["table"] for table in list_tables(current_book())["items"]],
        margins=MARGINS,
        usual_margin=USUAL_MARGIN,
        page=page,
        around=around,
        closest=_closest(page, around) if page and around else None,
    )


@area.page("/rounds", roles=STAFF, back=_form)
def rounds() -> ResponseReturnValue:
    wanted, around = wanted_rounds()
    limit = _ROUNDS_AROUND if around else _ROUNDS_A_PAGE
    book, cursor = current_book(), typed("cursor")
    return _form(
        find_rounds(book, wanted, limit, cursor, newest_first=True, lang=language()), around
    )


def _closest(page: Page[RoundAnswer], moment: datetime) -> RoundAnswer | None:
    return min(
        page["items"],
        key=lambda played: abs(datetime.fromisoformat(played["at"]) - moment),
        default=None,
    )


area.menu(later("Search"), rounds, icon="search", section="pit", order=20)
