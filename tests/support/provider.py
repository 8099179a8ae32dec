"""A real OpenID provider on loopback."""

import threading
import warnings
from contextlib import contextmanager
from datetime import timedelta

import flask
import requests
from werkzeug.serving import WSGIRequestHandler, make_server

with warnings.catch_warnings():
    warnings.simplefilter("ignore")
    import oidc_provider_mock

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
        yield Provider(f"http://127.0.0.1:{server.server_port}", token_requests)
    finally:
        server.shutdown()
        thread.join()
        server.server_close()
