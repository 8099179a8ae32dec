"""Work that keeps the odds ready, so that pages and reports seldom wait for them."""

from pitbook.log.book import Job
from pitbook.odds.service import keep_all_odds
from pitbook.odds.wagers import keep_wagers

JOBS = [
    # Often, as new rules take seconds to work out and a reader would spend them itself.
    Job("keep_odds", keep_all_odds, every_seconds=15),
    Job("keep_wagers", keep_wagers, every_seconds=600),
]
