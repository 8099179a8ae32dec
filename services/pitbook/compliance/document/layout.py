"""A summary put into words and listings. The PDF prints this, and the console shows it."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from datetime import datetime, timedelta

from pitbook.compliance.document.cells import SHORT_MOMENT, say_cell, say_code
from pitbook.compliance.document.section import Layout, Row, Section, size
from pitbook.compliance.document.summary import Summary
from pitbook.compliance.sections import SECTIONS
from pitbook.compliance.sections.changes import CAUSES
from pitbook.compliance.sections.unchecked import LACKING, UNCHECKED
from pitbook.words import Words, later

_TABLES_NAMED = 10
_HEAVIEST = later(
    "{shown} of {length} rows, the most significant. All are in {file}, in the signed ZIP."
)
_FIRST = later("The first {shown} of {length} rows. All are in {file}, in the signed ZIP.")


@dataclass(frozen=True)
class Listing:
    name: str
    section: str
    heading: str
    columns: list[str]
    headers: list[str]
    # Places among the columns.
    numeric: list[int]
    prose: list[int]
    rows: list[Row]
    cells: list[list[str]]
    notes: list[str]
    if_empty: str


def period(summary: Summary, words: Words) -> str:
    head = summary.head
    length = datetime.fromisoformat(head["to"]) - datetime.fromisoformat(head["from"])
    day = words.day(head["day"], "full")
    return words.say(
        "{day} · from {start} to {end} ({zone}, {hours} hours)",
        day=day[0].upper() + day[1:],
        start=words.moment(head["from"], SHORT_MOMENT),
        end=words.moment(head["to"], SHORT_MOMENT),
        zone=head["timezone"],
        hours=words.number(f"{length / timedelta(hours=1):g}"),
    )


def answer(totals: list[Row], words: Words, outstanding: Iterable[Row] = ()) -> str:
    """The day in one sentence."""
    results = [say_result(total, words) for total in totals if had_play(total)]
    is_partial = any(row["in_win"] for row in outstanding)
    if is_partial and not any(size(total, "rounds", "win") for total in totals):
        return words.say("The day’s win is not known yet.")
    if not results:
        return words.say("There was no play on this day.")
    result = words.all_of(results)
    if is_partial:
        return words.say("So far the house {result}.", result=result)
    return words.say("The house {result}.", result=result)


def had_play(total: Row) -> bool:
    return bool(size(total, "rounds", "win", "in_play", "drop"))


def caveats(summary: Summary, words: Words) -> list[str]:
    head, said = summary.head, []
    if not head["complete"]:
        said.append(
            words.say("Provisional: the gaming day had not ended when this version was issued.")
        )
    if head["version"] > 1:
        shown = {code for row in summary.rows["changes"] for code in row["causes"].split()}
        codes = {*summary.causes, *shown}
        replaces = words.say("This version replaces version {before}.", before=head["version"] - 1)
        said.append(" ".join([replaces, *(say_code(CAUSES, c, words) for c in sorted(codes))]))
    if summary.keyed_by:
        said.append(
            words.say(
                "Money was keyed in after the day was issued, by {names}.",
                names=_named(summary.keyed_by),
            )
        )
    return said + unchecked(summary.rows, words) + not_modelled(head, words)


def unchecked(rows: Mapping[str, list[Row]], words: Words) -> list[str]:
    """What is outstanding and what is unaudited, a sentence each."""

    def listed(section: str, codes: Mapping[str, str]) -> str:
        tables: dict[str, list[str]] = {}
        for row in rows.get(section, ()):
            tables.setdefault(row["what"], []).append(row["table"])
        return ", ".join(
            f"{say_code(codes, what, words)} ({_named(own)})" for what, own in tables.items()
        )

    said = []
    if lacking := listed("outstanding", LACKING):
        said.append(words.say("Outstanding: {things}.", things=lacking))
    if trusted := listed("unaudited", UNCHECKED):
        said.append(words.say("Unaudited: {things}.", things=trusted))
    return said


def _named(names: list[str]) -> str:
    names = list(dict.fromkeys(names))
    return ", ".join(names[:_TABLES_NAMED]) + ("…" if len(names) > _TABLES_NAMED else "")


def not_modelled(head: Row, words: Words) -> list[str]:
    if not (tables := head.get("not_modelled")):
        return []
    said = words.say(
        "The theoretical win leaves out free bets, or side bets with no odds, at: {tables}.",
        tables=_named(tables),
    )
    return [said]


def listings(
    summary: Summary, words: Words, sections: Mapping[str, Section] = SECTIONS
) -> list[Listing]:
    """Those of the sections that this version has."""
    layouts = [(s, own) for s in sections.values() if s.name in summary.rows for own in s.layouts]
    layouts.sort(key=lambda pair: not pair[1].comes_first)
    return [_listing(section, layout, summary, words) for section, layout in layouts]


def listing(name: str, summary: Summary, words: Words) -> Listing:
    return next(each for each in listings(summary, words) if each.name == name)


def say_result(total: Row, words: Words) -> str:
    amount = words.money(total["win"].lstrip("-"), total["currency"])
    if total["win"].startswith("-"):
        return words.say("lost {amount}", amount=amount)
    return words.say("won {amount}", amount=amount)


def _listing(section: Section, layout: Layout, summary: Summary, words: Words) -> Listing:
    names = layout.columns.split()
    rows = list(filter(layout.keeps, summary.rows[section.name]))

    def cell(name: str, row: Row) -> str:
        if name in layout.cells:
            return layout.cells[name](row, words)
        return say_cell(section.columns[name], row.get(name), words)

    return Listing(
        name=layout.name or section.name,
        section=section.name,
        heading=words.say(layout.heading or section.heading),
        columns=names,
        headers=[words.say(section.columns[name].label) for name in names],
        numeric=[
            place
            for place, name in enumerate(names)
            if section.columns[name].kind in ("integer", "amount", "ratio") or name in layout.right
        ],
        prose=[names.index(name) for name in layout.prose],
        rows=rows,
        cells=[[cell(name, row) for name in names] for row in rows],
        notes=_notes(section, layout, len(rows), summary, words),
        if_empty=layout.if_empty,
    )


def _notes(
    section: Section, layout: Layout, shown: int, summary: Summary, words: Words
) -> list[str]:
    notes = [words.say(n) if isinstance(n, str) else n(summary, words) for n in layout.notes]
    whole = summary.lengths[section.name]
    length = layout.length(summary) if layout.length else whole
    if whole > len(summary.rows[section.name]) and length > shown:
        # A summary of the first release has the first of its changes, whatever their size.
        is_weighed = section.weight and (section.name != "changes" or summary.causes)
        numbers = {"shown": words.number(shown), "length": words.number(length)}
        said = _HEAVIEST if is_weighed else _FIRST
        notes.append(words.say(said, file=f"csv/{section.name}.csv", **numbers))
    return list(filter(None, notes))
