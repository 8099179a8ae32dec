"""A real OpenID provider on loopback."""

import threading
import time
import warnings
from contextlib import contextmanager
from datetime import timedelta
from operator import attrgetter

import flask
import pytest
import requests
from authlib.integrations.flask_oauth2 import AuthorizationServer
from authlib.integrations.flask_oauth2.requests import FlaskOAuth2Request
from werkzeug.serving import WSGIRequestHandler, make_server

with warnings.catch_warnings():
    warnings.simplefilter("ignore")
    import oidc_provider_mock
    from oidc_provider_mock import _app as its

# The provider uses parts of Authlib that are deprecated. Pitbook's own warnings still fail.
ITS_WARNINGS = ("ignore::DeprecationWarning:oidc_provider_mock", "ignore:::authlib")


class _Quiet(WSGIRequestHandler):
    def log(self, *_arguments):
        pass


class Provider:
    def __init__(self, url, token_requests):
        self.url, self.token_requests = url, token_requests
        self.settings = {
            "oidc_issuer": url,
            "oidc_client_id": "pitbook",
            "oidc_client_secret": "known to both",
            "oidc_roles": "Pit bosses=operator, cage=cashier, cage=auditor",
        }

    def knows(self, subject, **claims):
        assert self._ask("PUT", f"{self.url}/users/{subject}", json=claims).status_code == 204

    def answer(self, address, **form):
        """What a person does on the provider's page. Gives where it sends them back to."""
        assert address.startswith(self.url)
        return self._ask("POST", address, data=form).headers["Location"]

    def _ask(self, method, url, **body):
        with requests.Session() as session:
            session.trust_env = False
            return session.request(method, url, allow_redirects=False, timeout=30, **body)


@contextmanager
def _on_todays_authlib():
    """oidc-provider-mock 0.3.4 gives its key and claims by hooks that Authlib 1.10 has renamed.

    Only the provider's side is touched, and none of its checks.
    """

    def claims(grant, _client):
        config = grant.get_jwt_config(None)
        return {"iss": config["iss"], "exp": int(time.time()) + config["exp"]}

    def keys(*_arguments):
        return {"keys": [its.storage.jwk.as_dict(is_private=True)]}

    with pytest.MonkeyPatch.context() as patch:
        for name in ("redirect_uri", "data"):
            moved = property(attrgetter(f"payload.{name}"))
            patch.setattr(FlaskOAuth2Request, name, moved, raising=False)
        patch.setattr(its.OpenIDCode, "get_client_claims", claims)
        patch.setattr(AuthorizationServer, "resolve_jwks", keys)
        yield


@contextmanager
def running_provider(token_life=timedelta(hours=1)):
    app = oidc_provider_mock.app(require_nonce=True, access_token_max_age=token_life)
    token_requests = []

    @app.before_request
    def note():
        if flask.request.path == "/oauth2/token":
            token_requests.append(flask.request.form.to_dict())

    server = make_server("127.0.0.1", 0, app, request_handler=_Quiet)
    thread = threading.Thread(target=server.serve_forever, args=(0.02,))
    thread.start()
    try:
        with _on_todays_authlib():
            yield Provider(f"http://127.0.0.1:{server.server_port}", token_requests)
    finally:
        server.shutdown()
        thread.join()
        server.server_close()
