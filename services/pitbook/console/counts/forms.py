"""The count sheet's forms, and the event that each one makes."""

from typing import NamedTuple

from pitbook.console.frame import _, later, typed, typed_amount, typed_day
from pitbook.console.frame.typed import unit_at
from pitbook_domain.errors import FieldError
from pitbook_domain.money import Unit


class Form(NamedTuple):
    label: str
    event: str
    required: tuple[str, ...]
    optional: tuple[str, ...] = ()
    hint: str = ""


_OF_A_PLAYER = ("cage", "amount", "currency", "tender", "player")
FORMS = {
    "fill": Form(later("Fill"), "fill_received", ("table", "amount", "slip")),
    "credit": Form(later("Credit"), "credit_sent", ("table", "amount", "slip")),
    "opener": Form(
        later("Opener"),
        "table_opened",
        ("table", "chips"),
        hint=later("The table keeps its rules and its settings."),
    ),
    "count": Form(
        later("Count"),
        "chips_counted",
        ("table", "chips", "day"),
        hint=later("The table stays open. A day's last count is also the next day's opener."),
    ),
    "closer": Form(later("Closer"), "table_closed", ("table", "chips", "day")),
    "drop": Form(
        later("Drop"),
        "drop_counted",
        ("table", "amount", "day"),
        hint=later("Every tender. Drops for the same day add up."),
    ),
    "buy_in": Form(
        later("Table buy-in"), "chips_bought", ("table", "amount", "tender"), ("player",)
    ),
    "cage_buy_in": Form(
        later("Cage buy-in"), "chips_bought", ("cage", "amount", "currency", "tender"), ("player",)
    ),
    "cash_out": Form(
        later("Cash-out"), "chips_cashed", ("cage", "amount", "currency", "tender"), ("player",)
    ),
    "marker_repaid": Form(later("Marker repaid"), "marker_repaid", _OF_A_PLAYER),
    "deposit_made": Form(later("Front money deposited"), "deposit_made", _OF_A_PLAYER),
    "deposit_returned": Form(later("Front money returned"), "deposit_returned", _OF_A_PLAYER),
}
TENDERS = {
    "cash": later("Cash"),
    "card": later("Bank card"),
    "cheque": later("Cheque"),
    "marker": later("Marker"),
}


def typed_event(form: Form) -> dict[str, str]:
    unit = unit_at(typed("table"), typed_field("currency"))
    event = {name: typed_field(name, unit) for name in ("id", *form.required, *form.optional)}
    for name in ("id", *form.required):
        if event[name] is None:
            raise FieldError(_("Fill this in."), name)
    return {"type": form.event} | {name: v for name, v in event.items() if v is not None}


def typed_field(name: str, unit: Unit | None = None) -> str | None:
    if name == "day":
        day = typed_day(name)
        return day.isoformat() if day else None
    if name == "currency":
        return (typed(name) or "").upper() or None
    return typed_amount(name, unit) if name in ("amount", "chips") else typed(name)
