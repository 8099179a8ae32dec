"""The one table of what each capability offers. A part is imported only when it is asked for."""

from collections.abc import Iterator, Sequence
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
    "access": (_EVENTS, _JOBS, _PROJECTORS),
    "recording": (_ROUTES,),
    "rounds": (_ROUTES, _FOLLOWERS),
    "ledger": (_ROUTES, _FOLLOWERS),
    "amendments": (_EVENTS, _ROUTES, _JOBS, _PROJECTORS, _FOLLOWERS),
    "integrity": (_EVENTS, _JOBS),
    "odds": (_ROUTES, _JOBS),
    "cashier.payouts": (_EVENTS, _ROUTES),
    "cashier.counts": (_ROUTES, _FOLLOWERS),
    "cashier.reconciliation": (_EVENTS, _ROUTES, _JOBS, _PROJECTORS),
    "disputes": (_EVENTS, _ROUTES, _PROJECTORS),
    "evidence": (_EVENTS, _ROUTES),
    "alerts": (_EVENTS, _ROUTES, _JOBS, _PROJECTORS),
    "compliance": (_EVENTS, _ROUTES, _JOBS, _PROJECTORS),
    "running": (_ROUTES,),
}
CAPABILITIES = tuple(_PARTS)


def offered(file: str, name: str) -> Iterator[Any]:
    """The value `name` in `file` of each capability that the table says has one."""
    part = f"{file}:{name}"
    having = [capability for capability, parts in _PARTS.items() if part in parts]
    if not having:
        raise LookupError(f"No capability offers {name} in {file}.py.")
    return (resolve_name(f"pitbook.{capability}.{part}") for capability in having)


def projectors() -> Sequence[Projector]:
    from pitbook.rounds.settling import play_projector

    # Importing an event enters it in the catalogue, which must be whole before the log is read.
    list(offered("events", ""))
    followers = [one for some in offered("projection", "FOLLOWERS") for one in some]
    others = [one for some in offered("projection", "PROJECTORS") for one in some]
    return [play_projector(followers), *others]


def jobs() -> list[Job]:
    return [job for some in offered("tasks", "JOBS") for job in some]
