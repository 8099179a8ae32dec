"""Housekeeping for the API."""

from pitbook.log.book import Job
from pitbook.web.idempotency import forget_old_keys

JOBS = [Job("forget_old_keys", forget_old_keys, every_seconds=3600)]
