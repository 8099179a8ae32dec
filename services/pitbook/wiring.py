"""The one table of what each capability offers. A part is imported only when it is asked for."""

from collections.abc import Iterator, Sequence
from importlib import import_module
from importlib.util import find_spec
from pkgutil import resolve_name
from typing import Any

from pitbook.log.book import Job
from pitbook.log.projector import Projector

# Each kind of part, as the capability's file and the name in it.
_EVENTS = "events:"
_ROUTES = "api:routes"
_JOBS = "tasks:JOBS"
_PROJECTORS = "projection:PROJECTORS"
_FOLLOWERS = "projection:FOLLOWERS"

# From the bottom up, which is also the order in which projections follow a batch.
_PARTS: dict[str, tuple[str, ...]] = {
    "log": (_JOBS,),
    "web": (_ROUTES, _JOBS),
    "access": (_EVENTS, _ROUTES, _JOBS, _PROJECTORS),
    "recording": (
        _EVENTS,
        _ROUTES,
    ),
    "rounds": (_ROUTES, _FOLLOWERS),
    "ledger": (_ROUTES, _FOLLOWERS),
    "amendments": (_EVENTS, _ROUTES, _JOBS, _PROJECTORS, _FOLLOWERS),
    "integrity": (_EVENTS, _JOBS),
    "odds": (_ROUTES, _JOBS),
    "tables": (_EVENTS,),
    "cashier.payouts": (_EVENTS, _ROUTES),
    "cashier.counts": (_ROUTES, _FOLLOWERS),
    "cashier.reconciliation": (_EVENTS, _ROUTES, _JOBS, _PROJECTORS),
    "disputes": (_EVENTS, _ROUTES, _PROJECTORS),
    "evidence": (_EVENTS, _ROUTES),
    "alerts": (_EVENTS, _ROUTES, _JOBS, _PROJECTORS),
    "players": (_EVENTS, _ROUTES, _PROJECTORS, _FOLLOWERS),
    "compliance": (_EVENTS, _ROUTES, _JOBS, _PROJECTORS),
    "player_statement": (_EVENTS, _ROUTES),
    "periods": (_EVENTS, _ROUTES),
    "changes": (_ROUTES, _JOBS, _PROJECTORS, _FOLLOWERS),
    "webhooks": (_EVENTS, _ROUTES, _JOBS),
    "running": (_ROUTES,),
}
CAPABILITIES = tuple(_PARTS)


def listed(part: str) -> Iterator[Any]:
    """That part of each capability that the table says has one."""
    having = [capability for capability, parts in _PARTS.items() if part in parts]
    if not having:
        raise LookupError(f"No capability offers {part}.")
    return (resolve_name(f"pitbook.{capability}.{part}") for capability in having)


def offered(file: str, name: str) -> Iterator[Any]:
    """For programs: each value `name` in a capability's `file`. Pitbook itself asks the table."""
    for capability in CAPABILITIES:
        module = f"pitbook.{capability}.{file}"
        if find_spec(module) and hasattr(found := import_module(module), name):
            yield getattr(found, name)


def routes() -> list[Any]:
    return list(listed(_ROUTES))


def projectors() -> Sequence[Projector]:
    from pitbook.rounds.settling import play_projector

    # Importing an event enters it in the catalogue, which must be whole before the log is read.
    list(listed(_EVENTS))
    followers = [one for some in listed(_FOLLOWERS) for one in some]
    others = [one for some in listed(_PROJECTORS) for one in some]
    return [play_projector(followers), *others]


def jobs() -> list[Job]:
    return [job for some in listed(_JOBS) for job in some]
