"""The worker's part: issue what was requested, request what is due, and finish redactions."""

from pitbook.compliance.copies import remove_copies
from pitbook.compliance.issuing import ISSUE_JOB, issue_requested
from pitbook.compliance.schedule import request_due
from pitbook.log.attempts import run_counted
from pitbook.log.book import Book, Job


def _keep_schedule(book: Book) -> None:
    run_counted(book, "schedule_reports", request_due)
    issue_requested(book, retry_failed=True)


JOBS = [
    Job(ISSUE_JOB, issue_requested, every_seconds=5, counts_attempts=True),
    Job("schedule_reports", _keep_schedule, every_seconds=30, counts_attempts=True),
    Job("remove_copies", remove_copies, every_seconds=600),
]
