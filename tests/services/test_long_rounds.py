"""A round's cost is linear in its events, however they come. Work is counted, and never timed."""

from datetime import timedelta
from itertools import chain

import pytest

from pitbook.documents import pdf
from pitbook.integrity.signed_pdf import attachment_of
from pitbook.integrity.verifying import verify
from pitbook.log import checkpoints, filling, long_topics
from pitbook.log.checkpoints import backlog, catch_up, work_a_shift
from pitbook.log.rebuilding import rebuild
from pitbook.rounds import settlements, settling
from tests.support.auditing import assert_sound
from tests.support.feed import Feed

PAGE = 20
EVENTS = 600


@pytest.fixture(autouse=True)
def _small_batches(monkeypatch):
    monkeypatch.setattr(checkpoints, "BATCH_EVENTS", PAGE)
    monkeypatch.setattr(checkpoints, "_ARRIVING_SECONDS", 0)
    monkeypatch.setattr("pitbook.integrity.chain.BATCH_EVENTS", PAGE)
    monkeypatch.setattr(filling, "PAGE_EVENTS", PAGE)
    for module in (long_topics, settling):
        monkeypatch.setattr(module, "LONG_EVENTS", 9)
    # As if the sender never paused.
    for name in ("_PUT_OFF", "_SILENCE"):
        monkeypatch.setattr(long_topics, name, timedelta(hours=1))


@pytest.fixture
def reckoned(monkeypatch):
    """The size of each dossier that is reckoned."""
    sizes, reckon = [], settlements.reckon

    def counting(dossier, *rest):
        sizes.append(len(dossier.events))
        return reckon(dossier, *rest)

    monkeypatch.setattr(settlements, "reckon", counting)
    return sizes


@pytest.fixture
def feed(play):
    feed = Feed()
    play(feed.open())
    return feed


def bets(feed, count, rounds="1"):
    """The rounds take turns."""
    names = (rounds[number % len(rounds)] for number in range(count))
    placed = (feed.event("bet_placed", round=n, box=1, player="p-1", amount="1") for n in names)
    return list(chain.from_iterable(placed))


@pytest.mark.parametrize("rounds", ["1", "12"])
def test_what_has_arrived_is_reckoned_once_by_settling_rebuild_and_verify(
    book, caller, feed, reckoned, rounds
):
    caller("feed").send(bets(feed, EVENTS, rounds))
    for work in (catch_up, lambda book: list(rebuild(book)), verify):
        reckoned.clear()
        work(book)
        assert sum(reckoned) == EVENTS


def test_a_batch_ends_within_a_page_of_a_long_round(book, caller, feed):
    caller("feed").send(bets(feed, 5 * PAGE + 1) + bets(feed, 5 * PAGE, "2"))
    work_a_shift(book, seconds=0)
    assert backlog(book).events == 4 * PAGE + 1


def test_batches_grow_with_a_round_that_comes_in_many_requests(book, caller, feed, reckoned):
    for _ in range(EVENTS // 15):
        caller("feed").send(bets(feed, 15))
        work_a_shift(book, seconds=60)
    assert reckoned == [15, 30, 60, 120, 240, 480]
    assert not work_a_shift(book, seconds=60)
    caller("feed").settle()
    assert reckoned[-1] == EVENTS
    assert_sound(book)


@pytest.mark.parametrize("limit", ["_PUT_OFF", "_SILENCE"])
def test_a_worker_waits_neither_long_nor_for_a_silent_sender(
    book, caller, play, feed, monkeypatch, limit
):
    for count in (15, 15):
        play(bets(feed, count))
    other = Feed("BJ-2")
    caller("feed").send(bets(feed, 1) + other.open() + other.round("1"))
    assert (work_a_shift(book, seconds=60), backlog(book).events) == (False, 1)
    monkeypatch.setattr(long_topics, limit, timedelta())
    assert (work_a_shift(book, seconds=60), backlog(book).events) == (True, 0)


@pytest.mark.slow
def test_typst_is_given_no_more_to_parse_or_lay_out_for_a_longer_round(
    caller, play, feed, monkeypatch
):
    monkeypatch.setattr("pitbook.evidence.round_section.MAX_ROWS", 10)
    monkeypatch.setattr("pitbook.evidence.round_section._first.__defaults__", (10,))
    given, compile = [], pdf._compile

    def noting(files, timestamp, inputs=None):
        if inputs:
            given.append(sum(map(len, files.values())) + len(inputs["data"]))
        return compile(files, timestamp, inputs)

    monkeypatch.setattr(pdf, "_compile", noting)
    for round, count in (("1", 30), ("2", 300)):
        play(bets(feed, count, round) + feed.round(round))
        answer = caller("operator").get(f"/tables/BJ-1/rounds/{round}/evidence", format="pdf")
        assert attachment_of(answer.data).count(b'"type":"bet_placed"') >= count
    assert given[1] < 1.05 * given[0]
