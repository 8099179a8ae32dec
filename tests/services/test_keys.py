"""While the key file is away nothing is signed, and seals that another key made can be accepted."""

import shutil
from contextlib import closing
from datetime import UTC, date, datetime
from pathlib import Path

import pytest

from pitbook import wiring
from pitbook.compliance.issuing import issue_now, issue_requested
from pitbook.integrity.chain import stored_end
from pitbook.integrity.journal import SealJournal
from pitbook.integrity.keyring import Keyring, public_pem
from pitbook.integrity.keys import KeyAwayError
from pitbook.integrity.queries import last_seal
from pitbook.integrity.restore import inherit_keys
from pitbook.integrity.sealing import rotate_key, seal
from pitbook.integrity.signing import fingerprint
from pitbook.integrity.verifying import verify
from pitbook.log.book import Book
from pitbook.log.reading import heads
from tests.support.feed import Feed
from tests.support.service import run_command
from tests.support.tampering import chain_afresh, edit_card, unguarded

RELEASED = Path(__file__).parents[1] / "stored_books" / "stray-seals"


@pytest.fixture
def feed(book, play):
    feed = Feed()
    play(feed.open() + feed.round("1"))
    seal(book)
    return feed


@pytest.fixture
def stray(tmp_path):
    return Keyring.open(tmp_path / "stray.pem")


def seal_with(stray, book, owner):
    """As the first release did once it had made itself another key."""
    journal, now = SealJournal(book.settings.seals_folder), datetime.now(UTC)
    sealed = journal.latest([])
    ends = {stream: stored_end(owner, stream, seq) for stream, seq in heads(owner).items()}
    body = sealed.next_seal(stray, now, ends, [])
    owner.execute("INSERT INTO seals VALUES (%s, %s, %s)", (sealed.number + 1, now, body))
    journal.extend([body], stray.trusted)


@pytest.fixture
def astray(book, owner, feed, play, stray):
    """Seals 2 and 3 are by another key, and seal 4 is by the book's own again."""
    own = Keyring.read(book.settings.key_file)
    for number, keyring in enumerate((stray, stray, own), 2):
        play(feed.round(str(number)))
        seal_with(keyring, book, owner)
    return fingerprint(stray.public)


def test_no_key_is_made_and_nothing_is_signed_until_the_file_is_back(
    book, owner, feed, play, caller, pitbook, tmp_path
):
    compliance, keys = caller("compliance"), book.settings.key_file.parent
    issue_now(book, date(2026, 3, 13), "test")
    keys.rename(tmp_path / "unmounted")

    play(feed.round("2"))
    assert compliance.post("/reports/daily/2026-03-14").status_code == 202
    for job in wiring.jobs():
        job.run(book)
    commands = ("seal", "key", "key rotate", "key accept", "verify", f"backup {tmp_path}/b.zip")
    ran = [pitbook(*command.split()) for command in (*commands, "report 2026-03-14", "status")]
    assert [each.returncode for each in ran] == [1] * len(commands) + [2, 0]
    answers = [
        compliance.get("/tables/BJ-1/rounds/1/evidence"),
        compliance.get(
            "/reports/daily", format="zip", **{"from": "2026-03-13", "to": "2026-03-13"}
        ),
        compliance.get("/reports/daily/2026-03-14"),
    ]
    assert [answer.status_code for answer in answers] == [409, 503, 404]
    said = [each.stdout + each.stderr for each in ran] + [answer.text for answer in answers]
    assert [each for each in said if "signing.pem is missing" not in each] == []
    assert compliance.get("/reports/daily/2026-03-13", format="zip").status_code == 200
    assert (keys.exists(), last_seal(owner).number) == (False, 1)

    (tmp_path / "unmounted").rename(keys)
    issue_requested(book, retry_failed=True)
    assert compliance.get("/reports/daily/2026-03-14").status_code == 200
    assert seal(book).sealed.heads["table:BJ-1"].seq == heads(owner)["table:BJ-1"]
    assert verify(book).is_sound


@pytest.mark.parametrize("has", ["no key", "another key", "a retired key"])
def test_a_second_machine_signs_only_with_the_books_key(book, owner, feed, tmp_path, has):
    settings = type(book.settings)(tmp_path / "second", book.settings.values)
    if has == "another key":
        Keyring.open(settings.key_file)
    elif has == "a retired key":
        shutil.copytree(book.settings.data, settings.data)
        rotate_key(book, "test")
        seal(book)
    before = last_seal(owner).number
    with closing(Book(settings, book.wire)) as second, pytest.raises(KeyAwayError):
        seal(second)
    assert run_command(settings, "backup", tmp_path / "b.zip").returncode == 1
    assert run_command(settings, "key").returncode == (has == "no key")
    assert (settings.key_file.exists(), last_seal(owner).number) == (has != "no key", before)


def test_stray_seals_are_accepted_only_by_name_and_then_backups_restore(
    book, astray, pitbook, caller, shelf, tmp_path
):
    assert "run: pitbook key accept" in verify(book).problems[0]
    assert pitbook("backup", tmp_path / "before.zip").returncode == 1
    listed = pitbook("key", "accept")
    assert (listed.returncode, f"Key {astray} made seals 2 to 3" in listed.stdout) == (1, True)
    assert pitbook("key", "accept", "0" * 16).returncode == 2
    assert not verify(book).is_sound

    assert pitbook("key", "accept", astray).returncode == 0
    assert (verify(book).problems, pitbook("key", "accept").returncode) == ([], 0)
    (entry,) = caller("compliance").all("/audit-log", action="seals_accepted")
    assert (entry["details"]["first"], entry["details"]["last"]) == (2, 3)
    assert pitbook("backup", tmp_path / "after.zip").returncode == 0
    for name, key_file in (("after", ""), ("before", str(book.settings.key_file))):
        with shelf.book(tmp_path / name, key_file=key_file) as restored:
            assert (
                run_command(restored.settings, "restore", tmp_path / f"{name}.zip").returncode == 0
            )
            assert verify(restored).problems == []


def test_an_accepted_key_is_trusted_for_nothing_more(book, owner, astray, stray, pitbook):
    pitbook("key", "accept", astray)
    assert public_pem(stray.public) not in pitbook("key", "--all").stdout
    seal_with(stray, book, owner)
    assert f"Seal 6 is signed by key {astray}, which is not" in verify(book).problems[0]
    with pytest.raises(KeyAwayError, match="pitbook key accept"):
        seal(book)
    assert pitbook("key", "accept", astray).returncode == 0
    assert verify(book).is_sound


def test_a_stray_seal_over_a_rewritten_log_is_not_accepted(book, owner, feed, stray, pitbook):
    edit_card(unguarded(owner), "table:BJ-1", 3)
    chain_afresh(owner, "table:BJ-1")
    seal_with(stray, book, owner)
    refused = pitbook("key", "accept", stray.public)
    assert (refused.returncode, "not as sealed" in refused.stdout) == (1, True)
    assert Keyring.read(book.settings.key_file).accepted == ()


def test_inheriting_a_stray_key_accepts_its_seals(book, astray, stray, pitbook, tmp_path):
    (tmp_path / "public.pem").write_text(public_pem(stray.public))
    assert pitbook("key", "inherit", tmp_path / "public.pem").returncode == 0
    assert verify(book).is_sound


def test_a_stray_key_that_was_inherited_in_vain_can_be_accepted(book, astray, stray, pitbook):
    inherit_keys(book.settings, [stray.public])
    assert "had been retired" in verify(book).problems[0]
    assert pitbook("key", "accept", astray).returncode == 0
    assert verify(book).is_sound


def test_a_backup_that_the_first_release_sealed_astray_restores_when_asked(book, pitbook):
    restore = ("restore", RELEASED / "backup.zip", "--key", RELEASED / "key.pem")
    refused = pitbook(*restore)
    assert refused.returncode == 1
    assert "Key 6e26e9b4094e2a4f made seals 2 to 3" in refused.stdout
    assert pitbook(*restore, "--accept-key", "6e26e9b4094e2a4f").returncode == 0
    assert verify(book).is_sound
