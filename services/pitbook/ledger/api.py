"""Routes for the ledger."""

from typing import Any

from pitbook.access.guard import STAFF, allow
from pitbook.ledger import queries
from pitbook.ledger.answers import Balance, LedgerEntry, TransferAnswer
from pitbook.ledger.schemas import LedgerQuery
from pitbook.log.paging import Page
from pitbook.web.routes import Routes, current_book

routes = Routes("Ledger", "Every movement of money, as a debit and a credit.")


@routes.get("/ledger/balances")
@allow(*STAFF)
@routes.query(LedgerQuery)
@routes.answers(Page[Balance])
def list_balances(limit: int, cursor: str | None, **wanted: Any) -> Page[Balance]:
    """List balances, debit positive"""
    return queries.balances(current_book(), queries.LedgerFilter(**wanted), limit, cursor)


@routes.get("/ledger/transfers")
@allow(*STAFF)
@routes.query(LedgerQuery)
@routes.answers(Page[TransferAnswer])
def list_transfers(limit: int, cursor: str | None, **wanted: Any) -> Page[TransferAnswer]:
    """List transfers"""
    return queries.transfers(current_book(), queries.LedgerFilter(**wanted), limit, cursor)


@routes.get("/ledger/entries")
@allow(*STAFF)
@routes.query(LedgerQuery)
@routes.answers(Page[LedgerEntry])
def list_entries(limit: int, cursor: str | None, **wanted: Any) -> Page[LedgerEntry]:
    """List the entries of an account or a player"""
    return queries.entries(current_book(), queries.LedgerFilter(**wanted), limit, cursor)
