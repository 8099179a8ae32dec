"""A reader of the console without a browser: it keeps its cookies and sends its CSRF token."""

import re
from html import unescape


class Reader:
    def __init__(self, app, user=None, language="en"):
        self.client = app.test_client()
        self.client.environ_base |= {"HTTP_ACCEPT_LANGUAGE": language, "HTTP_ACCEPT": "text/html"}
        self._token = None
        if user is not None:
            assert self.sign_in(user.name, user.password).status_code == 303

    def sign_in(self, name, password, **more):
        answer = self.post("/sign-in", name=name, password=password, **more)
        self._token = None
        return answer

    def get(self, path, headers=None, **query):
        return self.client.get(path, query_string=query or None, headers=headers, buffered=True)

    def post(self, path, **fields):
        if self._token is None:
            self._token = re.search('"csrf_token" value="(.*?)"', self.get("/sign-in").text)[1]
        sent = {"csrf_token": self._token, "confirmed": "yes", **fields}
        return self.client.post(path, data=sent, buffered=True)


def words(answer):
    """What a page says, without its markup."""
    return " ".join(unescape(re.sub("<[^>]*>", " ", answer.text)).split())


def hidden_fields(answer, action):
    """Those of the page's first form that is sent to an address which holds `action`."""
    form = re.search(f'<form[^>]* action="[^"]*{action}.*?</form>', answer.text, re.DOTALL)[0]
    fields = re.findall('<input type="hidden" name="(.*?)" value="(.*?)">', form, re.DOTALL)
    return {name: unescape(value) for name, value in fields}
