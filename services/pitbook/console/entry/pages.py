"""The form in which a round is typed, and its verdict as it is typed."""

from flask import render_template, url_for
from flask.typing import ResponseReturnValue

from pitbook.access.guard import current_user
from pitbook.amendments import service
from pitbook.amendments.request import Request
from pitbook.console.entry.notation import Line, events_of, read_cards, read_play
from pitbook.console.frame import (
    Area,
    _,
    done,
    language,
    later,
    typed,
    typed_amount,
    typed_moment,
    typed_number,
)
from pitbook.console.frame.clock import now
from pitbook.console.frame.formats import local
from pitbook.errors import InvalidError
from pitbook.rounds.queries import list_tables
from pitbook.web.routes import current_book
from pitbook_domain.round.view import write_time
from pitbook_domain.side_bets import SIDE_BETS

area = Area(__name__)

OPERATOR = ["operator"]
MAX_BETS = 21


@area.page("/enter", roles=OPERATOR)
def form() -> ResponseReturnValue:
    # A table with no feed is the likeliest to lack a round.
    tables = sorted(list_tables(current_book())["items"], key=lambda table: table["tracked"])
    wall = local(now())
    return render_template(
        "entry/entry.html",
        tables=[table["table"] for table in tables],
        now=wall,
        suggested_id=f"V-{wall:%y%m%d-%H%M%S}",
        rows=MAX_BETS,
        side_bets=SIDE_BETS.values(),
    )


@area.action("/enter/verdict", roles=OPERATOR)
def preview() -> ResponseReturnValue:
    lines = _typed_lines()
    if not lines:
        return render_template("entry/waiting.html")
    outcome = service.preview(current_book(), _request(lines), language(), with_counts=False)
    return render_template("entry/verdict.html", played=outcome["after"]["rounds"][0])


@area.action("/enter", roles=OPERATOR, back=form)
def propose() -> ResponseReturnValue:
    lines = _typed_lines()
    if not lines:
        raise InvalidError(_("Start with a stake."), "stake-0")
    amendment = service.propose(current_book(), current_user().name, _request(lines), language())
    url = url_for("console.amendments.show", amendment_id=amendment["id"])
    return done(_("Proposed. Another operator must now approve it."), url)


def _typed_lines() -> list[Line]:
    lines: list[Line] = []
    for row in range(MAX_BETS):
        stake, paid = typed_amount(f"stake-{row}"), typed_amount(f"paid-{row}")
        box, play = typed_number(f"box-{row}"), typed(f"play-{row}")
        if stake is None and paid is None and play is None:
            continue
        if stake is None or box is None:
            raise InvalidError(_("Each bet needs its box and its stake."), f"stake-{row}")
        line = Line(box, typed(f"player-{row}"), stake, paid)
        read_play(line, play or "", f"play-{row}")
        _check_shared_box(line, lines, row)
        lines.append(line)
    return lines


def _check_shared_box(line: Line, earlier: list[Line], row: int) -> None:
    """Or a box's number typed twice would deal two hands' cards to one."""
    if any(other.box == line.box for other in earlier) and (line.hands or not line.player):
        message = _(
            "Box {box} is typed twice. A bettor behind has a name and no cards.", box=line.box
        )
        raise InvalidError(message, f"box-{row}")


def _request(lines: list[Line]) -> Request:
    at = typed_moment("at")
    if at is None:
        raise InvalidError(_("Say when the round was played."), "at")
    events = events_of(lines, read_cards(typed("dealer") or "", "dealer"))
    return Request(
        changes=[{"op": "enter", "events": [event | {"at": write_time(at)} for event in events]}],
        table=typed("table"),
        round=typed("round"),
        reason=typed("reason") or "",
        dispute=typed("dispute"),
    )


area.menu(later("Enter a round"), form, icon="video", section="pit", order=45)
