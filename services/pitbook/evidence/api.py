"""Routes for evidence packs."""

from io import BytesIO

from flask import Response
from marshmallow import Schema, fields
from marshmallow.validate import OneOf

from pitbook.access.guard import allow, current_user
from pitbook.downloads import Download
from pitbook.evidence import service
from pitbook.evidence.answers import SignedPack
from pitbook.web.downloads import response_of
from pitbook.web.fields import Language, Text
from pitbook.web.routes import Routes, current_book

routes = Routes("Evidence", "Signed packs, for `pitbook verify FILE --key PEM` or any checker.")

_PACK = "The pack. The PDF is signed too, and has the JSON attached."


class EvidenceQuery(Schema):
    format = fields.String(load_default="json", validate=OneOf(list(service.MEDIA_TYPES)))
    lang = Language()
    player = Text(load_default=None, metadata={"description": "Show this bettor and no other."})


def as_response(download: service.Download) -> Response:
    return response_of(Download(download.name, download.media_type, BytesIO(download.content)))


@routes.get("/tables/<table>/rounds/<round>/evidence")
@allow("operator", "compliance")
@routes.query(EvidenceQuery)
@routes.answers(SignedPack, files=["application/pdf"], about=_PACK)
def get_round_evidence(
    table: str, round: str, format: str, lang: str, player: str | None
) -> Response:
    """Get a round's evidence pack

    409 while the round is open, or if its chain is not as sealed.
    """
    by = current_user().name
    return as_response(
        service.round_evidence(current_book(), by, table, round, format, lang, player)
    )


@routes.get("/disputes/<dispute_id>/evidence")
@allow("operator", "compliance")
@routes.query(EvidenceQuery)
@routes.answers(SignedPack, files=["application/pdf"], about=_PACK)
def get_dispute_evidence(dispute_id: str, format: str, lang: str, player: str | None) -> Response:
    """Get a dispute's evidence pack

    409 while its round is open, or if its chain is not as sealed.
    """
    by = current_user().name
    return as_response(
        service.dispute_evidence(current_book(), by, dispute_id, format, lang, player)
    )
