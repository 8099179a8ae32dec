"""A count as routes, pages and reports show it, with its flags in English or French."""

from typing import Any

from pitbook_domain.counts.sheet import Count, Flag, FlagCode
from pitbook_domain.money import write_amount

FIGURES = ("opener", "fills", "credits", "drop", "closer", "counted_win", "variance", "play")
_HOLD_DECIMALS = 6

_ENGLISH: dict[FlagCode, str] = {
    "slip_gap": "There is a gap in the slip numbers between {after} and {before}.",
    "slip_repeated": "Slip {slip} was recorded more than once.",
    "opener_differs": "The opener, {opener}, differs from the last closer, {closer}.",
    "no_opener": "No opener was counted, so it is taken as zero.",
    "outside_count": "Slip {slip}, for {amount}, is dated while the table was closed, "
    "so it is in no count.",
    "several_days": "The chips were not counted on {since}, so this count and its drop "
    "run from that day.",
}
_FRENCH: dict[FlagCode, str] = {
    "slip_gap": "Il manque un numéro de bon entre {after} et {before}.",
    "slip_repeated": "Le bon {slip} a été saisi plusieurs fois.",
    "opener_differs": "L’encaisse d’ouverture, {opener}, diffère de la dernière encaisse "
    "de clôture, {closer}.",
    "no_opener": "L’encaisse d’ouverture n’a pas été comptée : elle est prise pour zéro.",
    "outside_count": "Le bon {slip}, de {amount}, est daté d’une heure où la table était "
    "fermée : il n’entre dans aucune comptée.",
    "several_days": "Les jetons n’ont pas été comptés le {since} : cette comptée et son drop "
    "partent de ce jour.",
}


def show_count(count: Count, lang: str = "en") -> dict[str, Any]:
    def amount(minor_units: int | None) -> str | None:
        return None if minor_units is None else write_amount(minor_units, count.currency)

    return {
        "table": count.table,
        "day": count.day.isoformat(),
        "currency": count.currency,
        "tracked": count.tracked,
        **{name: amount(getattr(count, name)) for name in FIGURES},
        "hold": None if count.hold is None else round(float(count.hold), _HOLD_DECIMALS),
        "slips": [
            {"kind": s.kind, "slip": s.slip, "amount": amount(s.amount), "event": s.event}
            for s in count.slips
        ],
        "flags": [
            {"code": f.code, "event": f.event, "message": say_flag(f, count.currency, lang)}
            for f in count.flags
        ],
    }


def say_flag(flag: Flag, currency: str, lang: str = "en") -> str:
    sentences, mark = (_FRENCH, ",") if lang == "fr" else (_ENGLISH, ".")
    amounts = {n: write_amount(v, currency).replace(".", mark) for n, v in flag.amounts.items()}
    return sentences[flag.code].format_map(flag.names | amounts)
