"""A summary put into words and listings. The PDF prints this, and the console shows it."""

from dataclasses import dataclass
from datetime import datetime, timedelta
from decimal import Decimal

from pitbook.compliance.document.sections import SECTIONS, Row, is_idle
from pitbook.compliance.document.summary import Summary
from pitbook.compliance.document.words import Words

_PLAY = "currency rounds staked owed paid win underpaid overpaid voided in_play"
# Each listing: the section that it draws on, and its columns.
_LISTINGS = {
    "changes": ("changes", "section subject field before after difference causes"),
    "earlier_days_changed": (
        "earlier_days_changed",
        "day currency win_before win_after difference",
    ),
    "totals": ("totals", _PLAY),
    "tables": ("tables", f"table {_PLAY}"),
    "counts": (
        "tables",
        "table currency opener fills credits drop closer counted_win hold variance count_flags",
    ),
    "to_date": ("tables", "table currency win theoretical_win win_month_to_date win_year_to_date"),
    "dealers": (
        "dealers",
        "dealer currency rounds staked win theoretical_win errors underpaid overpaid",
    ),
    "amendments": (
        "exceptions",
        "amendment approved_at table round message before after currency amount",
    ),
    "findings": ("exceptions", "at table round code dealer currency amount"),
    "disputes": (
        "disputes",
        "id table round opened_at age_days status outcome fault currency amount cost",
    ),
    "open_rounds": ("open_rounds", "at table round status code dealer currency staked"),
    "alerts": ("alerts", "id from to table message status"),
    "reconciliations": ("reconciliations", "id table source status rows matched breaks unresolved"),
    "reconciliation_totals": (
        "reconciliation_totals",
        "reconciliation currency expected stated difference",
    ),
    "breaks": ("breaks", "kind table round box player currency expected stated difference"),
    "large_cash": ("large_cash", "player currency cash_in cash_out"),
    "large_wins": ("large_wins", "at table round box player currency staked owed won"),
    "trial_balance": ("trial_balance", "account currency debit credit balance balance_to_date"),
}
# That these are empty says nothing that another listing has not said.
SHOWN_ONLY_WITH_ROWS = ("changes", "totals", "to_date", "reconciliation_totals")
_NOTES = {
    "totals": "win_is",
    "counts": "count_is",
    "dealers": "errors_are",
    "findings": "amount_is",
    "trial_balance": "balance_is",
}
_CODED = {
    "status": "status",
    "outcome": "outcome",
    "fault": "fault",
    "kind": "kind",
    "section": "heading",
}


@dataclass(frozen=True)
class Listing:
    name: str
    section: str
    heading: str
    columns: list[str]
    headers: list[str]
    numeric: list[int]
    rows: list[Row]
    cells: list[list[str]]
    notes: list[str]


def period(summary: Summary, words: Words) -> str:
    head = summary.head
    length = datetime.fromisoformat(head["to"]) - datetime.fromisoformat(head["from"])
    return words.say(
        "period",
        day=words.day(head["day"], "full").capitalize()
        if words.language == "fr"
        else words.day(head["day"], "full"),
        start=words.moment(head["from"], "d MMM HH:mm"),
        end=words.moment(head["to"], "d MMM HH:mm"),
        zone=head["timezone"],
        hours=words.number(f"{length / timedelta(hours=1):g}"),
    )


def answer(totals: list[Row], words: Words) -> str:
    """The day in one sentence."""
    played = [row for row in totals if had_play(row)]
    if not played:
        return words.say("no_play")
    results = [
        words.say(
            "lost" if row["win"].startswith("-") else "won",
            amount=f"{words.number(row['win'].lstrip('-'))}\u00a0{row['currency']}",
        )
        for row in played
    ]
    return words.say("answer", result=words.say("and").join(results))


def had_play(total: Row) -> bool:
    return any(Decimal(total[name] or 0) for name in ("rounds", "win", "in_play", "drop"))


def caveats(summary: Summary, words: Words) -> list[str]:
    said = [] if summary.head["complete"] else [words.say("provisional")]
    if summary.head["version"] > 1:
        codes = {code for row in summary.rows["changes"] for code in row["causes"].split()}
        causes = [words.label("cause", code) for code in sorted(codes)]
        said.append(" ".join([words.say("restated", before=summary.head["version"] - 1), *causes]))
    return said


def listings(summary: Summary, words: Words) -> list[Listing]:
    return [listing(name, summary, words) for name in _LISTINGS]


def listing(name: str, summary: Summary, words: Words) -> Listing:
    section, spelled = _LISTINGS[name]
    columns, kinds = spelled.split(), SECTIONS[section].columns
    rows = [row for row in summary.rows[section] if _belongs(name, row)]
    right = ("before", "after") if name == "changes" else ()
    return Listing(
        name=name,
        section=section,
        heading=words.label("heading", name),
        columns=columns,
        headers=[words.label("column", column) for column in columns],
        numeric=[
            place
            for place, column in enumerate(columns)
            if kinds[column] in ("integer", "amount", "ratio") or column in right
        ],
        rows=rows,
        cells=[[_cell(section, column, row, words) for column in columns] for row in rows],
        notes=_notes(name, len(rows), summary, words),
    )


def _belongs(name: str, row: Row) -> bool:
    if name == "tables":
        return not is_idle(SECTIONS[name], row)
    if name == "counts":
        return any(row[figure] is not None for figure in ("opener", "drop", "closer"))
    if name in ("amendments", "findings"):
        return bool(row["kind"] == "amendment") == (name == "amendments")
    return True


def _cell(section: str, column: str, row: Row, words: Words) -> str:
    value = row.get(f"{column}_{words.language}") or row.get(column)
    if section == "changes" and column in ("field", "before", "after", "causes"):
        return _change_cell(column, row, words)
    if section == "exceptions" and column == "message":
        names = words.say("names", proposer=row["proposed_by"], approver=row["approved_by"])
        flag = f" ({words.say('new_approver')})" if row["new_approver"] else ""
        return f"{names}{flag}. {value or ''}"
    if column == "code":
        return words.label("code", value or row.get("kind") or "")
    if column == "count_flags":
        return ", ".join(words.label("count_flags", flag) for flag in (value or "").split())
    if column in _CODED and value:
        return words.label(_CODED[column], value)
    return words.cell(SECTIONS[section].columns[column], value)


def _change_cell(column: str, row: Row, words: Words) -> str:
    field = row["field"]
    if column == "causes":
        causes = (words.label("short_cause", code) for code in row["causes"].split())
        return " ".join([*causes, *(row["amendments"] or "").split()])
    if column == "field":
        return words.label("column", field) if field else words.label("change", row["change"])
    kind = SECTIONS[row["section"]].columns.get(field) if row["section"] in SECTIONS else None
    if kind in ("integer", "amount", "ratio", "moment"):
        return words.cell(kind, row[column])
    return (
        words.label(field, row[column])
        if field in ("status", "outcome", "code") and row[column]
        else row[column] or ""
    )


def _notes(name: str, shown: int, summary: Summary, words: Words) -> list[str]:
    head, section = summary.head, _LISTINGS[name][0]
    notes = [words.say(_NOTES[name])] if name in _NOTES else []
    if name == "large_cash":
        notes.append(
            words.say(
                "cash_from" if head["large_cash_inclusive"] else "cash_above",
                amount=words.number(head["large_cash_above"]),
                tenders=", ".join(words.label("tender", t) for t in head["large_cash_tenders"]),
            )
        )
    if name == "large_wins":
        notes.append(words.say("wins_from", amount=words.number(head["large_win_from"])))
    length = summary.lengths[section]
    if section == "exceptions":
        amendments = summary.attention["amendments"]
        length = amendments if name == "amendments" else length - amendments
    if name == "findings" and length:
        tally = (
            f"{words.label('code', code).lower()} {words.number(count)}"
            for code, count in summary.exceptions_by_code.items()
            if code != "amendment"
        )
        notes.append(words.say("by_kind", tally="; ".join(tally)))
    if summary.lengths[section] > len(summary.rows[section]) and length > shown:
        sizes = {"shown": words.number(shown), "length": words.number(length)}
        notes.append(words.say("shortened", file=f"csv/{section}.csv", **sizes))
    return notes
