"""The commands that prove the book and keep it safe."""

from pitbook.integrity.commands.backups import backup, restore_backup
from pitbook.integrity.commands.checks import resettle, verify
from pitbook.integrity.commands.keys import inherit, key, rotate, seal
from pitbook.integrity.commands.output import FAILED_CHECK

COMMANDS = [verify, resettle, seal, key, backup, restore_backup]

__all__ = [
    "COMMANDS",
    "FAILED_CHECK",
    "backup",
    "inherit",
    "key",
    "resettle",
    "restore_backup",
    "rotate",
    "seal",
    "verify",
]
