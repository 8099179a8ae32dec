"""The form in which a round is typed, and its verdict as it is typed."""

from flask import render_template, url_for
from flask.typing import ResponseReturnValue

from pitbook.access.guard import current_user
from pitbook.amendments import service
from pitbook.amendments.request import Request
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
from pitbook.rounds.queries import list_tables
from pitbook.web.routes import current_book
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
        side_bets=SIDE_BETS.values(),
    )


@area.action("/enter/verdict", roles=OPERATOR)
def preview() -> ResponseReturnValue:
    final = _typed_round()
    if not final.bets:
        return render_template("entry/waiting.html")
    outcome = service.preview(current_book(), _request(final), language(), with_counts=False)
    return render_template("entry/verdict.html", played=outcome["after"]["rounds"][0])


@area.action("/enter", roles=OPERATOR, back=form)
def propose() -> ResponseReturnValue:
    final = _typed_round()
    if not final.bets:
        raise InvalidError(_("Start with a stake."), "stake-0")
    amendment = service.propose(current_book(), current_user().name, _request(final), language())
    url = url_for("console.amendments.show", amendment_id=amendment["id"])
    return done(_("Proposed. Another operator must now approve it."), url)


def _typed_round() -> FinalRound:
    final = FinalRound()
    for row in range(MAX_BETS):
        stake, paid = typed_amount(f"stake-{row}"), typed_amount(f"paid-{row}")
        box, play = typed_number(f"box-{row}"), typed(f"play-{row}")
        if stake is None and paid is None and play is None:
            continue
        if stake is None or box is None:
            raise InvalidError(_("Each bet needs its box and its stake."), f"stake-{row}")
        main = FinalBet(box, typed(f"player-{row}"), stake, paid)
        bets, hands = read_play(main, play or "", f"play-{row}")
        _check_shared_box(main, bool(hands), final.bets, row)
        final.bets += bets
        if hands:
            final.hands[box] = hands
    return final


def _check_shared_box(bet: FinalBet, has_cards: bool, earlier: list[FinalBet], row: int) -> None:
    """Or a box's number typed twice would deal two hands' cards to one."""
    if any(other.box == bet.box for other in earlier) and (has_cards or not bet.player):
        message = _(
            "Box {box} is typed twice. A bettor behind has a name and no cards.", box=bet.box
        )
        raise InvalidError(message, f"box-{row}")


def _request(final: FinalRound) -> Request:
    at = typed_moment("at")
    if at is None:
        raise InvalidError(_("Say when the round was played."), "at")
    final.dealer = read_cards(typed("dealer") or "", "dealer")
    events = deal_again(final)
    return Request(
        changes=[{"op": "enter", "events": [event | {"at": write_time(at)} for event in events]}],
        table=typed("table"),
        round=typed("round"),
        reason=typed("reason") or "",
        dispute=typed("dispute"),
    )


area.menu(later("Enter a round"), form, icon="video", section="pit", order=45)
