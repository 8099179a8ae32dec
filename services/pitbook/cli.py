"""The command line. A command's module is imported only when it is asked for."""

import os
import signal
import sys
from pkgutil import resolve_name
from typing import Any

import click
import psycopg
from psycopg import errors

from pitbook import wiring
from pitbook.errors import RefusalError
from pitbook.files.errors import FileError
from pitbook_domain.errors import FieldError
from pitbook_ops.errors import OpsError

BAD_INPUT = 2

# In the order in which help lists them.
_COMMANDS = {
    "demo": "pitbook.demo.commands:demo",
    "simulate": "pitbook.demo.simulating:simulate_command",
    "up": "pitbook.running.commands:up",
    "status": "pitbook.running.commands:status",
    "user": "pitbook.access.commands:user",
    "audit": "pitbook.recording.commands:audit",
    "import": "pitbook.recording.commands:import_files",
    "reconcile": "pitbook.cashier.reconciliation.commands:reconcile",
    "report": "pitbook.compliance.commands:report",
    "player": "pitbook.player_statement.commands:player",
    "cash-register": "pitbook.player_statement.commands:cash_register",
    "period": "pitbook.periods.commands:period",
    "journal": "pitbook.periods.commands:journal",
    "accounts": "pitbook.periods.commands:accounts",
    "calendar": "pitbook.compliance.setting_commands:calendar",
    "thresholds": "pitbook.compliance.setting_commands:thresholds",
    "edge": "pitbook.odds.commands:edge",
    "verify": "pitbook.integrity.commands.checks:verify",
    "seal": "pitbook.integrity.commands.keys:seal",
    "key": "pitbook.integrity.commands.keys:key",
    "resettle": "pitbook.integrity.commands.checks:resettle",
    "backup": "pitbook.integrity.commands.backups:backup",
    "restore": "pitbook.integrity.commands.backups:restore_backup",
    "rebuild": "pitbook.commands:rebuild",
    "compact": "pitbook.commands:compact",
    "migrate": "pitbook.commands:migrate",
    "api": "pitbook.commands:api",
    "worker": "pitbook.commands:worker",
    "scheduler": "pitbook.commands:scheduler",
}


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        return resolve_name(_COMMANDS[cmd_name]) if cmd_name in _COMMANDS else None

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except (RefusalError, FileError, OpsError) as error:
            cause = str(error)
        except FieldError as error:
            cause = f"{error.field}: {error.message}" if error.field else error.message
        except psycopg.OperationalError as error:
            cause = f"The database is unavailable: {str(error).splitlines()[0]}"
        except (errors.InsufficientPrivilege, errors.ReadOnlySqlTransaction) as error:
            cause = f"The database refuses: {error.diag.message_primary}."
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
