"""The feed's upkeep. Readers place changes themselves, so none waits for these jobs."""

from pitbook.changes.placing import forget_old_changes, place
from pitbook.changes.stale_reports import announce_stale
from pitbook.log.book import Job

JOBS = [
    Job("place_changes", place, every_seconds=5),
    Job("announce_stale_reports", announce_stale, every_seconds=5),
    Job("forget_old_changes", forget_old_changes, every_seconds=3600),
]
