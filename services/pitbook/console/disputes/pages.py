"""The list of disputes, and each one's file."""

from datetime import datetime

from flask import render_template, request, url_for
from flask.typing import ResponseReturnValue

from pitbook.access.guard import current_user
from pitbook.console.disputes.choosing import choice_so_far, round_shown, typed_place
from pitbook.console.disputes.timeline import timeline_of
from pitbook.console.frame import STAFF, Area, _, confirm, done, language, later, typed
from pitbook.console.frame.clock import now
from pitbook.console.frame.formats import with_currency
from pitbook.console.frame.typed import typed_amount, unit_at
from pitbook.disputes import attachments, goodwill, queries, service
from pitbook.disputes.answers import DisputeFile
from pitbook.disputes.claim import Claim
from pitbook.evidence.api import as_response
from pitbook.evidence.service import dispute_evidence
from pitbook.web.bodies import body_limit
from pitbook.web.downloads import response_of
from pitbook.web.routes import current_book
from pitbook_domain.errors import FieldError

area = Area(__name__)

OPERATOR = ["operator"]
_FAULTS = {
    "none": later("Nobody"),
    "patron": later("The patron"),
    "dealer": later("The dealer"),
    "system": later("The system"),
}
_ORDERS = {"open": "oldest", "goodwill_waiting": "oldest", "resolved": "newest"}


@area.page("/disputes", roles=STAFF)
def index() -> ResponseReturnValue:
    status = asked if (asked := typed("status") or "") in _ORDERS else "open"
    book, cursor = current_book(), typed("cursor")
    with book.snapshot() as connection:
        return render_template(
            "disputes/index.html",
            page=queries.search(
                book, status=status, order=_ORDERS[status], limit=50, cursor=cursor
            ),
            status=status,
            open=queries.count_open(connection),
            waiting=queries.count_goodwill_waiting(connection),
        )


@area.page("/disputes/new", roles=OPERATOR)
def new() -> ResponseReturnValue:
    return render_template("disputes/new.html", choice=choice_so_far(at=now()))


@area.action("/disputes", roles=OPERATOR, back=new)
def open_dispute() -> ResponseReturnValue:
    claim = Claim(
        **vars(typed_place()),
        claim=typed("claim") or "",
        supervisor=typed("supervisor"),
        video=typed("video"),
    )
    dispute = service.open_dispute(current_book(), current_user().name, claim)
    return _done(_("Dispute {id} is open.", id=dispute["id"]), dispute)


@area.page("/disputes/<dispute_id>", roles=STAFF)
def show(dispute_id: str) -> ResponseReturnValue:
    dispute = queries.show(current_book(), dispute_id)
    entered = (each["round"] for each in dispute["amendments"] if each["status"] == "approved")
    round_id = dispute["round"] or next(filter(None, entered), None)
    return render_template(
        "disputes/dispute.html",
        dispute=dispute,
        played=round_shown(dispute["table"], round_id, dispute["player"]),
        timeline=timeline_of(dispute),
        fault_words=_FAULTS,
        payee=_payee(dispute),
        me=current_user().name,
        most_megabytes=attachments.MAX_MEGABYTES,
    )


@area.page("/disputes/<dispute_id>/round", roles=OPERATOR)
def other_round(dispute_id: str) -> ResponseReturnValue:
    dispute = queries.show(current_book(), dispute_id)
    choice = choice_so_far(dispute["table"], datetime.fromisoformat(dispute["at"]))
    return render_template("disputes/other_round.html", dispute=dispute, choice=choice)


@area.action("/disputes/<dispute_id>/round", roles=OPERATOR, back=other_round)
def change_round(dispute_id: str) -> ResponseReturnValue:
    dispute = service.tie(current_book(), current_user().name, dispute_id, typed_place())
    place = " · ".join(filter(None, (dispute["table"], dispute["round"])))
    return _done(_("Dispute {id} is now about {place}.", id=dispute_id, place=place), dispute)


@area.action("/disputes/<dispute_id>/notes", roles=OPERATOR, back=show)
def add_note(dispute_id: str) -> ResponseReturnValue:
    dispute = service.add_note(current_book(), current_user().name, dispute_id, typed("text") or "")
    return _done(_("The note is added."), dispute)


@area.action("/disputes/<dispute_id>/resolution", roles=OPERATOR, back=show)
def resolve(dispute_id: str) -> ResponseReturnValue:
    by, outcome, reason = current_user().name, typed("outcome") or "", typed("reason") or ""
    dispute = service.resolve(current_book(), by, dispute_id, outcome, reason, typed("fault"))
    return _done(_("The dispute is resolved."), dispute)


@area.action("/disputes/<dispute_id>/reopening", roles=OPERATOR, back=show)
def reopen(dispute_id: str) -> ResponseReturnValue:
    dispute = service.reopen(current_book(), current_user().name, dispute_id, typed("reason") or "")
    return _done(_("Dispute {id} is open again.", id=dispute_id), dispute)


@area.action("/disputes/<dispute_id>/attachments", roles=OPERATOR, back=show)
@body_limit(attachments.MAX_BODY_BYTES)
def attach(dispute_id: str) -> ResponseReturnValue:
    file = request.files.get("file")
    if file is None or not file.filename:
        raise FieldError(_("Choose a file."), "file")
    by = current_user().name
    dispute = attachments.attach(current_book(), by, dispute_id, file.filename, file.stream)
    return _done(_("The file is attached."), dispute)


@area.page(
    "/disputes/<dispute_id>/attachments/<int:number>", roles=("operator", "compliance"), back=show
)
def attachment(dispute_id: str, number: int) -> ResponseReturnValue:
    return response_of(attachments.download(current_book(), dispute_id, number))


@area.action("/disputes/<dispute_id>/goodwill", roles=OPERATOR, back=show)
def propose_goodwill(dispute_id: str) -> ResponseReturnValue:
    about = queries.show(current_book(), dispute_id)
    amount = typed_amount("amount", unit_at(about["table"], about["currency"])) or ""
    reason = typed("why") or ""
    dispute = goodwill.propose(current_book(), current_user().name, dispute_id, amount, reason)
    said = later("Goodwill of {amount} for {player} is proposed. Another operator must approve it.")
    return _goodwill_done(said, dispute["goodwill"][-1]["amount"], dispute)


@area.action("/disputes/<dispute_id>/goodwill/<int:number>/approval", roles=OPERATOR, back=show)
def approve_goodwill(dispute_id: str, number: int) -> ResponseReturnValue:
    dispute = goodwill.approve(current_book(), current_user().name, dispute_id, number)
    said = later("Goodwill of {amount} for {player} is approved.")
    return _goodwill_done(said, dispute["goodwill"][-1]["amount"], dispute)


@area.action("/disputes/<dispute_id>/goodwill/<int:number>/rejection", roles=OPERATOR, back=show)
def reject_goodwill(dispute_id: str, number: int) -> ResponseReturnValue:
    dispute = goodwill.reject(current_book(), current_user().name, dispute_id, number)
    said = later("Goodwill of {amount} for {player} is not granted.")
    return _goodwill_done(said, dispute["goodwill"][-1]["amount"], dispute)


@area.action("/disputes/<dispute_id>/payout", roles=["cashier"], back=show)
def pay_goodwill(dispute_id: str) -> ResponseReturnValue:
    book = current_book()
    # Tried before the question, which rolls it back, so that nobody confirms what cannot be paid.
    with book.transaction():
        dispute = goodwill.pay(book, current_user().name, dispute_id, typed("due") or "")
        paid = dispute["goodwill_payouts"][-1]["amount"]
        figure = with_currency(paid.lstrip("-"), dispute["currency"])
        words = {"amount": figure, "player": _payee(dispute)}
        if paid.startswith("-"):
            confirm(_("Take back {amount} from {player}?", **words), _("Take back"))
        else:
            confirm(_("Pay {amount} to {player}?", **words), _("Pay"))
    if paid.startswith("-"):
        return _goodwill_done(later("{player} has given back {amount}."), paid[1:], dispute)
    return _goodwill_done(later("Goodwill of {amount} is paid to {player}."), paid, dispute)


@area.page("/disputes/<dispute_id>/evidence", roles=("operator", "compliance"), back=show)
def evidence(dispute_id: str) -> ResponseReturnValue:
    by, kind = current_user().name, "json" if typed("format") == "json" else "pdf"
    book, player = current_book(), typed("player")
    return as_response(dispute_evidence(book, by, dispute_id, kind, language(), player))


def _payee(dispute: DisputeFile) -> str:
    return dispute["player"] or _("the patron of {id}", id=dispute["id"])


def _goodwill_done(said: str, amount: str, dispute: DisputeFile) -> ResponseReturnValue:
    figure = with_currency(amount, dispute["currency"])
    return _done(_(said, amount=figure, player=_payee(dispute)), dispute)


def _done(message: str, dispute: DisputeFile) -> ResponseReturnValue:
    return done(message, url_for(".show", dispute_id=dispute["id"]))


area.menu(later("Disputes"), index, icon="dispute", section="pit", order=30)
