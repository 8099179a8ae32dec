"""Every body that a release stored is in the catalogue, and is written again to the byte."""

import json
import subprocess
import sys
from pathlib import Path
from zipfile import ZipFile

import pytest

from pitbook import wiring
from pitbook.access.trail import TRAIL
from pitbook.files.event_rows import EVENTS
from pitbook.integrity.verifying import verify
from pitbook.log.publishing import publish
from pitbook_domain.admission.values import normalise
from pitbook_domain.book_events import read_event
from pitbook_domain.canonical import canonical
from pitbook_domain.catalogue import Foreign, Holds, decode_in, held_by
from pitbook_domain.events import BOOK_FIELDS, SENT_TYPES
from pitbook_domain.station import unit_opened

BACKUPS = sorted(Path(__file__).parent.glob("*/book.zip"))
_UNWIRED = """
from importlib import import_module
from pkgutil import walk_packages
import pitbook
from pitbook import wiring
from pitbook.integrity import blob_check
from pitbook_domain.catalogue import Stored, kinds_of

wiring.projectors()
known = set(kinds_of(Stored))
for module in walk_packages(pitbook.__path__, "pitbook."):
    if module.name != "pitbook.__main__":
        import_module(module.name)
print(*sorted({kind.__module__ for kind in set(kinds_of(Stored)) - known}))
"""


def stored_events(backup):
    """The rows of Postgres's binary COPY, in which each field follows its length."""
    with ZipFile(backup) as files:
        columns = json.loads(files.read("manifest.json"))["about"]["tables"]["events"]
        with files.open("events.copy") as copy:
            copy.read(19)
            while copy.read(2) != b"\xff\xff":
                sizes = (int.from_bytes(copy.read(4), signed=True) for _ in columns)
                yield dict(zip(columns, (copy.read(max(size, 0)) for size in sizes), strict=True))


@pytest.mark.parametrize("backup", BACKUPS, ids=lambda backup: backup.parent.name)
def test_a_released_body_is_read_as_its_type_and_written_to_the_same_bytes(backup):
    wiring.projectors()
    rows = list(stored_events(backup))
    assert len(rows) > 100
    for row in rows:
        event = decode_in(row["stream"].decode(), row["type"].decode(), row["body"])
        assert not isinstance(event, Foreign), (row["stream"], row["type"])
        assert canonical(event) == row["body"]


@pytest.mark.parametrize("backup", BACKUPS, ids=lambda backup: backup.parent.name)
def test_a_released_opening_that_is_sent_again_has_the_same_stored_form(backup):
    bodies = [row["body"] for row in stored_events(backup) if row["type"] == b"table_opened"]
    assert bodies
    for body in bodies:
        opening = read_event(body, 0)
        normalise(opening, unit_opened(opening))
        assert canonical(opening) == body


def test_wiring_brings_every_event_into_the_catalogue():
    """Or `verify`, in a process that had not met an event, would miss the blobs that it names."""
    found = subprocess.run(
        [sys.executable, "-c", _UNWIRED], capture_output=True, text=True, check=False
    )
    assert (found.stdout.strip(), found.stderr) == ("", "")


def test_a_file_has_a_column_for_each_field_that_a_feed_may_send():
    fields = {name for kind in SENT_TYPES.values() for name in kind.__struct_fields__}
    assert fields - set(BOOK_FIELDS) - set(EVENTS.names) == set()
    held = [pair for kind in SENT_TYPES.values() for pair in held_by(kind).items()]
    amounts = {name for name, mark in held if mark in (Holds.AMOUNT, Holds.AMOUNT_OR_ZERO)}
    assert set(EVENTS.amounts) == amounts


def test_a_book_with_a_programs_own_events_verifies_and_lists_them(book, caller):
    publish(book, "kitchen", "chef", "coffee_made", {"cups": 2})
    publish(book, TRAIL, "chef", "coffee_made", {"cups": 2})
    publish(book, TRAIL, "chef", "amendment_approved", {"cups": 3})
    found = verify(book)
    assert (found.problems, found.divergences) == ([], [])
    entries = caller("compliance").all("/audit-log", user="chef")
    assert sorted(entry["details"]["cups"] for entry in entries) == [2, 3]
