"""The job that applies large amendments."""

from pitbook.amendments.applying import JOB, apply_approved
from pitbook.log.book import Job

JOBS = [Job(JOB, apply_approved, every_seconds=5, counts_attempts=True)]
