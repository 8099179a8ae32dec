"""The queue of amendments, and approving, rejecting or withdrawing one."""

from datetime import datetime
from typing import cast

from flask import render_template, url_for
from flask.typing import ResponseReturnValue

from pitbook.access.guard import current_user
from pitbook.amendments import queries, service
from pitbook.amendments.answers import AmendmentAnswer
from pitbook.amendments.entries import entries_changed
from pitbook.console.amendments import entries
from pitbook.console.frame import STAFF, Area, _, done, language, later, typed
from pitbook.disputes.waiting import goodwill_waiting
from pitbook.recording.histories import units_of
from pitbook.rounds.reading import read_round
from pitbook.views.replay import replay
from pitbook.views.wording import Wording, tell
from pitbook.web.routes import current_book
from pitbook_domain.admission.finer_amounts import normalise_finely
from pitbook_domain.admission.shape import shape_event
from pitbook_domain.amending.approval import is_second_person
from pitbook_domain.cards import read_card
from pitbook_domain.catalogue import Fields
from pitbook_domain.events import RoundEvent
from pitbook_domain.leap_seconds import without_leap_second

area = Area(__name__)

_DECIDED = ("approved", "rejected", "withdrawn")
_COUNT_FIGURES = {
    "opener": later("Opener"),
    "fills": later("Fills"),
    "credits": later("Credits"),
    "drop": later("Drop"),
    "closer": later("Closer"),
    "counted_win": later("Counted win"),
    "variance": later("Variance"),
}


@area.page("/amendments", roles=STAFF)
def index() -> ResponseReturnValue:
    status = typed("status") if typed("status") in _DECIDED else "proposed"
    is_past, cursor = status in _DECIDED, typed("cursor")
    page = queries.search(
        current_book(), status=status, limit=50, cursor=cursor, newest_first=is_past
    )
    with current_book().connection() as connection:
        goodwill = [] if is_past else goodwill_waiting(connection).to_approve
    return render_template("amendments/index.html", page=page, status=status, goodwill=goodwill)


@area.page("/amendments/<amendment_id>", roles=STAFF)
def show(amendment_id: str) -> ResponseReturnValue:
    amendment = queries.show(current_book(), amendment_id, language())
    before = {played["round"]: played for played in amendment["before"]["rounds"]}
    round_id = amendment["round"] or ""
    return render_template(
        "amendments/amendment.html",
        amendment=amendment,
        pairs=[(before.get(after["round"]), after) for after in amendment["after"]["rounds"]],
        told=_events_in_words(amendment, round_id) if round_id in before else {},
        entries=_entries(amendment),
        entry_words=entries,
        stale=service.why_stale(current_book(), amendment_id),
        tell_inserted=_tell_inserted,
        may_decide=is_second_person(current_user().name, amendment["proposed_by"]),
        read_card=read_card,
        read_time=lambda text: datetime.fromisoformat(without_leap_second(text.upper())),
        count_words=_COUNT_FIGURES,
    )


@area.action("/amendments/<amendment_id>/approval", roles=["operator"], back=show)
def approve(amendment_id: str) -> ResponseReturnValue:
    approved = service.approve(current_book(), current_user().name, amendment_id)
    return _decided(approved, _("The amendment to {place} is approved.", place=_place(approved)))


@area.action("/amendments/<amendment_id>/rejection", roles=["operator"], back=show)
def reject(amendment_id: str) -> ResponseReturnValue:
    rejected = service.reject(current_book(), current_user().name, amendment_id, typed("reason"))
    return _decided(rejected, _("The amendment to {place} is rejected.", place=_place(rejected)))


@area.action("/amendments/<amendment_id>/withdrawal", roles=["operator", "cashier"], back=show)
def withdraw(amendment_id: str) -> ResponseReturnValue:
    taken = service.withdraw(current_book(), current_user().name, amendment_id)
    return _decided(taken, _("The amendment to {place} is withdrawn.", place=_place(taken)))


def _decided(amendment: AmendmentAnswer, message: str) -> ResponseReturnValue:
    return done(message, url_for(".show", amendment_id=amendment["id"]))


def _place(amendment: AmendmentAnswer) -> str:
    return " · ".join(filter(None, (amendment["table"], amendment["cage"], amendment["round"])))


def _entries(amendment: AmendmentAnswer) -> list[entries.Entry]:
    """One for each change, if they are made outside rounds."""
    if amendment["round"]:
        return []
    with current_book().snapshot() as connection:
        return [entries.described(*pair) for pair in entries_changed(connection, amendment["id"])]


def _events_in_words(amendment: AmendmentAnswer, round_id: str) -> dict[str, str]:
    """The round's events as its proposer saw them, so that a change names more than an id."""
    proposed_at = datetime.fromisoformat(amendment["proposed_at"])
    with current_book().snapshot() as connection:
        seen = read_round(connection, amendment["table"] or "", round_id, proposed_at)
    return {step["event"]["id"]: step["text"] for step in replay(seen, language()).steps}


def _tell_inserted(amendment: AmendmentAnswer, fields: Fields) -> str:
    """An event that an amendment adds to its round, as the replay will tell it."""
    table = amendment["table"] or ""
    place = {"id": amendment["id"], "table": table, "round": amendment["round"]}
    given = {name: value for name, value in fields.items() if value is not None and name != "meta"}
    event = cast("RoundEvent", shape_event(given | place | {"at": amendment["proposed_at"]}))
    unit = units_of(current_book(), [table])[table]
    normalise_finely(event, unit)
    return tell(event, Wording(language(), unit), has_split=given.get("hand", 1) != 1)


area.menu(later("Approvals"), index, icon="approve", section="pit", order=40)
