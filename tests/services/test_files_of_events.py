import json

import pytest

from pitbook.files.options import ReadOptions
from pitbook.recording import checking, importing
from pitbook.recording.checking import FileCheck
from pitbook.recording.scratch import open_scratch
from tests.support.feed import Feed


@pytest.fixture
def book_settings():
    return {"timezone": "Europe/Paris"}


@pytest.fixture
def saved(tmp_path):
    def save(events):
        path = tmp_path / "events.jsonl"
        path.write_text("".join(json.dumps(event) + "\n" for event in events))
        return path

    return save


def count(owner):
    return owner.execute("SELECT count(*) FROM events WHERE stream ^@ 'table:'").fetchone()[0]


def test_importing_again_adds_only_what_is_missing_even_without_ids(pitbook, saved, caller):
    feed = Feed()
    events = feed.open() + feed.event("chips_bought", amount="20") * 2 + feed.round("1")
    events = [{name: value for name, value in e.items() if name != "id"} for e in events]
    first = pitbook("import", saved(events[:2]), "--json")
    again = pitbook("import", saved(events), "--json")
    assert json.loads(first.stdout) == {"recorded": 2, "duplicates": 0}
    assert json.loads(again.stdout) == {"recorded": 8, "duplicates": 2}
    (drop,) = caller("cashier").all("/ledger/balances", account="table:BJ-1:drop")
    assert drop["balance"] == "40.00"


def test_a_bad_last_row_keeps_the_whole_file_out(pitbook, saved, owner):
    feed = Feed()
    events = feed.open() + [event for n in range(800) for event in feed.round(str(n))]
    done = pitbook("import", saved([*events, events[1] | {"amount": "11"}]))
    assert done.returncode == 2
    assert 'events.jsonl, row 5602, id: "e-2" is already taken' in done.stderr
    assert count(owner) == 0


def test_an_import_that_was_cut_off_is_finished_by_the_next(book, saved, owner, monkeypatch):
    for module in (checking, importing):
        monkeypatch.setattr(module, "BATCH_ROWS", 4)
    feed = Feed()
    path = saved(feed.open() + feed.round("1") + feed.round("2"))
    for batches, stored in ((2, 8), (99, 15)):
        with open_scratch() as scratch:
            FileCheck(scratch, book.calendar, book).check(path, ReadOptions(), lambda _: None)
            list(zip(range(batches), importing.record_scratch(book, scratch), strict=False))
        assert count(owner) == stored


@pytest.mark.parametrize(
    ("at", "said"),
    [
        ("2026-03-28 21:00:00", '"at":"2026-03-28T20:00:00Z"'),
        ("2026-03-29T02:30:00", "row 2, at: 2026-03-29 02:30:00 was skipped in Europe/Paris"),
        ("2026-10-25T02:30:00", "row 2, at: 2026-10-25 02:30:00 came twice in Europe/Paris"),
    ],
)
def test_a_file_may_give_local_times_that_name_one_moment(pitbook, saved, at, said):
    feed = Feed()
    events = [*feed.open(), feed.event("bet_placed", round=7, amount=5)[0] | {"at": at}]
    done = pitbook("audit", saved(events), "--json")
    assert said in done.stdout + done.stderr


def test_audit_shows_a_person_the_faulty_rounds_and_the_money(pitbook, saved):
    feed = Feed()
    events = feed.open() + feed.round("1", paid="25") + feed.round("[b]2", paid="20")
    done = pitbook("audit", saved(events))
    assert done.returncode == 1
    for text in ("round [b]2", "A♠ K♦ = 21", "Findings in 1 of 2 rounds", "5.00 underpaid"):
        assert text in done.stdout
    assert "round 1 " not in done.stdout
    assert pitbook("audit", saved(events[:9])).returncode == 0


def test_a_missing_file_gets_one_line(pitbook):
    done = pitbook("audit", "nowhere.jsonl")
    assert (done.returncode, done.stderr.count("\n")) == (2, 1)
    assert "nowhere.jsonl" in done.stderr
