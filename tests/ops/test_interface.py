"""No release may break a table's feed or a cashier's script. Additions pass."""

import re
from pathlib import Path

import click
import pytest

from pitbook import cli
from tests.ops.interface import commands_of, current_interface, option_values
from tests.ops.promises import broken
from tests.ops.release import changed, current_behaviour, interfaces, snapshots

TEXT = {"type": "string"}
PAYOUT = {
    "properties": {"amount": TEXT, "tender": {"enum": ["cash", "card"]}, "note": {"maxLength": 9}},
    "required": ["amount"],
}


def test_what_worked_with_the_snapshot_still_works():
    assert [line for old in interfaces() for line in broken(old, current_interface())] == []


def test_every_command_in_the_source_is_listed_under_its_own_name():
    listed = {name: cli.main.get_command(None, name) for name in cli.main.list_commands(None)}
    assert list(listed) == [command.name for command in listed.values()]
    source = "".join(file.read_text() for file in Path(cli.__file__).parent.rglob("*.py"))
    defined = re.findall(r"^@click\.(?:command|group)\(", source, re.MULTILINE)
    assert len(defined) == len([cli.main, *listed])


@pytest.fixture(scope="module")
def behaviour():
    return current_behaviour()


@pytest.mark.slow
def test_exit_statuses_settings_and_defaults_are_as_released(behaviour):
    assert snapshots("behaviour")
    assert [line for old in snapshots("behaviour") for line in changed(old, behaviour)] == []


@pytest.mark.slow
def test_the_docs_name_every_setting_that_is_read(behaviour):
    docs = "".join(page.read_text() for page in Path(__file__).parents[2].glob("docs/**/*.md"))
    named = {name.lower() for name in re.findall("`(?:PITBOOK_)?([A-Z_]+)", docs)}
    read = {fact.split()[-1] for fact in behaviour if fact.startswith("default of setting")}
    assert read - named == set()


def test_a_changed_status_or_default_and_a_lost_setting_are_named():
    before = {
        "exit status: verify": 1,
        "default of setting: port": "80",
        "default of setting: a": "",
    }
    assert changed(before, before | {"default of setting: new": "1"}) == []
    assert changed(before, {"exit status: verify": 2, "default of setting: port": "81"}) == [
        "exit status: verify was 1 and is 2",
        "default of setting: port was '80' and is '81'",
        "default of setting: a was '' and is gone",
    ]


@pytest.mark.parametrize(
    ("low", "high", "default", "breaks"),
    [(0, None, 3, 0), (2, 7, 3, 1), (1, 6, 3, 1), (1, 7, 4, 1)],
)
def test_an_options_range_may_only_widen_and_its_default_stays(low, high, default, breaks):
    def facts(low, high, default):
        boxes = click.Option(["--boxes"], type=click.IntRange(low, high), default=default)
        found = option_values(click.Group(commands=[click.Command("deal", params=[boxes])]))
        return {kind: value for kind in found for value in found[kind].values()}

    assert len(changed(facts(1, 7, 3), facts(low, high, default))) == breaks


def interface(path="/payouts", query=(), sent=PAYOUT, answered=PAYOUT, options=(), **more):
    def body(name):
        return {"content": {"json": {"schema": {"$ref": f"#/schemas/{name}"}}}}

    operation = {"parameters": [{"in": "query", **each} for each in query]}
    operation |= {"requestBody": body("Sent"), "responses": {"201": body("Answered")}}
    operation |= {"operationId": "pay", "x-roles": ["cashier"], **more}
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
        ({"operationId": "make_payout"}, "called pay"),
        ({"x-roles": ["operator"]}, "for the role cashier"),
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
