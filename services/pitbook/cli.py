"""The command line. A command's module is imported only when it is asked for."""

import os
import signal
import sys
from importlib import import_module
from typing import Any

import click
import psycopg

from pitbook import wiring
from pitbook.errors import RefusalError
from pitbook.files.errors import FileError
from pitbook_domain.errors import FieldError
from pitbook_ops.errors import OpsError

BAD_INPUT = 2

# In the order in which help lists them.
_MODULES = {
    "pitbook.demo.commands": ("demo", "simulate"),
    "pitbook.running.commands": ("up", "status"),
    "pitbook.access.commands": ("user",),
    "pitbook.recording.commands": ("audit", "import"),
    "pitbook.cashier.reconciliation.commands": ("reconcile",),
    "pitbook.compliance.commands": ("report",),
    "pitbook.odds.commands": ("edge",),
    "pitbook.integrity.commands": ("verify", "seal", "key", "resettle", "backup", "restore"),
    "pitbook.commands": ("rebuild", "migrate", "api", "worker", "scheduler"),
}


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return [name for names in _MODULES.values() for name in names]

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        modules = (import_module(path) for path, names in _MODULES.items() if cmd_name in names)
        return next((c for module in modules for c in module.COMMANDS if c.name == cmd_name), None)

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except (RefusalError, FileError, OpsError) as error:
            cause = str(error)
        except FieldError as error:
            cause = f"{error.field}: {error.message}" if error.field else error.message
        except psycopg.OperationalError as error:
            cause = f"The database is unavailable: {str(error).splitlines()[0]}"
        except BrokenPipeError:
            # The reader has had enough, as `head` does. Python would complain again at exit.
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
            ctx.exit(128 + signal.SIGPIPE)
        except OSError as error:
            cause = f"{error.filename}: {error.strerror}." if error.filename else str(error)
        click.echo(cause, err=True)
        raise click.exceptions.Exit(BAD_INPUT)


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="pitbook")
@click.pass_context
def main(ctx: click.Context) -> None:
    """Pitbook: a casino's book of record for blackjack.

    Exit status: 0 is fine; 1 is findings, breaks or a failed check; 2 is bad input or usage.
    """
    ctx.obj = wiring.projectors
    # So that a command which is told to stop still stops the Postgres that it started.
    signal.signal(signal.SIGTERM, lambda number, _frame: sys.exit(128 + number))
