"""Where the service runs, in which processes, and how far behind it is."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import TypedDict

from psycopg.conninfo import conninfo_to_dict, make_conninfo

from pitbook.log.checkpoints import Backlog
from pitbook_ops.embedded import server_process
from pitbook_ops.supervisor import part


class StatusAnswer(TypedDict):
    url: str | None
    database_url: str
    redis_url: str | None
    backlog: int
    failing: dict[str, str]
    pids: dict[str, list[int]]
    key_problem: str | None


@dataclass(frozen=True)
class Status:
    data: Path
    url: str | None
    database_url: str
    redis_url: str | None
    backlog: Backlog
    key_problem: str | None = None

    def pids(self) -> dict[str, list[int]]:
        """The API and each worker are a parent, listed first, and the processes that it forked."""
        servers = {name: server_process(self.data, name).pid for name in ("postgres", "redis")}
        return {
            "api": part(self.data, "api").pids(),
            "worker": part(self.data, "settle").pids() + part(self.data, "jobs").pids(),
            **{name: [pid] if pid else [] for name, pid in servers.items()},
        }

    def as_json(self) -> StatusAnswer:
        return {
            "url": self.url,
            "database_url": self.database_url,
            "redis_url": self.redis_url,
            "backlog": self.backlog.events,
            "failing": self.backlog.failing,
            "pids": self.pids(),
            "key_problem": self.key_problem,
        }

    def in_words(self) -> Iterator[str]:
        if self.url:
            yield f"Pitbook is running at {self.url}"
        else:
            yield "`pitbook up` is not running on this data folder."
        rows = {
            "data": str(self.data),
            "database": _without_password(self.database_url),
            "backlog": f"{self.backlog.events:,} events",
        }
        pids = self.pids() | {"scheduler": part(self.data, "scheduler").pids()}
        rows |= {name: f"pid {', '.join(map(str, some))}" for name, some in pids.items() if some}
        yield from (f"  {name:<10} {value}" for name, value in rows.items())
        for stream, cause in self.backlog.failing.items():
            failing = f"Settling fails on {stream}" if ":" in stream else f"Work fails on {stream}"
            yield f"{failing} ({cause}); the worker's log says where."
        if self.key_problem:
            yield self.key_problem


def _without_password(url: str) -> str:
    parts = conninfo_to_dict(url)
    return make_conninfo("", **{k: v for k, v in parts.items() if "password" not in k})
