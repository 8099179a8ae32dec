"""The search for rounds."""

from flask import render_template
from flask.typing import ResponseReturnValue

from pitbook.console.frame import STAFF, Area, language, later, typed
from pitbook.console.search.filters import MARGINS, USUAL_MARGIN, wanted_rounds
from pitbook.console.search.names import as_the_book_spells
from pitbook.rounds.around import rounds_around
from pitbook.rounds.queries import find_rounds, list_tables
from pitbook.web.routes import current_book

area = Area(__name__)

_ROUNDS_A_PAGE = 40
# Enough for the widest margin at one quick table.
_ROUNDS_EACH_SIDE = 60


def _form(**found: object) -> ResponseReturnValue:
    return render_template(
        "search/rounds.html",
        tables=[table["table"] for table in list_tables(current_book())["items"]],
        margins=MARGINS,
        usual_margin=USUAL_MARGIN,
        **found,
    )


@area.page("/rounds", roles=STAFF, back=_form)
def rounds() -> ResponseReturnValue:
    book, lang = current_book(), language()
    wanted, moment = wanted_rounds()
    wanted, respelt = as_the_book_spells(book, wanted)
    if moment is not None:
        around = rounds_around(book, wanted, moment, _ROUNDS_EACH_SIDE, lang)
        return _form(found=around.rounds, around=around, moment=moment, respelt=respelt)
    page = find_rounds(book, wanted, _ROUNDS_A_PAGE, typed("cursor"), newest_first=True, lang=lang)
    return _form(found=page["items"], next=page["next"], respelt=respelt)


area.menu(later("Search"), rounds, icon="search", section="pit", order=20)
