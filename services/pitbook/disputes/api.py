"""Routes for disputes."""

from typing import Any

from flask import Response

from pitbook.access.guard import STAFF, allow, current_user
from pitbook.disputes import attachments, goodwill, queries, service
from pitbook.disputes.answers import Dispute, DisputeFile
from pitbook.disputes.claim import Claim, Place
from pitbook.disputes.schemas import (
    AttachmentQuery,
    ClaimSchema,
    DisputeResolutionSchema,
    DisputesQuery,
    NewGoodwillPayoutSchema,
    NewGoodwillSchema,
    NewNoteSchema,
    PlaceSchema,
    ReopeningSchema,
)
from pitbook.log.paging import Page
from pitbook.web.bodies import body_limit, uploaded_file
from pitbook.web.downloads import response_of
from pitbook.web.json_schemas import FILE
from pitbook.web.routes import Routes, current_book

routes = Routes("Disputes", "What patrons claimed, and what came of it.")


@routes.post("/disputes")
@allow("operator")
@routes.body(ClaimSchema)
@routes.answers(DisputeFile, 201)
def open_dispute(**claim: Any) -> DisputeFile:
    """Open a dispute"""
    return service.open_dispute(current_book(), current_user().name, Claim(**claim))


@routes.get("/disputes")
@allow(*STAFF)
@routes.query(DisputesQuery)
@routes.answers(Page[Dispute])
def find_disputes(**wanted: Any) -> Page[Dispute]:
    """Find disputes"""
    return queries.search(current_book(), **wanted)


@routes.get("/disputes/<dispute_id>")
@allow(*STAFF)
@routes.answers(DisputeFile)
def get_dispute(dispute_id: str) -> DisputeFile:
    """Get a dispute"""
    return queries.show(current_book(), dispute_id)


@routes.post("/disputes/<dispute_id>/notes")
@allow("operator")
@routes.body(NewNoteSchema)
@routes.answers(DisputeFile)
def add_note(dispute_id: str, text: str) -> DisputeFile:
    """Add a note to a dispute"""
    return service.add_note(current_book(), current_user().name, dispute_id, text)


@routes.post("/disputes/<dispute_id>/resolution")
@allow("operator")
@routes.body(DisputeResolutionSchema)
@routes.answers(DisputeFile)
def resolve_dispute(dispute_id: str, **resolution: Any) -> DisputeFile:
    """Resolve a dispute"""
    return service.resolve(current_book(), current_user().name, dispute_id, **resolution)


@routes.post("/disputes/<dispute_id>/reopening")
@allow("operator")
@routes.body(ReopeningSchema)
@routes.answers(DisputeFile)
def reopen_dispute(dispute_id: str, reason: str) -> DisputeFile:
    """Reopen a resolved dispute"""
    return service.reopen(current_book(), current_user().name, dispute_id, reason)


@routes.post("/disputes/<dispute_id>/round")
@allow("operator")
@routes.body(PlaceSchema)
@routes.answers(DisputeFile)
def change_disputed_round(dispute_id: str, **place: Any) -> DisputeFile:
    """Change the round that a dispute is about"""
    return service.tie(current_book(), current_user().name, dispute_id, Place(**place))


@routes.post("/disputes/<dispute_id>/attachments")
@allow("operator")
@body_limit(attachments.MAX_BODY_BYTES)
@routes.query(AttachmentQuery)
@routes.answers(DisputeFile, 201)
@routes.doc(requestBody={"required": True, "content": {attachments.MEDIA_TYPE: {"schema": FILE}}})
def attach_file(dispute_id: str, name: str) -> DisputeFile:
    """Attach a file to a dispute"""
    by = current_user().name
    return attachments.attach(current_book(), by, dispute_id, name, uploaded_file())


@routes.get("/disputes/<dispute_id>/attachments/<int:number>")
@allow("operator", "compliance")
@routes.answers(None, files=[attachments.MEDIA_TYPE], about="The file.")
def get_attachment(dispute_id: str, number: int) -> Response:
    """Download a dispute's attachment"""
    return response_of(attachments.download(current_book(), dispute_id, number))


@routes.post("/disputes/<dispute_id>/goodwill")
@allow("operator")
@routes.body(NewGoodwillSchema)
@routes.answers(DisputeFile, 201)
def propose_goodwill(dispute_id: str, amount: str, reason: str) -> DisputeFile:
    """Propose goodwill

    A negative amount takes goodwill back.
    """
    return goodwill.propose(current_book(), current_user().name, dispute_id, amount, reason)


@routes.post("/disputes/<dispute_id>/goodwill/<int:number>/approval")
@allow("operator")
@routes.answers(DisputeFile)
def approve_goodwill(dispute_id: str, number: int) -> DisputeFile:
    """Approve another operator's goodwill, and post it"""
    return goodwill.approve(current_book(), current_user().name, dispute_id, number)


@routes.post("/disputes/<dispute_id>/goodwill/<int:number>/rejection")
@allow("operator")
@routes.answers(DisputeFile)
def reject_goodwill(dispute_id: str, number: int) -> DisputeFile:
    """Reject goodwill, or withdraw one's own"""
    return goodwill.reject(current_book(), current_user().name, dispute_id, number)


@routes.post("/disputes/<dispute_id>/payout")
@allow("cashier")
@routes.body(NewGoodwillPayoutSchema)
@routes.answers(DisputeFile)
def pay_goodwill(dispute_id: str, amount: str) -> DisputeFile:
    """Pay a dispute's goodwill

    409 unless `amount` is its `goodwill_due`.
    """
    return goodwill.pay(current_book(), current_user().name, dispute_id, amount)
