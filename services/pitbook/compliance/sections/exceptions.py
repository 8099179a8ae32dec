"""The day's amendments, findings, late entries and void rounds."""

from collections import Counter
from collections.abc import Iterable, Iterator
from functools import partial
from itertools import chain, islice
from typing import TYPE_CHECKING, Any

from pitbook.compliance.document.cells import say_code
from pitbook.compliance.document.section import (
    Attention,
    Column,
    Layout,
    Row,
    Section,
    size,
)
from pitbook.compliance.sections import columns
from pitbook.compliance.sections.amendments import amendment_rows
from pitbook.compliance.sections.late_entries import late_entry_rows
from pitbook.compliance.sections.play import TABLES
from pitbook.compliance.sections.source import Source
from pitbook.log.publishing import events_among
from pitbook.log.reading import read_topics_across
from pitbook.rounds.of_day import rounds_with_findings, rounds_with_status
from pitbook.views.rules import rule_in_words
from pitbook.views.values import FIELDS, value_in_words
from pitbook.views.wording import Wording
from pitbook.words import ENGLISH, Words, later
from pitbook_domain.events import RoundVoided
from pitbook_domain.money import Money

if TYPE_CHECKING:
    from pitbook.compliance.document.summary import Summary

_VOIDS_READ_AT_ONCE = 500
# What an amendment's `before` and `after` may name.
_FACTS = {
    **TABLES.columns,
    "amount": columns.AMOUNT,
    "at": Column("text", later("Time")),
    "box": columns.BOX,
    "card": Column("text", later("Card")),
    "chips": Column("amount", later("Chips")),
    "day": columns.DAY,
    "dealer": columns.DEALER,
    "player": columns.PLAYER,
    "round": columns.ROUND,
    "slip": Column("text", later("Slip")),
    "tender": Column("text", later("Tender")),
}
_FACT_LABELS = FIELDS | {name: column.label for name, column in _FACTS.items()}


def count_by_code(rows: Iterable[Row]) -> dict[str, int]:
    codes, last_void = Counter[str](), None
    for row in rows:
        # A void round has a row for each of its currencies, one after the other.
        void = (row["table"], row["round"]) if row["kind"] == "void" else None
        if void is None or void != last_void:
            codes[row["code"] if row["kind"] == "finding" else row["kind"]] += 1
        last_void = void
    return dict(codes.most_common())


def _read(source: Source) -> Iterator[Row]:
    amended, late = (
        sorted(map(EXCEPTIONS.row, rows), key=EXCEPTIONS.key_of)
        for rows in (amendment_rows(source.connection, source.day), late_entry_rows(source))
    )
    return chain(amended, _findings(source), late, _voids(source))


def _findings(source: Source) -> Iterator[Row]:
    for found in rounds_with_findings(source.connection, source.day):
        wording, where = Wording(ENGLISH, found.unit), columns.of_round(found)
        for finding in sorted(found.read_findings(), key=lambda each: (each.code, each.event)):
            row = where | {"kind": "finding", "code": finding.code, "event": finding.event}
            if finding.code == "mispaid":
                due = int(finding.values["owed"] or 0) - int(finding.values["paid"] or 0)
                unit = finding.unit or found.unit
                row |= {"currency": unit.code, "amount": Money(due, unit)}
            yield row | {"message": wording.finding(finding)}


def _voids(source: Source) -> Iterator[Row]:
    rounds = rounds_with_status(source.connection, source.day, "void")
    while batch := {(r.stream, r.round): r for r in islice(rounds, _VOIDS_READ_AT_ONCE)}:
        # A round that an amendment voided has no such event.
        said: dict[tuple[str, str], Row] = {}
        records = read_topics_across(source.connection, list(batch))
        for record, event in events_among(records, RoundVoided):
            why = {"event": event.id, "message": event.reason}
            said.setdefault((record.stream, event.round), why)
        for key, found in batch.items():
            for staked in found.read_stakes():
                void = {"kind": "void", "currency": staked.unit.code, "amount": staked}
                yield columns.of_round(found) | void | said.get(key, {})


def _is(kind: str, row: Row) -> bool:
    return bool(row["kind"] == kind)


def _is_incident(row: Row) -> bool:
    return row["kind"] in ("finding", "void")


def _count_incidents(summary: "Summary") -> int:
    apart = sum(summary.attention.get(name, 0) for name in ("amendments", "late_entries"))
    return summary.lengths["exceptions"] - apart


def _say_entry(row: Row, words: Words) -> str:
    said = say_code(columns.ENTRIES, row["after"]["entry"], words)
    return f"{said} {row['after'].get('slip', '')}".rstrip()


def _say_approval(row: Row, words: Words) -> str:
    said = words.say(
        "Proposed by {proposer}, approved by {approver}",
        proposer=row["proposed_by"],
        approver=row["approved_by"],
    )
    if row["new_approver"]:
        warning = words.say("created or reset in the 24 hours before")
        said += f" ({warning})"
    return f"{said}. {row['message'] or ''}"


def _say_facts(side: str, row: Row, words: Words) -> str:
    return "; ".join(_say_fact(name, fact, words) for name, fact in row[side].items())


def _say_fact(name: str, fact: Any, words: Words) -> str:
    if name == "status":
        return say_code(columns.STATUSES, fact, words)
    event, _, field = name.rpartition(".")
    is_amount = field in _FACTS and _FACTS[field].kind == "amount" and fact is not None
    if rule := rule_in_words(field, fact, words):
        return f"{event} {rule.rstrip('.')}"
    shown = words.number(fact) if is_amount else value_in_words(field, fact, words)
    return f"{event} {say_code(_FACT_LABELS, field, words).lower()} {shown}".lstrip()


def _say_what(row: Row, words: Words) -> str:
    return say_code(columns.INCIDENTS, row["code"] or row["kind"], words)


def _say_tally(summary: "Summary", words: Words) -> str | None:
    tally = "; ".join(
        f"{say_code(columns.INCIDENTS, code, words).lower()} {words.number(count)}"
        for code, count in summary.exceptions_by_code.items()
        if code not in ("amendment", "late_entry")
    )
    return words.say("In all: {tally}.", tally=tally) if tally else None


EXCEPTIONS: Section = Section(
    name="exceptions",
    heading=later("Exceptions"),
    key=("kind", "table", "round", "code", "event", "amendment"),
    columns={
        "kind": columns.KIND,
        **columns.OF_A_ROUND,
        "code": columns.CODE,
        "event": Column("text", later("Event")),
        "dealer": columns.DEALER,
        "currency": columns.CURRENCY,
        "amount": columns.AMOUNT,
        "message": columns.MESSAGE,
        "amendment": Column("text", later("Amendment")),
        "proposed_by": Column("text", later("Proposed by")),
        "approved_by": Column("text", later("Approved by")),
        "approved_at": Column("moment", later("Approved")),
        "new_approver": Column("flag", later("New approver")),
        "before": Column("facts", later("Before")),
        "after": Column("facts", later("After")),
        "entered_by": Column("text", later("Keyed in by")),
        "entered_at": Column("moment", later("Keyed in")),
    },
    read=_read,
    layouts=[
        Layout(
            "entered_at entered_by table code at currency amount",
            name="late_entries",
            heading=later("Keyed in after the day was issued"),
            keeps=partial(_is, "late_entry"),
            length=lambda summary: summary.attention.get("late_entries", 0),
            cells={"code": _say_entry},
            if_empty="hidden",
            comes_first=True,
        ),
        Layout(
            "amendment approved_at table round message before after currency amount",
            name="amendments",
            heading=later("Amendments"),
            keeps=partial(_is, "amendment"),
            length=lambda summary: summary.attention["amendments"],
            cells={
                "message": _say_approval,
                "before": partial(_say_facts, "before"),
                "after": partial(_say_facts, "after"),
            },
            prose=("message", "before", "after"),
        ),
        Layout(
            "at table round code dealer currency amount",
            name="findings",
            heading=later("Findings and voids"),
            keeps=_is_incident,
            length=_count_incidents,
            notes=[
                later(
                    "The amount is what a mispaid bet is still due (negative if overpaid), "
                    "or a void round’s stakes."
                ),
                _say_tally,
            ],
            cells={"code": _say_what},
        ),
    ],
    attention=[
        Attention("late_entries", later("Late entries by staff"), partial(_is, "late_entry")),
        Attention("findings", later("Findings"), partial(_is, "finding")),
        Attention("voids", later("Void rounds"), partial(_is, "void"), "table round"),
        Attention("amendments", later("Corrections by amendment"), partial(_is, "amendment")),
        Attention(
            "new_approvers",
            later("Approvals by a new or reset user"),
            lambda row: row["new_approver"],
            once_for="amendment",
        ),
    ],
    weight=lambda row: (bool(row["new_approver"]), size(row, "amount")),
    # So that a mass refund cannot crowd out the findings, nor they the amendments.
    shown_apart=(partial(_is, "amendment"), partial(_is, "late_entry"), _is_incident),
)
