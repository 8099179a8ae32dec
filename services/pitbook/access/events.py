"""What is logged of users and their sign-ins. No event holds a secret."""

from msgspec import UNSET, UnsetType

from pitbook.access.trail import TRAIL, TrailEvent
from pitbook_domain.catalogue import StaffEvent

USERS = "users"


class UserEvent(StaffEvent):
    STREAMS = (USERS, TRAIL)

    name: str


class UserAdded(UserEvent, tag="user_added"):
    roles: list[str]
    tables: list[str]
    provisional: bool | UnsetType = UNSET


class UserDisabled(UserEvent, tag="user_disabled"):
    pass


class UserEnabled(UserEvent, tag="user_enabled"):
    pass


class UserReset(UserEvent, tag="user_reset"):
    provisional: bool | UnsetType = UNSET


class RolesChanged(UserEvent, tag="roles_changed"):
    before: list[str]
    roles: list[str]
    tables: list[str]
    provisional: bool | UnsetType = UNSET


class ExpiryChanged(UserEvent, tag="expiry_changed"):
    last_day: str | None
    expires_at: str | None


class UserLinked(UserEvent, tag="user_linked"):
    issuer: str
    subject: str


class PasswordChanged(UserEvent, tag="password_changed"):
    pass


class SecondFactorAdded(UserEvent, tag="second_factor_added"):
    pass


class SecondFactorRemoved(UserEvent, tag="second_factor_removed"):
    pass


class TokenReplaced(TrailEvent, tag="token_replaced"):
    name: str


class RecoveryCodeUsed(TrailEvent, tag="recovery_code_used"):
    name: str


class SignedIn(TrailEvent, tag="signed_in"):
    name: str
    address: str


class SignInFailed(TrailEvent, tag="sign_in_failed"):
    name: str | None
    address: str


class CodeRefused(TrailEvent, tag="code_refused"):
    name: str
    address: str


class SignedOut(TrailEvent, tag="signed_out"):
    name: str
