"""The Redis URL, read once by redis-py's rules, and spelt again for Celery, which has others."""

import re
from typing import Any
from urllib.parse import parse_qs, quote, urlsplit

from redis.connection import parse_url

from pitbook.errors import InvalidError

_CREDENTIALS = ("db", "username", "password")
# Those that both libraries take.
_TUNING = (
    *("socket_timeout", "socket_connect_timeout", "socket_keepalive"),
    *("health_check_interval", "retry_on_timeout", "max_connections", "client_name"),
)


class RedisAddress:
    def __init__(self, url: str) -> None:
        """Refuses a URL that cannot work. No message quotes it, since it may hold a password."""
        try:
            self._parts: dict[str, Any] = parse_url(url)  # type: ignore[no-untyped-call]
        except ValueError as error:
            if named := re.match(r"Invalid value for [`'](\w+)", str(error)):
                raise _refusal(f"has a bad value for {named[1]}") from None
            raise _refusal("is no redis://, rediss:// or unix:// URL") from None
        scheme, _, path, query, _ = urlsplit(url)
        self._scheme = scheme
        if scheme == "unix" and not path:
            raise _refusal("names no socket")
        if scheme != "unix" and not re.fullmatch(r"/?\d*/?", path):
            raise _refusal("has a path that is no database's number")
        tls = (name for name in self._parts if name.startswith("ssl_") and scheme == "rediss")
        if not set(parse_qs(query)) <= {*_CREDENTIALS, *_TUNING, *tls}:
            known = ", ".join((*_CREDENTIALS, *_TUNING))
            raise _refusal(f"has an unknown option. It takes {known} and, for rediss, ssl_…")

    @property
    def celery_url(self) -> str:
        user, password = (quote(self._parts.get(n, ""), safe="") for n in ("username", "password"))
        who, db = f"{user}:{password}@" if user or password else "", self._parts.get("db", 0)
        if self._scheme == "unix":
            return f"redis+socket://{who}{quote(self._parts['path'])}?virtual_host={db}"
        host = self._parts.get("host", "localhost")
        host = f"[{host}]" if ":" in host else host
        return f"redis://{who}{host}:{self._parts.get('port', 6379)}/{db}"

    @property
    def tuning(self) -> dict[str, Any]:
        return {name: self._parts[name] for name in _TUNING if name in self._parts}

    @property
    def tls(self) -> dict[str, Any] | None:
        """The certificate is checked unless the URL says not to. Celery's default is not to."""
        given = {name: value for name, value in self._parts.items() if name.startswith("ssl_")}
        return {"ssl_cert_reqs": "required", **given} if self._scheme == "rediss" else None


def _refusal(cause: str) -> InvalidError:
    return InvalidError(f"PITBOOK_REDIS_URL {cause}.")
