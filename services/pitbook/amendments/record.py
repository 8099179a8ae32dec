"""The names of an amendment's events, for the evidence pack."""

from pitbook.amendments import events
from pitbook_domain.catalogue import type_of

AMENDMENTS = events.AMENDMENTS
PROPOSED = type_of(events.AmendmentProposed)
APPROVED = type_of(events.AmendmentApproved)
REJECTED = type_of(events.AmendmentRejected)
