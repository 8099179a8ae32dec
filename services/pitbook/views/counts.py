"""A count as routes, pages and reports show it, with its flags in words."""

from pitbook.views.answers import TableCount
from pitbook.words import Words, later
from pitbook_domain.counts.sheet import Count, Flag, FlagCode
from pitbook_domain.money import Money, Unit, unit_of

FIGURES = ("opener", "fills", "credits", "drop", "closer", "counted_win", "variance", "play")
_HOLD_DECIMALS = 6

_FLAGS: dict[FlagCode, str] = {
    "slip_gap": later("There is a gap in the slip numbers between {after} and {before}."),
    "slip_repeated": later("Slip {slip} was recorded more than once."),
    "opener_differs": later("The opener, {opener}, differs from the last closer, {closer}."),
    "no_opener": later("No opener was counted, so it is taken as zero."),
    "outside_count": later(
        "Slip {slip}, for {amount}, is dated while the table was closed, so it is in no count."
    ),
    "several_days": later(
        "The chips were not counted on {since}, so this count and its drop run from that day."
    ),
}


def show_count(count: Count, lang: str = "en") -> TableCount:
    unit = count.unit

    def if_counted(minor_units: int | None) -> str | None:
        return None if minor_units is None else unit.write(minor_units)

    return {
        "table": count.table,
        "day": count.day.isoformat(),
        "currency": count.currency,
        "tracked": count.tracked,
        "opener": if_counted(count.opener),
        "fills": unit.write(count.fills),
        "credits": unit.write(count.credits),
        "drop": if_counted(count.drop),
        "closer": if_counted(count.closer),
        "counted_win": if_counted(count.counted_win),
        "variance": if_counted(count.variance),
        "play": if_counted(count.play),
        "hold": None if count.hold is None else round(float(count.hold), _HOLD_DECIMALS),
        "slips": [
            {"kind": s.kind, "slip": s.slip, "amount": unit.write(s.amount), "event": s.event}
            for s in count.slips
        ],
        "flags": [
            {"code": f.code, "event": f.event, "message": say_flag(f, unit, lang)}
            for f in count.flags
        ],
    }


def say_flag(flag: Flag, currency: Unit | str, lang: str = "en") -> str:
    """Give the count's unit. A bare code stands for the scale of a new table."""
    unit = unit_of(currency) if isinstance(currency, str) else currency
    amounts = {name: Money(minor, unit).decimal for name, minor in flag.amounts.items()}
    return Words(lang, "counts").say(_FLAGS[flag.code], **flag.names, **amounts)
