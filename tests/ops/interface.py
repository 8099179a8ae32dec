"""The routes and commands that others are written against."""

import tempfile
from contextlib import closing
from functools import cache
from pathlib import Path

import click

from pitbook import cli, wiring
from pitbook.log.book import Book
from pitbook.settings import Settings

SNAPSHOT = Path(__file__).with_suffix(".json")


def current_interface():
    return {"openapi": current_document(), "commands": dict(commands_of(cli.main))}


@cache
def current_document():
    from pitbook.app import make_app

    with tempfile.TemporaryDirectory() as data:
        nowhere = Settings(Path(data), {"database_url": f"host={data}"})
        with closing(Book(nowhere, wiring.projectors)) as book:
            app = make_app(book)
            app.secret_key = "unused"  # Or the app would ask Postgres for one.
            return app.test_client().get("/openapi.json").json


def commands_of(group):
    return ((name, dict(_parameters(command))) for name, command in _walk(group))


def option_values(group=cli.main):
    """What each option is when it is left out, and the range of those that are numbers."""
    found = {"default of option": {}, "least of option": {}, "most of option": {}}
    for name, command in _walk(group):
        for each in command.params:
            values = each.default, getattr(each.type, "min", None), getattr(each.type, "max", None)
            for kind, value in zip(found, values, strict=True):
                if isinstance(each, click.Option) and type(value) in (str, int, float):
                    found[kind][f"pitbook {name} {each.opts[0]}"] = value
    return found


def _walk(group, path=()):
    context = click.Context(group)
    for name in group.list_commands(context):
        command = group.get_command(context, name)
        yield " ".join((*path, name)), command
        if isinstance(command, click.Group):
            yield from _walk(command, (*path, name))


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
