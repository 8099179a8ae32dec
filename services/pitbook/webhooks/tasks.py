"""The job that keeps a courier at each endpoint."""

from pitbook.log.book import Job
from pitbook.webhooks.delivering import DELIVER_JOB, start_couriers

# It is one statement, so its runs are not worth counting.
JOBS = [Job(DELIVER_JOB, start_couriers, every_seconds=1, counts_attempts=True)]
