"""No release may break a table's feed or a cashier's script. Additions pass."""

import json

import click
import pytest

from tests.ops.interface import SNAPSHOT, commands_of, current_interface
from tests.ops.promises import broken

TEXT = {"type": "string"}
PAYOUT = {
    "properties": {"amount": TEXT, "tender": {"enum": ["cash", "card"]}, "note": {"maxLength": 9}},
    "required": ["amount"],
}


def test_what_worked_with_the_snapshot_still_works():
    assert broken(json.loads(SNAPSHOT.read_text()), current_interface()) == []


def interface(path="/payouts", query=(), sent=PAYOUT, answered=PAYOUT, options=()):
    def body(name):
        return {"content": {"json": {"schema": {"$ref": f"#/schemas/{name}"}}}}

    operation = {"parameters": [{"in": "query", **each} for each in query]}
    operation |= {"requestBody": body("Sent"), "responses": {"201": body("Answered")}}
    schemas = {"Sent": sent, "Answered": answered}
    return {
        "openapi": {"paths": {path: {"post": operation}}, "schemas": schemas},
        "commands": dict(commands_of(click.Group(commands=[click.Command("up", params=options)]))),
    }


def payout_with(required=("amount",), **fields):
    return {"properties": PAYOUT["properties"] | fields, "required": required}


@pytest.mark.parametrize(
    "change",
    [
        {"query": [{"name": "day"}]},
        {"sent": payout_with(player=TEXT, note={"maxLength": 99}, required=[])},
        {"sent": payout_with(tender={"enum": ["cash", "card", "cheque"]})},
        {"sent": payout_with(slip={"properties": {"number": TEXT}, "required": ["number"]})},
        {"answered": payout_with(player=TEXT, required=["amount", "player"])},
        {"options": [click.Option(["--port"])]},
    ],
)
def test_an_addition_breaks_nothing(change):
    assert broken(interface(), interface(**change)) == []


@pytest.mark.parametrize(
    ("change", "told"),
    [
        ({"path": "/payments"}, "gone: POST /payouts"),
        ({"query": [{"name": "day", "required": True}]}, "requires query:day"),
        ({"sent": payout_with(required=["amount", "note"])}, "requires note"),
        ({"sent": payout_with(note={"maxLength": 8})}, ".note maxLength 8"),
        ({"sent": payout_with(tender={"enum": ["cash"]})}, ".tender enum"),
        ({"answered": payout_with(amount={"type": "number"})}, ".amount as string"),
        ({"answered": payout_with(amount={"type": ["string", "null"]})}, ".amount may be null"),
        ({"answered": payout_with(required=[])}, ".amount always"),
        ({"options": [click.Option(["--port"], required=True)]}, "pitbook up requires --port"),
    ],
)
def test_a_breaking_change_is_named(change, told):
    (line,) = broken(interface(), interface(**change))
    assert told in line


def test_an_option_that_goes_is_named():
    before = interface(options=[click.Option(["--port"])])
    assert broken(before, interface()) == ["gone: pitbook up --port"]
