"""Routes for amendments, and for a round's replay."""

from typing import Any

from flask.typing import ResponseReturnValue

from pitbook.access.guard import STAFF, allow, current_user
from pitbook.amendments import history, queries, schemas, service
from pitbook.amendments.answers import (
    AffectedPlayerPage,
    AmendmentAnswer,
    AmendmentPreview,
    PreviewedAmendment,
    ReplayAnswer,
)
from pitbook.amendments.export import export_players
from pitbook.amendments.owing import players_now
from pitbook.amendments.request import Request
from pitbook.files.writing import CSV_TYPE, XLSX_TYPE
from pitbook.log.paging import Page
from pitbook.web.downloads import response_of
from pitbook.web.routes import Routes, current_book
from pitbook_domain.round.view import write_time

routes = Routes("Amendments", "Corrections that one person proposes and another approves.")


@routes.post("/amendments")
@allow("operator", "cashier")
@routes.query(schemas.ProposalQuery)
@routes.body(schemas.AmendmentRequestSchema)
@routes.answers(AmendmentPreview, about="A dry run.")
@routes.answers(PreviewedAmendment, 201, about="It is proposed.")
def propose_amendment(dry_run: bool, lang: str, **asked: Any) -> ResponseReturnValue:
    """Propose an amendment, or with `dry_run` only preview it"""
    if dry_run:
        return service.preview(current_book(), Request(**asked), lang), 200
    return service.propose(current_book(), current_user().name, Request(**asked), lang)


@routes.post("/amendments/<amendment_id>/approval")
@allow("operator")
@routes.answers(AmendmentAnswer)
def approve_amendment(amendment_id: str) -> AmendmentAnswer:
    """Approve another person's amendment"""
    return service.approve(current_book(), current_user().name, amendment_id)


@routes.post("/amendments/<amendment_id>/rejection")
@allow("operator")
@routes.body(schemas.RejectionSchema)
@routes.answers(AmendmentAnswer)
def reject_amendment(amendment_id: str, reason: str | None = None) -> AmendmentAnswer:
    """Reject another person's amendment"""
    return service.reject(current_book(), current_user().name, amendment_id, reason)


@routes.post("/amendments/<amendment_id>/withdrawal")
@allow("operator", "cashier")
@routes.answers(AmendmentAnswer)
def withdraw_amendment(amendment_id: str) -> AmendmentAnswer:
    """Withdraw an amendment of your own that awaits approval"""
    return service.withdraw(current_book(), current_user().name, amendment_id)


@routes.get("/amendments")
@allow(*STAFF)
@routes.query(schemas.AmendmentsQuery)
@routes.answers(Page[AmendmentAnswer])
def find_amendments(**wanted: Any) -> Page[AmendmentAnswer]:
    """List amendments, oldest first"""
    return queries.search(current_book(), **wanted)


@routes.get("/amendments/<amendment_id>")
@allow(*STAFF)
@routes.query(schemas.AmendmentLanguageQuery)
@routes.answers(PreviewedAmendment)
def get_amendment(amendment_id: str, lang: str) -> PreviewedAmendment:
    """Get an amendment, with its preview"""
    return queries.show(current_book(), amendment_id, lang)


@routes.get("/amendments/<amendment_id>/players")
@allow(*STAFF)
@routes.query(schemas.AffectedPlayersQuery)
@routes.answers(AffectedPlayerPage, files=[CSV_TYPE, XLSX_TYPE])
def list_affected_players(amendment_id: str, format: str) -> ResponseReturnValue:
    """Export what an amendment owes each player"""
    if format == "json":
        _, players, made_at = players_now(current_book(), amendment_id)
        return {"items": players, "next": None, "made_at": write_time(made_at)}
    by = current_user().name
    return response_of(export_players(current_book(), by, amendment_id, format))


@routes.get("/tables/<table>/rounds/<round>/replay")
@allow(*STAFF)
@routes.query(schemas.ReplayQuery)
@routes.answers(ReplayAnswer)
def get_replay(table: str, round: str, **window: Any) -> ReplayAnswer:
    """Replay a round, event by event"""
    return history.replay_round(current_book(), table, round, **window)
