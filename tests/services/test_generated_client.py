"""A program that knows Pitbook only through a client generated from its OpenAPI document."""

import importlib
import io
from datetime import date

import pytest

from pitbook.cashier.reconciliation.tasks import finish_waiting
from pitbook.compliance.issuing import issue_requested
from tests.support.feed import Feed
from tests.support.generated_client import generate_client, serving

STATEMENT = b"table,round,box,player,amount\nLIVE-1,1,1,p-1,20.00\n"


@pytest.fixture
def url(app):
    with serving(app) as url:
        yield url


@pytest.fixture
def document(caller):
    return caller("feed").get("//openapi.json").json


@pytest.fixture
def generated(document, tmp_path, monkeypatch):
    """Imports a module of the client."""
    generate_client(document, tmp_path)
    monkeypatch.syspath_prepend(tmp_path)
    return lambda module: importlib.import_module(f"pitbook_client.{module}")


def test_it_records_a_round_reconciles_and_fetches_a_report(generated, document, url, book, caller):
    operations = {
        operation["operationId"]: generated(
            f"api.{operation['tags'][0].lower().replace(' ', '_')}.{operation['operationId']}"
        )
        for path in document["paths"].values()
        for method, operation in path.items()
        if method != "parameters"
    }
    models, user, feed = (
        generated("models"),
        caller("feed", "cashier", "compliance"),
        Feed("LIVE-1"),
    )
    events = [
        getattr(models, event["type"].title().replace("_", "")).from_dict(event)
        for event in feed.open(payouts="cashier") + feed.round("1")
    ]
    direct = {"trust_env": False}
    with generated("client").AuthenticatedClient(url, user.token, httpx_args=direct) as client:

        def call(name, *path, **arguments):
            answer = operations[name].sync(*path, client=client, **arguments)
            assert not isinstance(answer, models.Problem), answer
            return answer

        assert call("record_events", body=events, idempotency_key="k").recorded == len(events)
        user.settle()
        assert call("get_round", "LIVE-1", "1").bets[0].owed == "25.00"

        file = generated("types").File(io.BytesIO(STATEMENT), "wallet.csv")
        upload = models.ReconcileStatementFilesBody(file=file)
        started = call("reconcile_statement", body=upload, day=date(2026, 3, 14))
        again = generated("types").File(io.BytesIO(STATEMENT))
        finish_waiting(book)
        assert call("get_reconciliation", started.id).status == "done"
        (short,) = call("list_breaks", started.id).items
        assert (short.round_, short.difference) == ("1", "-5.00")
        assert call("reconcile_statement", body=again, day=date(2026, 3, 14)).id != started.id
        finish_waiting(book)

        assert call("request_report", "2026-03-14").state == "issuing"
        issue_requested(book)
        (table,) = call("get_report", "2026-03-14").tables
        assert (table.table, table.win) == ("LIVE-1", "-15.00")

        refused = operations["get_round"].sync("LIVE-1", "2", client=client)
        assert (refused.status, refused.errors[0].field) == (404, "round")
