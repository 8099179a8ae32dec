"""Work that keeps the odds ready, so that pages and reports seldom wait for them."""

from pitbook.log.book import Book, Job
from pitbook.odds.service import keep_all_odds
from pitbook.odds.wagers import keep_wagers


def _keep_ready(book: Book) -> None:
    keep_all_odds(book)
    keep_wagers(book)


JOBS = [Job("keep_odds_ready", _keep_ready, every_seconds=600)]
