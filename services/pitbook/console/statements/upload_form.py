"""The form that uploads a statement: what it starts with, and what it asks for."""

from datetime import date, datetime, timedelta

from flask import request

from pitbook.cashier.reconciliation import queries
from pitbook.console.frame import _, typed, typed_day, typed_moment, typed_number
from pitbook.console.frame.clock import calendar, today
from pitbook.console.statements.words import FIELDS
from pitbook.errors import InvalidError
from pitbook.files.layouts import layout_text
from pitbook.files.limits import LAYOUT_CHARACTERS
from pitbook.files.options import ReadOptions
from pitbook.web.routes import current_book


def first_values(after: str | None) -> dict[str, object]:
    """Yesterday; or the period that follows a statement's, from its source and read its way."""
    if not after:
        return {"day": today() - timedelta(days=1)}
    with current_book().snapshot() as connection:
        earlier = queries.require(connection, after)
    shown, how = queries.get(current_book(), earlier.id), earlier.upload.options
    values: dict[str, object] = {
        "source": earlier.source,
        "table": earlier.table,
        "brand": shown["brand"],
        "own_layout" if "=" in (how.layout or "") else "layout": how.layout,
        "scale": how.scale,
        "decimal": how.decimal,
        "sheet": how.sheet,
        "encoding": how.encoding,
        "kinds": "\n".join(how.kind),
        "statuses": "\n".join(how.status),
        "ignored": "\n".join(how.ignore_column),
    }
    for field, _equals, title in (pair.partition("=") for pair in how.column):
        values[f"column_{field}"] = title
    if not (shown["from"] and shown["to"]):
        return values | {"day": earlier.day + timedelta(days=1)}
    since, until = datetime.fromisoformat(shown["from"]), datetime.fromisoformat(shown["to"])
    return values | {"from": _on_the_clock(until), "to": _on_the_clock(until + (until - since))}


def period() -> tuple[date | None, datetime | None, datetime | None]:
    """A window, if one is given, or else a day."""
    since, until = typed_moment("from"), typed_moment("to")
    if since and until:
        return None, since, until
    if since or until:
        raise InvalidError(_("Give both ends of the window."), "to" if since else "from")
    if (day := typed_day("day")) is None:
        raise InvalidError(_("Give the gaming day, or a window."), "day")
    return day, None, None


def options() -> ReadOptions:
    titles = {field: typed(f"column_{field}") for field in FIELDS}
    return ReadOptions(
        decimal=typed("decimal"),
        sheet=typed("sheet"),
        encoding=typed("encoding"),
        column=[f"{field}={title}" for field, title in titles.items() if title],
        ignore_column=_lines("ignored"),
        kind=_lines("kinds"),
        status=_lines("statuses"),
        layout=_layout(),
        scale=typed_number("scale"),
    )


def _layout() -> str | None:
    if file := request.files.get("layout_file"):
        return layout_text(file.read(LAYOUT_CHARACTERS + 1))
    return typed("layout") or typed("own_layout")


def _lines(name: str) -> list[str]:
    return [line.strip() for line in (typed(name) or "").splitlines() if line.strip()]


def _on_the_clock(moment: datetime) -> str:
    """With its offset in the hour that the clocks repeat."""
    local = moment.astimezone(calendar().zone)
    is_repeated = local.replace(fold=0).utcoffset() != local.replace(fold=1).utcoffset()
    shown = local if is_repeated else local.replace(tzinfo=None)
    return shown.isoformat(timespec="seconds" if local.second else "minutes")
