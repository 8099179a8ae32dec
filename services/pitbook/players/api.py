"""Routes for players and the cash register."""

from datetime import date
from typing import Any

from flask import Response

from pitbook.access.guard import STAFF, allow, current_user
from pitbook.days import Days
from pitbook.log.paging import Page
from pitbook.players import queries, register, schemas, service
from pitbook.players.answers import ExchangeAnswer, IdentityReceipt, Person, PlayerAnswer
from pitbook.players.identities import Identity
from pitbook.web.downloads import response_of
from pitbook.web.routes import Routes, current_book

routes = Routes("Players", "Each player's play and cash, who they are, and the cash register.")


@routes.get("/cash-register")
@allow("cashier", "compliance")
@routes.query(schemas.RegisterQuery)
@routes.answers(Page[ExchangeAnswer], files=register.FILE_TYPES.values())
def list_exchanges(
    first: date | None, last: date | None, format: str, lang: str, limit: int, cursor: str | None
) -> Page[ExchangeAnswer] | Response:
    """List every exchange at a table or a cage, the oldest first

    A file holds them all.
    """
    book, days = current_book(), Days(first, last)
    if format == "json":
        return register.list_exchanges(book, days, limit, cursor)
    return response_of(register.export(book, current_user().name, days, format, lang))


@routes.get("/players/<path:player>")
@allow(*STAFF)
@routes.query(schemas.DaysQuery)
@routes.answers(PlayerAnswer)
def get_player(player: str, first: date | None, last: date | None, lang: str) -> PlayerAnswer:
    """Get a player's totals, disputes and alerts"""
    return queries.show(current_book(), player, Days(first, last), lang)


@routes.post("/players/<path:player>/identity")
@allow("cashier", "compliance")
@routes.body(schemas.NewIdentitySchema)
@routes.answers(IdentityReceipt)
def identify_player(player: str, **identity: Any) -> IdentityReceipt:
    """Record who a player is, or correct it"""
    return service.identify(current_book(), current_user().name, player, Identity(**identity))


@routes.post("/players/<path:player>/merge")
@allow("compliance")
@routes.body(schemas.NewMergeSchema)
@routes.answers(Person)
def merge_player(player: str, into: str) -> Person:
    """Count all that this id did with another"""
    return service.merge(current_book(), current_user().name, player, into)


@routes.post("/players/<path:player>/unmerge")
@allow("compliance")
@routes.answers(Person)
def unmerge_player(player: str) -> Person:
    """Undo this id's merge"""
    return service.unmerge(current_book(), current_user().name, player)
