"""A seeded casino: real shoes, patrons who play basic strategy, and dealers who sometimes err."""

from pitbook_domain.simulation.floor import dealt_rounds, events_of, interleave, simulate
from pitbook_domain.simulation.plan import (
    BY_THE_BOOK,
    NO_ERRORS,
    ONLINE_HABITS,
    USUAL_ERRORS,
    ErrorRates,
    Faults,
    Habits,
    Sitting,
    TablePlan,
    WireEvent,
)

__all__ = [
    "BY_THE_BOOK",
    "NO_ERRORS",
    "ONLINE_HABITS",
    "USUAL_ERRORS",
    "ErrorRates",
    "Faults",
    "Habits",
    "Sitting",
    "TablePlan",
    "WireEvent",
    "dealt_rounds",
    "events_of",
    "interleave",
    "simulate",
]
