"""Books and packs that earlier releases wrote must open, verify and say the same, for good."""

import json
from pathlib import Path

import pytest

from pitbook.integrity.blob_check import blobs_named
from pitbook.integrity.file_check import check_file
from pitbook.integrity.keyring import read_public_keys
from pitbook.integrity.verifying import verify
from pitbook_domain.events import FORMAT_VERSION
from tests.stored_books.make import SETTINGS, what_it_says, write

FOLDERS = sorted(Path(__file__).parent.glob("format-*"))
each_stored_book = pytest.mark.parametrize("folder", FOLDERS, ids=lambda folder: folder.name)


@pytest.fixture
def book_settings():
    return SETTINGS


def test_the_current_format_has_a_stored_book():
    assert f"format-{FORMAT_VERSION}" in [folder.name for folder in FOLDERS]


@each_stored_book
def test_a_stored_book_restores_verifies_and_gives_the_same_balances_and_reports(
    folder, book, pitbook
):
    restored = pitbook("restore", folder / "book.zip", "--key", folder / "key.pem")
    assert restored.returncode == 0, restored.stdout + restored.stderr
    found = verify(book)
    assert (found.problems, found.divergences) == ([], [])
    assert what_it_says(book) == json.loads((folder / "expected.json").read_text())


@each_stored_book
@pytest.mark.parametrize("name", ["evidence.json", "evidence.pdf"])
def test_a_stored_pack_is_still_judged_the_same(folder, name):
    said = check_file(folder / name, read_public_keys((folder / "key.pem").read_text()))
    assert "was paid 30.00 and is owed 50.00" in said[1]


def test_a_book_of_this_release_verifies_and_verify_would_miss_none_of_its_blobs(
    book, owner, tmp_path
):
    write(book, tmp_path / "stored")
    assert verify(book).problems == []
    bodies = [json.loads(body) for (body,) in owner.execute("SELECT body FROM events")]
    named = {name for body in bodies for name in blobs_named(body)}
    assert named == {name for (name,) in owner.execute("SELECT digest FROM blobs")}
