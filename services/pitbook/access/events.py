"""What is logged of users and their sign-ins."""

from pitbook.access.trail import TRAIL, TrailEvent
from pitbook_domain.catalogue import StaffEvent

USERS = "users"


class UserEvent(StaffEvent):
    STREAMS = (USERS, TRAIL)

    name: str


class UserAdded(UserEvent, tag="user_added"):
    roles: list[str]
    tables: list[str]


class UserDisabled(UserEvent, tag="user_disabled"):
    pass


class UserReset(UserEvent, tag="user_reset"):
    pass


class RolesChanged(UserEvent, tag="roles_changed"):
    before: list[str]
    roles: list[str]
    tables: list[str]


class SignedIn(TrailEvent, tag="signed_in"):
    name: str
    address: str


class SignInFailed(TrailEvent, tag="sign_in_failed"):
    name: str | None
    address: str


class SignedOut(TrailEvent, tag="signed_out"):
    name: str
