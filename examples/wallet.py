"""A wallet that follows Pitbook's changes, and credits each winning bet once.

    PITBOOK_TOKEN=… python wallet.py http://127.0.0.1:8000 wallet.db

It needs a cashier's token, and the client that docs/reference/api.md says how to generate.
"""

import os
import sqlite3
import sys
import time
from contextlib import closing
from decimal import Decimal

import httpx
from pitbook_client import AuthenticatedClient
from pitbook_client.api.changes import list_changes
from pitbook_client.api.payouts import find_bets, pay
from pitbook_client.errors import UnexpectedStatus
from pitbook_client.models import Change, ChangeData, ListChangesTypeItem, Payout, Problem

SCHEMA = """
    CREATE TABLE IF NOT EXISTS credits (reference PRIMARY KEY, player, currency, amount);
    CREATE TABLE IF NOT EXISTS feed AS SELECT '' AS cursor;
"""


class TryAgainError(Exception):
    pass


def follow(client: AuthenticatedClient, wallet: sqlite3.Connection) -> None:
    """One page of changes. Its credits and its cursor are saved together, or not at all."""
    ((cursor,),) = wallet.execute("SELECT cursor FROM feed")
    wanted = [ListChangesTypeItem("bet.due")]
    page = list_changes.sync(client=client, cursor=cursor, wait=20, type_=wanted)
    if isinstance(page, Problem):
        raise refusal(page)
    with wallet:
        for change in page.items:
            bet = change.data
            if bet.payouts == "cashier" and bet.player and Decimal(bet.due) > 0:
                credit(client, wallet, change)
        wallet.execute("UPDATE feed SET cursor = ?", (page.next_,))


def credit(client: AuthenticatedClient, wallet: sqlite3.Connection, change: Change) -> None:
    """The change's id is the reference, so after a crash the book gives the same receipt again."""
    bet = change.data
    payout = Payout(
        change.id, bet.table, bet.round_, bet.box, bet.due, player=bet.player, currency=bet.currency
    )
    receipt = pay.sync(client=client, body=payout)
    if not isinstance(receipt, Problem):
        row = (receipt.reference, receipt.player, receipt.currency, receipt.amount)
        wallet.execute("INSERT INTO credits VALUES (?, ?, ?, ?)", row)
    elif receipt.status not in (404, 409):
        raise refusal(receipt)
    # If it was paid, amended or struck meanwhile, a later change tells what is left.
    elif is_still_due(client, bet):
        raise TryAgainError


def is_still_due(client: AuthenticatedClient, bet: ChangeData) -> bool:
    found = find_bets.sync(client=client, table=bet.table, round_=bet.round_, player=bet.player)
    if isinstance(found, Problem):
        raise refusal(found)
    told = (bet.box, bet.player, bet.currency, bet.due)
    return any((now.box, now.player, now.currency, now.due) == told for now in found.items)


def refusal(problem: Problem) -> BaseException:
    return TryAgainError() if problem.status in (429, 503) else SystemExit(problem.detail)


def main(url: str, path: str) -> None:
    token, timeout = os.environ["PITBOOK_TOKEN"], httpx.Timeout(40)
    client = AuthenticatedClient(url, token, timeout=timeout, raise_on_unexpected_status=True)
    with client, closing(sqlite3.connect(path)) as wallet:
        wallet.executescript(SCHEMA)
        while True:
            try:
                follow(client, wallet)
            except (TryAgainError, UnexpectedStatus, httpx.TransportError):
                time.sleep(2)


if __name__ == "__main__":
    main(*sys.argv[1:])
