"""When workers are woken, and when they stop, so that a busy floor keeps its cores."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest
from redis import Redis

from pitbook.log import nudging
from pitbook.log.checkpoints import backlog, work_a_shift
from pitbook.log.nudging import Nudger
from pitbook.log.projector import Projector
from tests.support.feed import Feed
from tests.support.service import until


@pytest.fixture
def queue(redis_url, monkeypatch):
    """`queue(name)` takes what was sent there, as a worker would, and gives how much it was."""
    monkeypatch.setattr(nudging, "_UNHURRIED_SECONDS", 3600)
    with Redis.from_url(redis_url) as client:
        client.flushall()
        yield (
            lambda name: client.llen(name) and client.pipeline().llen(name).flushall().execute()[0]
        )


def test_nudges_that_can_wait_are_gathered_and_one_that_cannot_overtakes_them(redis_url, queue):
    with closing(Nudger(redis_url)) as nudger:
        nudger.nudge("job", "here", can_wait=True)
        assert until(lambda: queue("here")) == 1
        nudger.nudge("job", "here", can_wait=True)
        # They go in order, so the one before would be there by now.
        nudger.nudge("marker", "there")
        with Redis.from_url(redis_url) as client:
            until(lambda: client.llen("there"))
        assert queue("here") == 0
        nudger.nudge("job", "here")
        assert until(lambda: queue("here")) == 1


def test_a_nudge_that_is_waiting_goes_out_on_closing(redis_url, queue):
    with closing(Nudger(redis_url)) as nudger:
        nudger.nudge("job", "here", can_wait=True)
        until(lambda: queue("here"))
        nudger.nudge("job", "here", can_wait=True)
    assert queue("here") == 1


def test_a_nudge_that_waits_goes_by_itself(redis_url, queue, monkeypatch):
    monkeypatch.setattr(nudging, "_UNHURRIED_SECONDS", 0.3)
    with closing(Nudger(redis_url)) as nudger:
        for _ in range(2):
            nudger.nudge("job", "here", can_wait=True)
            assert until(lambda: queue("here")) == 1


def test_only_a_rounds_end_hurries_the_worker(book, caller, monkeypatch):
    feed, sender, hurried = Feed(), caller("feed"), []
    monkeypatch.setattr(book, "nudge", lambda *_, can_wait: hurried.append(not can_wait))
    sender.send(feed.open() + feed.deal("1"))
    for event in feed.finish("1"):
        sender.send([event])
    sender.send(feed.round("2"))
    sender.send(feed.deal("3") + feed.event("round_voided", round="3", reason="Misdeal"))
    assert hurried == [False, False, True, True, True]


@pytest.mark.parametrize(("table", "left"), [("BJ-1", 0), ("BJ-2", 1)])
def test_a_shift_goes_round_again_only_for_streams_that_it_held(book, caller, table, left):
    """An event arrives while the first batch is being projected."""
    feeds, sender = {name: Feed(name) for name in ("BJ-1", "BJ-2")}, caller("feed")
    sender.send(feeds["BJ-1"].open())
    arriving = [feeds[table].event("table_opened", currency="EUR")]

    def meanwhile(_connection, _batches):
        with ThreadPoolExecutor(1) as thread:
            thread.submit(sender.send, arriving.pop() if arriving else []).result()

    book.projectors = [*book.projectors, Projector(("table:",), (), meanwhile, is_deferred=True)]
    assert work_a_shift(book, seconds=3600)
    assert backlog(book).events == left


def test_a_shift_says_when_its_time_ran_out(book, caller, monkeypatch):
    monkeypatch.setattr("pitbook.log.checkpoints.BATCH_EVENTS", 5)
    feed = Feed()
    caller("feed").send(feed.open() + feed.round("1"))
    assert not work_a_shift(book, seconds=0)
    assert backlog(book).events == feed.count - 5
