"""The job that looks for alerts to raise."""

from pitbook.alerts.detecting import detect_some
from pitbook.log.book import Job

# Programs find a job by its name, so it keeps the one under which it was released.
JOBS = [Job("keep_watch", detect_some, every_seconds=2)]
