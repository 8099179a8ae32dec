"""Books and packs that earlier releases wrote must open, verify and say the same, for good."""

import json
import zipfile
from pathlib import Path

import pytest

from pitbook.integrity.file_check import check_file
from pitbook.integrity.keyring import read_public_keys
from pitbook.integrity.verifying import verify
from pitbook_domain.catalogue import blobs_of, decode_in
from pitbook_domain.events import FORMAT_VERSION
from tests.stored_books import test_strangers_checker as stranger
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


def test_the_strangers_checker_takes_what_this_release_writes(book, tmp_path, monkeypatch):
    folder = tmp_path / "stored"
    write(book, folder)
    monkeypatch.setattr(stranger, "FOLDER", folder)
    pack = json.loads((folder / "evidence.json").read_bytes())
    stranger.test_a_pack_its_events_and_its_texts(pack)
    stranger.test_a_pdf()
    with zipfile.ZipFile(folder / "book.zip") as archive:
        backup = archive, json.loads(archive.read("manifest.json"))
        stranger.test_a_bundle(backup)
        stranger.test_the_chains_and_seals_of_a_backup_and_the_pack_against_them(backup, pack)


def test_a_book_of_this_release_verifies_and_verify_would_miss_none_of_its_blobs(
    book, owner, tmp_path
):
    write(book, tmp_path / "stored")
    assert verify(book).problems == []
    stored = owner.execute("SELECT stream, type, body FROM events").fetchall()
    named = {name for row in stored for name in blobs_of(decode_in(*row))}
    assert named == {name for (name,) in owner.execute("SELECT digest FROM blobs")}
