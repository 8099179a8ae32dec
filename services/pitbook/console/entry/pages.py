"""The form in which a round is typed, and its verdict as it is typed."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime

from flask import g, render_template, request, url_for
from flask.typing import ResponseReturnValue

from pitbook.access.guard import current_user
from pitbook.amendments import service
from pitbook.amendments.request import Request
from pitbook.amendments.twins import TwinError
from pitbook.console.entry.faults import Lines, naming_the_line
from pitbook.console.entry.notation import read_cards, read_play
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
from pitbook.rounds.logged import read_station
from pitbook.rounds.queries import list_tables
from pitbook.web.routes import current_book
from pitbook_domain.catalogue import Fields
from pitbook_domain.round.view import write_time
from pitbook_domain.side_bets import SIDE_BETS
from pitbook_domain.whole_rounds.hands import FinalBet, FinalRound, deal_again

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
        rows_shown=max([3, *(row + 2 for row in range(MAX_BETS) if _is_typed(row))]),
        side_bets=SIDE_BETS.values(),
    )


@area.action("/enter/verdict", roles=OPERATOR)
def preview() -> ResponseReturnValue:
    with _typed_events() as events:
        if not events:
            return render_template("entry/waiting.html")
        wanted = _request(events, typed_moment("at") or now())
        outcome = service.preview(current_book(), wanted, language(), with_counts=False)
    return render_template("entry/verdict.html", played=outcome["after"]["rounds"][0])


@area.action("/enter", roles=OPERATOR, back=form)
def propose() -> ResponseReturnValue:
    with _typed_events() as events:
        if not events:
            raise InvalidError(_("Start with a stake."), "stake-0")
        if (at := typed_moment("at")) is None:
            raise InvalidError(_("Say when the round was played."), "at")
        wanted = _request(events, at)
        try:
            amendment = service.propose(current_book(), current_user().name, wanted, language())
        except TwinError as twin:
            g.twin = twin.round
            raise
    said = _(
        "Round {round} at {table} is proposed. Another operator must now approve it.",
        round=wanted.round,
        table=wanted.table,
    )
    return done(said, url_for("console.amendments.show", amendment_id=amendment["id"]))


@contextmanager
def _typed_events() -> Iterator[list[Fields]]:
    """The round's events, or none before a stake is typed. A refusal within names its line."""
    events: list[Fields] = []
    lines: Lines = {}
    with naming_the_line(events, lines):
        final = _typed_round(lines)
        if final.bets:
            final.dealer = read_cards(typed("dealer") or "", "dealer")
            events += deal_again(final)
        yield events


def _typed_round(lines: Lines) -> FinalRound:
    with current_book().connection() as connection:
        table = typed("table")
        setup = read_station(connection, table).setup if table else None
    final, unit = FinalRound(), setup.unit if setup else None
    for row in range(MAX_BETS):
        stake, paid = typed_amount(f"stake-{row}", unit), typed_amount(f"paid-{row}", unit)
        box, play = typed_number(f"box-{row}"), typed(f"play-{row}")
        if stake is None and paid is None and play is None:
            continue
        if stake is None or box is None:
            name = f"stake-{row}" if stake is None else f"box-{row}"
            raise InvalidError(_("Each bet needs its box and its stake."), name)
        main = FinalBet(box, typed(f"player-{row}"), stake, paid)
        listed = setup.rules.side_bets if setup else ()
        bets, hands = read_play(main, play or "", f"play-{row}", listed)
        _check_shared_box(main, bool(hands), final.bets, row)
        lines[box, main.player] = row
        final.bets += bets
        if hands:
            final.hands[box] = hands
    return final


def _is_typed(row: int) -> bool:
    fields = [request.form.get(f"{name}-{row}") for name in ("player", "stake", "play", "paid")]
    return any(fields) or request.form.get(f"box-{row}", str(row + 1)) != str(row + 1)


def _check_shared_box(bet: FinalBet, has_cards: bool, earlier: list[FinalBet], row: int) -> None:
    """Or a box's number typed twice would deal two hands' cards to one."""
    if any(other.box == bet.box for other in earlier) and (has_cards or not bet.player):
        message = _(
            "Box {box} is typed twice. A bettor behind has a name and no cards.", box=bet.box
        )
        raise InvalidError(message, f"box-{row}")


def _request(events: list[Fields], at: datetime) -> Request:
    change = {"op": "enter", "events": [event | {"at": write_time(at)} for event in events]}
    others = request.form.getlist("distinct_from")
    return Request(
        changes=[change | {"distinct_from": others} if others else change],
        table=typed("table"),
        round=typed("round"),
        reason=typed("reason") or "",
        dispute=typed("dispute"),
    )


area.menu(later("Enter a round"), form, icon="video", section="pit", order=45)
