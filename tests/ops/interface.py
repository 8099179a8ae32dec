"""The routes and commands that others are written against.

`python -m tests.ops.interface` takes a new snapshot of them.
"""

import json
import tempfile
from contextlib import closing
from pathlib import Path

import click

from pitbook import cli, wiring
from pitbook.app import make_app
from pitbook.log.book import Book
from pitbook.settings import Settings

SNAPSHOT = Path(__file__).with_suffix(".json")


def current_interface():
    with tempfile.TemporaryDirectory() as data:
        nowhere = Settings(Path(data), {"database_url": f"host={data}"})
        with closing(Book(nowhere, wiring.projectors)) as book:
            app = make_app(book)
            app.secret_key = "unused"  # Or the app would ask Postgres for one.
            document = app.test_client().get("/openapi.json").json
    return {"openapi": document, "commands": dict(commands_of(cli.main))}


def commands_of(group, path=()):
    context = click.Context(group)
    for name in group.list_commands(context):
        command = group.get_command(context, name)
        yield " ".join((*path, name)), dict(_parameters(command))
        if isinstance(command, click.Group):
            yield from commands_of(command, (*path, name))


def _parameters(command):
    """An option is known by its flag, an argument by its place."""
    arguments = [each for each in command.params if isinstance(each, click.Argument)]
    for each in command.params:
        name = f"argument {arguments.index(each) + 1}" if each in arguments else each.opts[0]
        words = [] if each in arguments else [*each.opts, *each.secondary_opts]
        words += [str(choice) for choice in getattr(each.type, "choices", ())]
        words += ["alone" if getattr(each, "is_flag", False) else "with a value"]
        words += ["several"] * (each.multiple or each.nargs == -1)
        yield name, {"required": each.required, "words": words}


if __name__ == "__main__":
    SNAPSHOT.write_text(json.dumps(current_interface(), indent=1, sort_keys=True) + "\n")
