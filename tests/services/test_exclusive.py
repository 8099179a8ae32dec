from concurrent.futures import ThreadPoolExecutor

import pytest

from pitbook.log.exclusive import exclusive
from tests.support.service import until


def is_free(book, job):
    def try_it():
        with exclusive(book, job, wait=False) as is_ours:
            return is_ours

    with ThreadPoolExecutor(1) as another:
        return another.submit(try_it).result()


def test_a_job_is_held_across_its_commits_and_holds_no_other(book):
    with exclusive(book, "reports") as is_ours:
        with book.transaction():
            pass
        assert (is_ours, is_free(book, "reports"), is_free(book, "odds")) == (True, False, True)
    assert is_free(book, "reports")


def test_inside_a_transaction_a_job_is_held_until_the_commit(book):
    with book.transaction():
        with exclusive(book, "seal"):
            pass
        assert not is_free(book, "seal")
    assert is_free(book, "seal")


def test_a_job_that_fails_is_free_again(book):
    with pytest.raises(ZeroDivisionError), exclusive(book, "reports"):
        raise ZeroDivisionError
    assert is_free(book, "reports")


def test_one_that_waits_gets_the_job_when_the_holder_is_done(book, owner):
    def wait_for_it():
        with exclusive(book, "reports") as is_ours:
            return is_ours

    waits = """
        SELECT FROM pg_locks JOIN pg_database ON oid = database
        WHERE NOT granted AND datname = current_database()
    """
    with ThreadPoolExecutor(1) as another:
        with exclusive(book, "reports"):
            waiting = another.submit(wait_for_it)
            until(lambda: owner.execute(waits).rowcount)
            assert not waiting.done()
        assert waiting.result()
