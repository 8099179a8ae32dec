import threading
import zipfile
from datetime import UTC, datetime

import pytest

from pitbook.app import make_app
from pitbook.errors import InvalidError
from pitbook.integrity.backup import back_up
from pitbook.integrity.backup_check import check_backup
from pitbook.integrity.keyring import Keyring, public_pem
from pitbook.integrity.restore import plan_restore, restore
from pitbook.integrity.sealing import rotate_key, seal
from pitbook.integrity.signing import ProofError
from pitbook.integrity.verifying import verify
from pitbook.log.checkpoints import backlog, catch_up
from pitbook.log.publishing import fields_of
from pitbook.log.reading import heads, read_types
from pitbook.settings import Settings
from tests.support.books import projections
from tests.support.feed import Feed
from tests.support.service import run_command
from tests.support.tampering import chain_afresh, edit_card, unguarded


@pytest.fixture
def feed(book, play):
    feed = Feed()
    play(feed.open() + feed.round("1", paid="22.00"))
    seal(book)
    return feed


@pytest.fixture
def saved(book, feed, tmp_path):
    back_up(book, tmp_path / "book.zip")
    return tmp_path / "book.zip"


@pytest.fixture
def elsewhere(shelf, tmp_path):
    """An empty book on a machine that has neither the key nor the seals."""
    with shelf.book(tmp_path / "elsewhere") as book:
        yield book


@pytest.fixture
def replacement(shelf, book):
    """An empty database under the first book's data folder, with its key and outside seals."""
    with shelf.book(book.settings.data) as empty:
        yield empty


def put_back(book, path):
    with path.open("rb") as file:
        restore(book, "test", file, plan_restore(book.settings, file, []))


def heads_of(book):
    with book.connection() as connection:
        return heads(connection)


def test_a_restored_book_is_the_same_book_and_goes_on(
    book, feed, caller, pitbook, elsewhere, tmp_path
):
    rotate_key(book, "test")
    caller("feed").send(feed.round("2"))
    assert pitbook("backup", tmp_path / "book.zip").returncode == 0
    restored = run_command(elsewhere.settings, "restore", tmp_path / "book.zip")
    assert restored.returncode == 0, restored.stderr
    assert "Check that this was your key" in restored.stdout
    assert heads_of(elsewhere) == heads_of(book)
    assert projections(elsewhere) == projections(book)
    bearer = {"Authorization": f"Bearer {caller('feed').token}"}
    assert (
        make_app(elsewhere).test_client().get("/api/v1/status", headers=bearer).status_code == 200
    )
    assert backlog(elsewhere).events == catch_up(elsewhere) == 7
    assert not seal(elsewhere).refused
    assert run_command(elsewhere.settings, "verify").returncode == 0


def test_a_backup_taken_under_load_is_of_one_moment(book, feed, caller, elsewhere, tmp_path):
    sender = caller("feed")

    def keep_playing():
        for number in range(40):
            sender.send(feed.round(f"load-{number}"))
            catch_up(book)
            seal(book)

    load = threading.Thread(target=keep_playing)
    load.start()
    for _ in range(3):
        manifest = back_up(book, tmp_path / "book.zip")
        with (tmp_path / "book.zip").open("rb") as file:
            check_backup(file, [manifest["key"]])
    load.join()
    put_back(elsewhere, tmp_path / "book.zip")
    assert verify(elsewhere).problems == []


def test_a_backup_is_checked_with_no_server_and_holds_no_private_key(book, saved, tmp_path):
    keyring, nowhere = Keyring.open(book.settings.key_file), Settings(tmp_path / "nowhere")
    (tmp_path / "key.pem").write_text(public_pem(keyring.public))
    checked = run_command(nowhere, "verify", saved, "--key", tmp_path / "key.pem")
    assert (checked.returncode, nowhere.data.exists()) == (0, False), checked.stderr
    with zipfile.ZipFile(saved) as archive:
        content = b"".join(map(archive.read, archive.namelist()))
    secret = keyring.private.private_bytes_raw()
    assert not any(form in content for form in (secret, secret.hex().encode(), b"PRIVATE KEY"))
    assert saved.stat().st_mode & 0o077 == 0


@pytest.mark.parametrize("damage", ["flipped", "cut", "empty"])
def test_a_damaged_backup_is_refused_before_anything_is_written(saved, tmp_path, damage):
    content = bytearray(saved.read_bytes())
    content[len(content) // 3] ^= 1
    saved.write_bytes({"flipped": content, "cut": saved.read_bytes()[:-200], "empty": b""}[damage])
    nowhere = Settings(tmp_path / "nowhere")
    result = run_command(nowhere, "restore", saved)
    assert (result.returncode, result.stderr, nowhere.data.exists()) == (1, "", False)


def test_a_backup_of_a_rewritten_book_says_so_and_does_not_restore(
    feed, owner, pitbook, elsewhere, tmp_path
):
    edit_card(unguarded(owner), "table:BJ-1", 3)
    chain_afresh(owner, "table:BJ-1")
    assert "will not restore" in pitbook("backup", tmp_path / "book.zip").stdout
    with pytest.raises(ProofError, match="table:BJ-1: among events 1 to 9, some are not as sealed"):
        put_back(elsewhere, tmp_path / "book.zip")


def test_a_backup_of_a_later_format_is_refused(book, feed, elsewhere, tmp_path, monkeypatch):
    monkeypatch.setattr("pitbook.integrity.backup.FORMAT_VERSION", 2)
    back_up(book, tmp_path / "later.zip")
    with pytest.raises(InvalidError, match="The backup is of a later release"):
        put_back(elsewhere, tmp_path / "later.zip")
    assert heads_of(elsewhere) == {}


def test_a_book_with_events_is_not_restored_over(book, saved, pitbook):
    before = heads_of(book)
    result = pitbook("restore", saved)
    assert (result.returncode, heads_of(book)) == (2, before)
    assert "not empty" in result.stderr


def test_seals_of_nothing_are_no_loss(book, saved, replacement, elsewhere):
    for empty, idle in ((replacement, book), (elsewhere, elsewhere)):
        seal(idle)
        put_back(empty, saved)
        assert verify(empty).problems == []


def test_going_behind_the_outside_seals_must_be_accepted_and_is_recorded(
    book, feed, saved, play, replacement
):
    play(feed.round("2"))
    seal(book)
    refused = run_command(replacement.settings, "restore", saved)
    assert (refused.returncode, heads_of(replacement)) == (2, {})
    assert "table:BJ-1: events 10 to 16" in refused.stderr

    assert run_command(replacement.settings, "restore", saved, "--accept-loss").returncode == 0
    with replacement.connection() as connection:
        (record,) = read_types(connection, "staff", ["loss_accepted"])
    lost = {each["stream"]: (each["from"], each["to"]) for each in fields_of(record)["lost"]}
    assert lost == {"table:BJ-1": (10, 16), "settled:BJ-1": (2, 2)}
    assert verify(replacement).problems == []
    assert len(list(book.settings.seals_folder.glob("until-*.jsonl"))) == 1


def test_a_strangers_backup_does_not_replace_a_sealed_book(feed, replacement, elsewhere, tmp_path):
    back_up(elsewhere, tmp_path / "other.zip")
    with pytest.raises(ProofError, match="not a trusted key"):
        put_back(replacement, tmp_path / "other.zip")


def test_an_old_copy_of_the_key_file_gives_way_to_a_new_key(tmp_path):
    old = Keyring.open(tmp_path / "signing.pem")
    since = old.rotated(datetime.now(UTC))
    assert old.inheriting(since.trusted).retired == since.trusted
