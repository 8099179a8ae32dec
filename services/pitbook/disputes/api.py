"""Routes for disputes."""

from typing import Any

from pitbook.access.guard import STAFF, allow, current_user
from pitbook.disputes import queries, service
from pitbook.disputes.answers import Dispute, DisputeFile
from pitbook.disputes.claim import Claim
from pitbook.disputes.schemas import (
    ClaimSchema,
    DisputeResolutionSchema,
    DisputesQuery,
    NewNoteSchema,
)
from pitbook.log.paging import Page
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
