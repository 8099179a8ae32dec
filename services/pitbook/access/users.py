"""A user and their roles."""

from dataclasses import dataclass
from datetime import datetime

from pitbook.errors import ForbiddenError
from pitbook.log.rows import columns
from pitbook_domain.errors import Message, any_of, term

ROLES = ("feed", "operator", "cashier", "compliance", "admin")
STAFF = ("operator", "cashier", "compliance")


@dataclass(frozen=True, slots=True)
class User:
    name: str
    roles: list[str]
    # The tables, and `cage:NAME` cages, that a feed is bound to. Empty means all.
    tables: list[str]
    is_disabled: bool
    created_at: datetime
    reset_at: datetime | None

    def has(self, *roles: str) -> bool:
        return any(role in self.roles for role in roles)

    def require(self, *roles: str) -> None:
        if not self.has(*roles):
            raise ForbiddenError(
                Message("This needs the role {roles}.", roles=any_of(map(term, roles)))
            )


COLUMNS = columns(User)
