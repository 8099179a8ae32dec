"""Routes for disputes."""

from typing import Any

from pitbook.access.guard import STAFF, allow, current_user
from pitbook.disputes import queries, service
from pitbook.disputes.claim import Claim
from pitbook.disputes.schemas import (
    ClaimSchema,
    DisputeFileSchema,
    DisputeResolutionSchema,
    DisputeSchema,
    DisputesQuery,
    NewNoteSchema,
)
from pitbook.web.paging import Page, page_schema
from pitbook.web.routes import Routes, current_book
from pitbook_domain.round.view import Json

routes = Routes("Disputes", "What patrons claimed, and what came of it.")


@routes.post("/disputes")
@allow("operator")
@routes.body(ClaimSchema)
@routes.answers(DisputeFileSchema, 201)
def open_dispute(**claim: Any) -> Json:
    """Open a dispute"""
    return service.open_dispute(current_book(), current_user().name, Claim(**claim))


@routes.get("/disputes")
@allow(*STAFF)
@routes.query(DisputesQuery)
@routes.answers(page_schema(DisputeSchema))
def find_disputes(**wanted: Any) -> Page:
    """Find disputes"""
    return queries.search(current_book(), **wanted)


@routes.get("/disputes/<dispute_id>")
@allow(*STAFF)
@routes.answers(DisputeFileSchema)
def get_dispute(dispute_id: str) -> Json:
    """Get a dispute"""
    return queries.show(current_book(), dispute_id)


@routes.post("/disputes/<dispute_id>/notes")
@allow("operator")
@routes.body(NewNoteSchema)
@routes.answers(DisputeFileSchema)
def add_note(dispute_id: str, text: str) -> Json:
    """Add a note to a dispute"""
    return service.add_note(current_book(), current_user().name, dispute_id, text)


@routes.post("/disputes/<dispute_id>/resolution")
@allow("operator")
@routes.body(DisputeResolutionSchema)
@routes.answers(DisputeFileSchema)
def resolve_dispute(dispute_id: str, **resolution: Any) -> Json:
    """Resolve a dispute"""
    return service.resolve(current_book(), current_user().name, dispute_id, **resolution)
