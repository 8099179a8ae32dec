"""A user and their roles."""

import unicodedata
from dataclasses import dataclass
from datetime import UTC, date, datetime

from pitbook.errors import ForbiddenError
from pitbook.log.rows import columns
from pitbook_domain.errors import Message, any_of, term

ROLES = ("feed", "operator", "cashier", "compliance", "admin", "auditor")
STAFF = ("operator", "cashier", "compliance")
# In SQL, of a row of `users`.
HAS_ACCESS = "NOT is_disabled AND (expires_at IS NULL OR expires_at > now())"


@dataclass(frozen=True, slots=True)
class User:
    name: str
    roles: list[str]
    # The tables, and `cage:NAME` cages, that a feed is bound to. Empty means all.
    tables: list[str]
    is_disabled: bool
    created_at: datetime
    reset_at: datetime | None
    # The last day of access, and the moment at which that day ends.
    last_day: date | None = None
    expires_at: datetime | None = None
    # An admin was shown the password and the token, so neither proves who is using it.
    is_provisional: bool = False
    has_second_factor: bool = False
    # How the identity provider names a user who signs in through it.
    subject: str | None = None

    @property
    def is_expired(self) -> bool:
        return self.expires_at is not None and self.expires_at <= datetime.now(UTC)

    @property
    def has_access(self) -> bool:
        return not (self.is_disabled or self.is_expired)

    def has(self, *roles: str) -> bool:
        return any(role in self.roles for role in roles)

    def require(self, *roles: str) -> None:
        if not self.has(*roles):
            raise ForbiddenError(
                Message("This needs the role {roles}.", roles=any_of(map(term, roles)))
            )


COLUMNS = columns(User)


def name_key(name: str) -> str:
    """The same for names that differ only by letter case or Unicode form."""
    return unicodedata.normalize("NFKC", unicodedata.normalize("NFKC", name).casefold())
