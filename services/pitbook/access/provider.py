"""The identity provider, as the settings describe it."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from urllib.parse import urlsplit

from pitbook.access.users import ROLES
from pitbook.errors import InvalidError
from pitbook.settings import Settings

_LOOPBACK = ("localhost", "127.0.0.1", "::1")
_PEOPLES_ROLES = [role for role in ROLES if role != "feed"]


@dataclass(frozen=True)
class Provider:
    issuer: str
    client_id: str
    client_secret: str = field(repr=False)
    scopes: str
    name_claim: str
    groups_claim: str
    groups_of_role: Mapping[str, set[str]]

    def roles_of(self, groups: Collection[str]) -> list[str]:
        return [role for role in ROLES if self.groups_of_role.get(role, set()) & set(groups)]


def provider_of(settings: Settings) -> Provider | None:
    issuer = settings.text("oidc_issuer")
    if not issuer:
        return None
    if not is_protected(issuer):
        raise settings.refusal("oidc_issuer", "Give the provider's https address.")
    if not settings.text("oidc_client_id"):
        raise InvalidError("PITBOOK_OIDC_ISSUER needs PITBOOK_OIDC_CLIENT_ID.")
    scopes = settings.text("oidc_scopes", "openid profile email").replace(",", " ").split()
    return Provider(
        issuer.rstrip("/"),
        settings.text("oidc_client_id"),
        settings.text("oidc_client_secret"),
        " ".join(dict.fromkeys(["openid", *scopes])),
        settings.text("oidc_name_claim", "preferred_username"),
        settings.text("oidc_groups_claim", "groups"),
        _groups_of_role(settings),
    )


def is_protected(address: str) -> bool:
    """Whether what is sent there is encrypted, or stays on this machine."""
    try:
        parts = urlsplit(address)
    except ValueError:
        return False
    return parts.scheme == "https" or (parts.scheme == "http" and parts.hostname in _LOOPBACK)


def _groups_of_role(settings: Settings) -> dict[str, set[str]]:
    found: dict[str, set[str]] = {}
    for pair in settings.text("oidc_roles").split(","):
        group, _, role = (part.strip() for part in pair.rpartition("="))
        if not group or role.lower() not in _PEOPLES_ROLES:
            advice = f"Give GROUP=ROLE, with commas between. Roles: {', '.join(_PEOPLES_ROLES)}."
            raise settings.refusal("oidc_roles", advice)
        found.setdefault(role.lower(), set()).add(group)
    return found
