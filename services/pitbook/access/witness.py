"""Sees to it that no request of staff changes or exports anything and stays out of the trail."""

from http import HTTPStatus

from flask import Flask, Response, g, request
from werkzeug.http import parse_options_header

from pitbook.access.trail import TRAIL, FileExported, TrailEvent, UnnamedChange
from pitbook.access.users import User
from pitbook.log.appending import APPENDED
from pitbook.log.publishing import publish_event
from pitbook.web.routes import current_book
from pitbook_domain.streams import CAGE, TABLE


def install(app: Flask) -> None:
    app.before_request(_start)
    app.after_request(_note_what_is_unsaid)
    app.teardown_request(_stop)


def _start() -> None:
    APPENDED.set(set())


def _stop(_error: BaseException | None) -> None:
    APPENDED.set(None)


def _note_what_is_unsaid(response: Response) -> Response:
    user: User | None = g.get("user")
    appended = APPENDED.get()
    if user is None or appended is None or response.status_code >= HTTPStatus.BAD_REQUEST:
        return response
    if (TRAIL, user.name) not in appended:
        streams = {stream for stream, sender in appended if sender == user.name}
        if entry := _export(response) or _change(user, streams):
            publish_event(current_book(), user.name, entry)
    return response


def _export(response: Response) -> TrailEvent | None:
    disposition, options = parse_options_header(response.headers.get("Content-Disposition"))
    if disposition != "attachment":
        return None
    return FileExported(file=options.get("filename", ""), path=request.path)


def _change(user: User, streams: set[str]) -> TrailEvent | None:
    """What a feed sends is no act of staff."""
    if user.has("feed"):
        streams = {stream for stream in streams if not stream.startswith((TABLE, CAGE))}
    if not streams:
        return None
    route = f"{request.method} {request.url_rule}"
    return UnnamedChange(route=route, path=request.path, streams=sorted(streams))
