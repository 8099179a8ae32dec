"""The list of disputes, and each one's file."""

from datetime import datetime

from flask import render_template, url_for
from flask.typing import ResponseReturnValue

from pitbook.access.guard import current_user
from pitbook.console.frame import (
    STAFF,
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
from pitbook.disputes import queries, service
from pitbook.disputes.answers import DisputeFile
from pitbook.disputes.claim import Claim
from pitbook.evidence.api import as_response
from pitbook.evidence.service import dispute_evidence
from pitbook.rounds.queries import MOST_SEATED, list_tables
from pitbook.rounds.reading import read_rounds
from pitbook.views.answers import RoundAnswer
from pitbook.views.rounds import describe_reckoning
from pitbook.web.routes import current_book

area = Area(__name__)

OPERATOR = ["operator"]
_FAULTS = {
    "none": later("Nobody"),
    "patron": later("The patron"),
    "dealer": later("The dealer"),
    "system": later("The system"),
}

# When, who, what they did, and what they wrote: None if it is redacted.
Happening = tuple[str, str, str, str | None]


@area.page("/disputes", roles=STAFF)
def index() -> ResponseReturnValue:
    is_resolved = typed("status") == "resolved"
    status, order = ("resolved", "newest") if is_resolved else ("open", "oldest")
    book = current_book()
    with book.snapshot() as connection:
        page = queries.search(book, status=status, order=order, limit=50, cursor=typed("cursor"))
        still_open = queries.count_open(connection)
    return render_template("disputes/index.html", page=page, status=status, open=still_open)


@area.page("/disputes/new", roles=OPERATOR)
def new() -> ResponseReturnValue:
    return render_template(
        "disputes/new.html",
        played=_round(typed("table"), typed("round")),
        tables=[table["table"] for table in list_tables(current_book())["items"]],
        now=local(now()),
    )


@area.action("/disputes", roles=OPERATOR, back=new)
def open_dispute() -> ResponseReturnValue:
    claim = Claim(
        table=typed("table") or "",
        round=typed("round"),
        at=typed_moment("at"),
        claim=typed("claim") or "",
        box=typed_number("box"),
        player=typed("player"),
        amount=typed_amount("amount"),
        supervisor=typed("supervisor"),
        video=typed("video"),
    )
    dispute = service.open_dispute(current_book(), current_user().name, claim)
    return done(_("The dispute is open."), url_for(".show", dispute_id=dispute["id"]))


@area.page("/disputes/<dispute_id>", roles=STAFF)
def show(dispute_id: str) -> ResponseReturnValue:
    dispute = queries.show(current_book(), dispute_id)
    entered = (each["round"] for each in dispute["amendments"] if each["status"] == "approved")
    return render_template(
        "disputes/dispute.html",
        dispute=dispute,
        played=_round(
            dispute["table"],
            dispute["round"] or next(filter(None, entered), None),
            dispute["player"],
        ),
        history=sorted(_history(dispute), key=lambda each: datetime.fromisoformat(each[0])),
        fault_words=_FAULTS,
    )


@area.action("/disputes/<dispute_id>/notes", roles=OPERATOR, back=show)
def add_note(dispute_id: str) -> ResponseReturnValue:
    service.add_note(current_book(), current_user().name, dispute_id, typed("text") or "")
    return done(_("The note is added."), url_for(".show", dispute_id=dispute_id))


@area.action("/disputes/<dispute_id>/resolution", roles=OPERATOR, back=show)
def resolve(dispute_id: str) -> ResponseReturnValue:
    outcome, reason = typed("outcome") or "", typed("reason") or ""
    service.resolve(
        current_book(), current_user().name, dispute_id, outcome, reason, typed("fault")
    )
    return done(_("The dispute is resolved."), url_for(".show", dispute_id=dispute_id))


@area.page("/disputes/<dispute_id>/evidence", roles=("operator", "compliance"), back=show)
def evidence(dispute_id: str) -> ResponseReturnValue:
    by, kind = current_user().name, "json" if typed("format") == "json" else "pdf"
    return as_response(dispute_evidence(current_book(), by, dispute_id, kind, language()))


def _round(
    table: str | None, round_id: str | None, player: str | None = None
) -> RoundAnswer | None:
    """Of a crowd, only the part of the player who disputes it."""
    if table is None or round_id is None:
        return None
    with current_book().snapshot() as connection:
        found = read_rounds(connection, table, [round_id]).get(round_id)
    if found is None:
        return None
    is_in_crowd = len(found.bets) > MOST_SEATED and any(bet.player == player for bet in found.bets)
    return describe_reckoning(found, language(), player if is_in_crowd else None)


def _history(dispute: DisputeFile) -> list[Happening]:
    history: list[Happening] = [(dispute["opened_at"], dispute["opened_by"], _("Opened"), "")]
    history += [(note["at"], note["by"], _("Note"), note["text"]) for note in dispute["notes"]]
    for each in dispute["amendments"]:
        history.append((each["proposed_at"], each["proposed_by"], _("Amendment proposed"), ""))
        if each["decided_at"] and each["decided_by"]:
            is_approved = each["status"] == "approved"
            what = _("Amendment approved") if is_approved else _("Amendment rejected")
            history.append((each["decided_at"], each["decided_by"], what, ""))
    if dispute["resolved_at"] and dispute["resolved_by"]:
        history.append((dispute["resolved_at"], dispute["resolved_by"], _("Resolved"), ""))
    return history


area.menu(later("Disputes"), index, icon="dispute", section="pit", order=30)
