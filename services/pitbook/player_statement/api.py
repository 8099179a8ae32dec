"""The route for a player's statement."""

from datetime import date
from typing import Annotated, Any, TypedDict

from flask import Response
from marshmallow import fields
from marshmallow.validate import OneOf

from pitbook.access.guard import allow, current_user
from pitbook.compliance.downloads import MEDIA_TYPES
from pitbook.days import Days
from pitbook.player_statement.service import StatementForm, statement
from pitbook.players.answers import PlayerTotal
from pitbook.players.schemas import DaysQuery
from pitbook.web.downloads import response_of
from pitbook.web.json_schemas import open_ended
from pitbook.web.routes import Routes, current_book
from pitbook_domain.answers import TimeText, about

routes = Routes("Statements of players", "Signed, for `pitbook verify FILE --key PEM`.")

_FILES = [media_type for form, media_type in MEDIA_TYPES.items() if form != "json"]


class PlayerStatementQuery(DaysQuery):
    format = fields.String(load_default="json", validate=OneOf(list(MEDIA_TYPES)))
    section = fields.String(
        validate=OneOf(list(StatementForm.SHEETS)),
        metadata={"description": "For CSV; by default the hands and exchanges together."},
    )


@open_ended
class SignedStatement(TypedDict):
    """A player's statement. It has more members than are named here, and all are signed."""

    format: str
    casino: str
    player: str
    ids: list[str]
    issued_at: TimeText
    totals: list[PlayerTotal]
    hands: Annotated[list[dict[str, Any]], about("One for each of the player's bets.")]
    exchanges: list[dict[str, Any]]
    key: Annotated[str, about("The public key that signed it, in hexadecimal.")]
    signature: str


@routes.get("/players/<path:player>/statement")
@allow("operator", "compliance")
@routes.query(PlayerStatementQuery)
@routes.answers(SignedStatement, files=_FILES, about="The statement, in the format asked for.")
def get_player_statement(
    player: str, first: date | None, last: date | None, **form: str
) -> Response:
    """Get a player's signed statement"""
    book, by = current_book(), current_user().name
    return response_of(statement(book, by, player, Days(first, last), StatementForm(**form)))
