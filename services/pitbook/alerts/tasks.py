"""The job that watches the floor."""

from pitbook.alerts.watching import keep_watch
from pitbook.log.book import Job

JOBS = [Job("keep_watch", keep_watch, every_seconds=2)]
