"""Routes for the ledger."""

from typing import Any

from pitbook.access.guard import STAFF, allow
from pitbook.ledger import queries
from pitbook.ledger.schemas import BalanceSchema, LedgerQuery, TransferSchema
from pitbook.web.paging import Page, page_schema
from pitbook.web.routes import Routes, current_book

routes = Routes("Ledger", "Every movement of money, as a debit and a credit.")


@routes.get("/ledger/balances")
@allow(*STAFF)
@routes.query(LedgerQuery)
@routes.answers(page_schema(BalanceSchema))
def list_balances(limit: int, cursor: str | None, **wanted: Any) -> Page:
    """List balances, debit positive"""
    return queries.balances(current_book(), queries.LedgerFilter(**wanted), limit, cursor)


@routes.get("/ledger/transfers")
@allow(*STAFF)
@routes.query(LedgerQuery)
@routes.answers(page_schema(TransferSchema))
def list_transfers(limit: int, cursor: str | None, **wanted: Any) -> Page:
    """List transfers"""
    return queries.transfers(current_book(), queries.LedgerFilter(**wanted), limit, cursor)
