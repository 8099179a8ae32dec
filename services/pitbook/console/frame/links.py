"""Links between pages, and the menu, which offers a reader only what they may open."""

import re
from contextlib import suppress
from dataclasses import replace
from typing import Any
from urllib.parse import quote, unquote, urlencode, urlsplit

from flask import current_app, g, request, url_for
from werkzeug.exceptions import HTTPException

from pitbook.console.frame.area import Area, MenuEntry, Page, Section
from pitbook.console.frame.language import _, words
from pitbook.words import later

# A browser takes "//host" and "/\host" for another site, and drops tabs and line breaks first.
OWN_PAGE = re.compile(r"/(?![/\\])[!-~]*")
_SECTIONS: dict[Section, str] = {
    "pit": later("Pit"),
    "cage": later("Cage"),
    "oversight": later("Oversight"),
    "admin": later("Administration"),
}


def page_at(endpoint: str | None) -> Page | None:
    return next((area.pages[endpoint] for area in _areas() if endpoint in area.pages), None)


def has_role(*roles: str) -> bool:
    user = g.get("user")
    return user is not None and not set(roles).isdisjoint(user.roles)


def can_open(endpoint: str) -> bool:
    page = page_at(endpoint)
    return page is not None and (page.roles is None or has_role(*page.roles))


def can_send(action: str) -> bool:
    """Whether the reader may send a form to this address."""
    path = unquote(urlsplit(action).path).removeprefix(request.script_root)
    with suppress(HTTPException):
        return can_open(current_app.url_map.bind("").match(path, "POST")[0])
    return True


def menu() -> list[tuple[str, list[MenuEntry]]]:
    entries = [
        replace(entry, label=words(area.name).say(entry.label))
        for area in _areas()
        for entry in area.entries
        if can_open(entry.endpoint)
    ]
    entries.sort(key=lambda entry: entry.order)
    sections = (
        (_(title), [e for e in entries if e.section == s]) for s, title in _SECTIONS.items()
    )
    return [(title, listed) for title, listed in sections if listed]


def current_entry() -> str | None:
    """The menu's entry whose address this page stands under, or else its area's first."""
    own = [
        e for area in _areas() for e in area.entries if request.blueprint == f"console.{area.name}"
    ]
    path = request.script_root + request.path
    above = [entry for entry in own if path.startswith(url_for(entry.endpoint))]
    above.sort(key=lambda entry: -len(url_for(entry.endpoint)))
    return next((entry.endpoint for entry in above + own), None)


def round_url(table: str, round_id: str, **query: Any) -> str:
    return url_for("console.round.show", table=table, round_id=round_id, **query)


def here(**changes: object) -> str:
    """This page's address, with parts of its query changed. None removes one."""
    query = {**request.args.to_dict(), **changes}
    kept = urlencode({name: value for name, value in query.items() if value not in (None, "")})
    return quote(request.script_root + request.path) + (f"?{kept}" if kept else "")


def page_address() -> str | None:
    """Where the reader is: this page or, when a form is sent, the page that it was sent from."""
    if request.method != "POST":
        return here()
    with suppress(HTTPException):
        if OWN_PAGE.fullmatch(address := request.form.get("form_page", "")):
            return address
    return None


def wanted_page() -> str:
    """Where a step of signing in leads on to. It is never another site."""
    wanted = request.values.get("next", "")
    return wanted if OWN_PAGE.fullmatch(wanted) else url_for("console.sign_in.home")


def _areas() -> list[Area]:
    areas: list[Area] = current_app.extensions["console"]
    return areas
