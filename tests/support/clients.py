"""Callers of the API: one through the app in this process, one over HTTP. They read alike."""

import requests

from pitbook.log.checkpoints import wait_for


class Caller:
    """A path is under /api/v1 unless it starts with "//". An answer has `status_code`, `headers`,
    `json`, `text` and `data`."""

    def __init__(self, name, credentials):
        self.name = name
        self.token, self.password = credentials

    def get(self, path, **query):
        return self.request("GET", path, query=query)

    def post(self, path, json=None, *, data=None, headers=None, **query):
        return self.request("POST", path, json=json, data=data, headers=headers, query=query)

    def all(self, path, **query):
        """Every item of a list, page after page."""
        items, query = [], {"limit": 1000, **query}
        while True:
            answer = self.get(path, **query)
            assert answer.status_code == 200, answer.text
            items += answer.json["items"]
            if answer.json["next"] is None:
                return items
            query["cursor"] = answer.json["next"]

    def send(self, events):
        """Record events, which must all be taken."""
        events = list(events)
        for start in range(0, len(events), 5000):
            answer = self.post("/events", events[start : start + 5000])
            assert answer.status_code == 200, answer.text

    def request(self, method, path, *, headers=None, **rest):
        path = path[1:] if path.startswith("//") else "/api/v1" + path
        headers = {"Authorization": f"Bearer {self.token}", **(headers or {})}
        return self._request(method, path, headers, **rest)


class AppCaller(Caller):
    def __init__(self, app, name, credentials):
        super().__init__(name, credentials)
        self._app = app

    def settle(self):
        wait_for(self._app.extensions["book"])

    def _request(self, method, path, headers, query, json=None, data=None):
        body = {"data": data} if json is None else {"json": json}
        return self._app.test_client().open(
            path, method=method, headers=headers, query_string=query or None, buffered=True, **body
        )


class HttpCaller(Caller):
    def __init__(self, url, name, credentials):
        super().__init__(name, credentials)
        self._url = url

    def _request(self, method, path, headers, query, json=None, data=None):
        with requests.Session() as session:
            session.trust_env = False
            answer = session.request(
                method, self._url + path, query, data, headers, json=json, timeout=120
            )
        answer.data = answer.content
        is_json = "json" in answer.headers.get("Content-Type", "")
        answer.json = answer.json() if is_json else None
        return answer
