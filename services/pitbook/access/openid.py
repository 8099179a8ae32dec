"""OpenID Connect's code flow. The state, nonce and PKCE verifier wait in the browser's cookie."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any

import structlog
from authlib.common.errors import AuthlibBaseError
from authlib.integrations.flask_client import FlaskIntegration, FlaskOAuth2App
from requests import RequestException
from werkzeug.wrappers import Response

from pitbook.access.provider import Provider, is_protected
from pitbook.errors import UnauthenticatedError, UnavailableError
from pitbook_domain.errors import Message

TIMEOUT_SECONDS = 10
CLOCK_LEEWAY_SECONDS = 60
_ENDPOINTS = ("authorization_endpoint", "token_endpoint", "jwks_uri")


def send_to_provider(provider: Provider, way_back: str) -> Response:
    with _talking():
        return _client(provider).authorize_redirect(way_back)


def claims_brought_back(provider: Provider) -> Mapping[str, Any]:
    """Who the provider says that this browser is, from an ID token that was checked."""
    with _talking():
        client = _client(provider)
        token = client.authorize_access_token(
            claims_options={"aud": {"essential": True, "values": [provider.client_id]}},
            leeway=CLOCK_LEEWAY_SECONDS,
        )
        if "id_token" not in token:
            raise AuthlibBaseError("no_id_token")
        claims = dict(token["userinfo"])
        is_whole = {provider.name_claim, provider.groups_claim} <= claims.keys()
        if is_whole or not is_protected(client.server_metadata.get("userinfo_endpoint", "")):
            return claims
        return dict(client.userinfo(token=token)) | claims


def _client(provider: Provider) -> FlaskOAuth2App:
    """Made for each sign-in, so that it has the keys that the provider publishes now."""
    client = FlaskOAuth2App(
        FlaskIntegration("provider"),
        "provider",
        client_id=provider.client_id,
        client_secret=provider.client_secret or None,
        server_metadata_url=f"{provider.issuer}/.well-known/openid-configuration",
        client_kwargs={
            "scope": provider.scopes,
            "code_challenge_method": "S256",
            "default_timeout": TIMEOUT_SECONDS,
        },
    )
    about = client.load_server_metadata()
    if str(about.get("issuer")).rstrip("/") != provider.issuer:
        raise AuthlibBaseError("other_issuer")
    if not all(is_protected(str(about.get(endpoint))) for endpoint in _ENDPOINTS):
        raise AuthlibBaseError("endpoint_without_https")
    return client


@contextmanager
def _talking() -> Iterator[None]:
    """The service's log gets the kind of failure, and never a code or a token."""
    try:
        yield
    except RequestException as error:
        structlog.get_logger().warning("provider_unavailable", cause=type(error).__name__)
        raise UnavailableError(
            Message("The identity provider does not answer. Try again in a moment.")
        ) from None
    except AuthlibBaseError as error:
        structlog.get_logger().warning("provider_refused", cause=str(error.error)[:80])
        raise UnauthenticatedError(
            Message("The identity provider did not confirm who you are. Start again.")
        ) from None
