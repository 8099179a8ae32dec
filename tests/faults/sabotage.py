"""A copy of the product with one guard taken out, to show that the fault test can fail."""

import re
import shutil
from pathlib import Path

import pitbook
import pitbook_migrations

# The file, what is cut from it, and what stands in its place.
GUARDS = {
    "duplicate-check": (
        "pitbook_migrations/versions/0001_log.py",
        r"UNIQUE \(stream, id\)",
        "UNIQUE (stream, id, seq)",
    ),
    "checkpoint-lock": ("pitbook/log/positions.py", r"FOR UPDATE SKIP LOCKED", ""),
    "synchronous-commit": ("pitbook/log/sessions.py", r"IN \('off', 'local'\)", "IN ('')"),
}


def copy_without(guard, folder):
    """Processes that have `folder` on their PYTHONPATH run the broken copy."""
    for package in (pitbook, pitbook_migrations):
        shutil.copytree(Path(package.__file__).parent, folder / package.__name__)
    name, pattern, replacement = GUARDS[guard]
    source, cuts = re.subn(pattern, replacement, (folder / name).read_text())
    assert cuts, f"{name} no longer holds {pattern}"
    (folder / name).write_text(source)
