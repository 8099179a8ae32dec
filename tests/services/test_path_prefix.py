"""Pitbook under a path of another site."""

import re
from urllib.parse import urljoin

import pytest

PREFIX = {"X-Forwarded-Prefix": "/book"}


@pytest.mark.parametrize("page", ["/docs", "/docs/"])
def test_the_api_page_asks_for_nothing_outside_its_prefix(app, page):
    links = re.findall('(?:href|src)="(?!data:)(.*?)"', app.test_client().get(page).text)
    assert [urljoin("/book" + page, link) for link in links] == [
        f"/book/docs/{name}" for name in ("swagger-ui.css", "swagger-ui-bundle.js", "start.js")
    ]


@pytest.mark.parametrize(
    ("book_settings", "servers"), [({"proxies": "1"}, [{"url": "/book"}]), ({}, None)]
)
def test_the_document_names_the_prefix_that_a_trusted_proxy_gives(app, servers):
    client = app.test_client()
    assert client.get("/openapi.json", headers=PREFIX).json.get("servers") == servers
    assert "servers" not in client.get("/openapi.json").json


@pytest.mark.parametrize("book_settings", [{"proxies": "1"}])
def test_the_console_links_within_the_prefix(app):
    page = app.test_client().get("/", headers=PREFIX)
    assert page.location.startswith("/book/sign-in")
    form = app.test_client().get("/sign-in", headers=PREFIX).text
    links = re.findall('(?:href|src|action)="(/.*?)"', form)
    assert links
    assert [link for link in links if not link.startswith("/book/")] == []
