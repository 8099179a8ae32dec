"""Housekeeping for sign-ins."""

from pitbook.access.sign_ins import forget_ended
from pitbook.log.book import Job

JOBS = [Job("forget_sign_ins", forget_ended, every_seconds=3600)]
