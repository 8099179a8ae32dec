"""An entry as the sheet lists it, and the amendment that corrects it."""

from datetime import date, datetime
from typing import NamedTuple

from pitbook.cashier.counts.entries import figure_of
from pitbook.console.counts.checks import check_time
from pitbook.console.counts.forms import FORMS, typed_field
from pitbook.console.frame import _, typed, typed_moment
from pitbook.console.frame.clock import calendar
from pitbook.console.frame.formats import local
from pitbook.console.frame.typed import is_same_amount, unit_at
from pitbook_domain.catalogue import Fields
from pitbook_domain.counts.timeline import day_of, is_opener
from pitbook_domain.errors import FieldError
from pitbook_domain.events import Event
from pitbook_domain.money import Unit
from pitbook_domain.round.view import write_time
from pitbook_domain.streams import TABLE, name_of

_FIXED = ("table", "cage", "currency")


class Listed(NamedTuple):
    # `table` or `cage`, with its name.
    place: dict[str, str]
    event: Event
    form: str
    figure: str | None
    day: date

    @property
    def correctable(self) -> list[str]:
        form = FORMS[self.form]
        return [name for name in (*form.required, *form.optional) if name not in _FIXED]


def listed(stream: str, event: Event) -> Listed:
    kind = "table" if stream.startswith(TABLE) else "cage"
    form = next(k for k, f in FORMS.items() if f.event == event.type and kind in f.required)
    return Listed({kind: name_of(stream)}, event, form, figure_of(event), day_of(event))


def typed_correction(entry: Listed) -> Fields:
    """Only what differs from the entry as it stands."""
    was = {n: getattr(entry.event, n) for n in entry.correctable}
    unit = unit_at(entry.place.get("table")) or Unit.of_stored(
        getattr(entry.event, "currency", ""), entry.figure or "0"
    )
    changes: Fields = {}
    for name in entry.correctable:
        value = typed_field(name, unit)
        if value is None and name in FORMS[entry.form].required:
            raise FieldError(_("Fill this in."), name)
        if not _is_same(name, value, entry.day if name == "day" else was[name]):
            changes[name] = value
    at = _typed_time(entry.event)
    if at.replace(microsecond=0) != entry.event.at.replace(microsecond=0):
        changes["at"] = write_time(at)
        if "day" in was and was["day"] is None:
            changes.setdefault("day", entry.day.isoformat())
    if changes.keys() & {"at", "day"}:
        check_time(entry.event.type, _day_meant(entry, changes, at), at)
    if not changes:
        raise FieldError(_("Nothing is changed."))
    return changes


def striking(entry: Listed) -> Fields:
    """An opening also states the table's rules, under which rounds were played. Those stay."""
    if is_opener(entry.event):
        return {"op": "replace", "event": entry.event.id, "with": {"chips": None}}
    return {"op": "strike", "event": entry.event.id}


def _typed_time(event: Event) -> datetime:
    """One that is left as shown is not read: in the hour that the clocks repeat, it is two."""
    shown = f"{local(event.at):%Y-%m-%dT%H:%M:%S}"
    if typed("at") in (shown, shown.removesuffix(":00")):
        return event.at
    return typed_moment("at") or event.at


def _day_meant(entry: Listed, changes: Fields, at: datetime) -> date:
    if "day" not in entry.correctable:
        return calendar().day_of(at)
    return date.fromisoformat(changes["day"]) if "day" in changes else entry.day


def _is_same(name: str, value: str | None, was: object) -> bool:
    if name in ("amount", "chips") and value is not None:
        return is_same_amount(value, str(was))
    return value == (None if was is None else str(was))
