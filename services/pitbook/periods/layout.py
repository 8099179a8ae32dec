"""A month's report put into words and charts. The PDF prints this, and the console shows it."""

from collections.abc import Mapping
from dataclasses import replace

from pitbook.compliance.document.cells import FOOTER_MOMENT, SHORT_MOMENT, report_words
from pitbook.compliance.document.glance import Chart, Glance, chart_of, large_figures, tables_chart
from pitbook.compliance.document.layout import had_play, say_result
from pitbook.compliance.document.section import Row, size
from pitbook.compliance.document.summary import Summary
from pitbook.compliance.formats.pdf import document_pdf
from pitbook.periods.sections import SECTIONS, TITLE, TOTALS
from pitbook.words import Words
from pitbook_domain.months import Month, read_month

_OWN = ("win", "drop", "hold")
_ADJUSTED = (*_OWN, "adjustments", "adjusted_win")


def month_pdf(summary: Summary, language: str) -> bytes:
    head = summary.head
    words = report_words(language, head["timezone"])
    front = {
        "title": words.say(TITLE),
        "period": period(head, words),
        "made": _footer(head, words),
        "answer": answer(summary.rows, words),
        "caveats": caveats(summary, words),
        "glances": glances(summary, words),
    }
    return document_pdf(summary, SECTIONS, words, front)


def name_of_month(month: Month, words: Words) -> str:
    return words.day(month.first_day, "MMMM y")


def period(head: Row, words: Words) -> str:
    return words.say(
        "{month} · from {start} to {end} ({zone})",
        month=name_of_month(read_month(head["month"]), words).capitalize(),
        start=words.moment(head["from"], SHORT_MOMENT),
        end=words.moment(head["to"], SHORT_MOMENT),
        zone=head["timezone"],
    )


def answer(rows: Mapping[str, list[Row]], words: Words) -> str:
    """The month in one sentence, or two where it takes adjustments."""

    totals, lacks = rows["totals"], {row["code"] for row in rows["blockers"]}
    results = [say_result(total, words) for total in totals if had_play(total)]
    if lacks - {"month_not_over"} and not any(size(total, "win") for total in totals):
        said = words.say("The month’s win is not known yet.")
    elif not results:
        said = words.say("The house has no win or loss in this month.")
    elif lacks:
        said = words.say("So far the house {result}.", result=words.all_of(results))
    else:
        said = words.say("The house {result}.", result=words.all_of(results))
    moved = [
        words.money(total["adjustments"], total["currency"], signed=True)
        for total in totals
        if size(total, "adjustments")
    ]
    if not moved:
        return said
    adjusted = words.say(
        "Adjustments of earlier months come to {amounts}.", amounts=words.all_of(moved)
    )
    return f"{said} {adjusted}"


def caveats(summary: Summary, words: Words) -> list[str]:
    head = summary.head
    if head["status"] != "closed":
        said = words.say("Provisional: this month is not closed, and its figures may change.")
        return [said, *_unfinished_counts(summary, words)]
    if head["closing"] > 1:
        before = head["closing"] - 1
        return [words.say("The month was reopened. This replaces closing {before}.", before=before)]
    return []


def glances(summary: Summary, words: Words) -> list[Glance]:
    """One for each currency, since currencies are never added together."""
    names = _ADJUSTED if summary.rows["prior_period_adjustments"] else _OWN
    columns = {name: TOTALS.columns[name] for name in names}
    return [
        Glance(
            total["currency"],
            large_figures(columns, total, words),
            tables_chart(summary, total["currency"], words),
            _days_chart(summary, total["currency"], words),
        )
        for total in summary.rows["totals"]
    ]


def _unfinished_counts(summary: Summary, words: Words) -> list[str]:
    blockers = summary.rows["blockers"]
    counts = {(row["day"], row["table"]) for row in blockers if row["code"].startswith("count_")}
    said = words.plural(
        "The figures lack {num} unfinished count.",
        "The figures lack {num} unfinished counts.",
        len(counts),
    )
    return [said] if counts else []


def _days_chart(summary: Summary, currency: str, words: Words) -> Chart:
    wins = {row["day"]: row for row in summary.rows["days"] if row["currency"] == currency}
    days = read_month(summary.head["month"]).days if wins else []
    rows = [(str(day.day), wins.get(day.isoformat(), {"win": "0"})) for day in days]
    title = words.say("Win by day this month, {currency}", currency=currency)
    return replace(chart_of(title, rows, words), marks_last=False)


def _footer(head: Row, words: Words) -> str:
    at = words.moment(head["issued_at"], FOOTER_MOMENT)
    if head["status"] != "closed":
        return words.say("{month} · not closed · made {at}", month=head["month"], at=at)
    return words.say(
        "{month} · closing {closing} · proposed by {proposed_by}, approved by {approved_by}, {at}",
        at=at,
        **{name: head[name] for name in ("month", "closing", "proposed_by", "approved_by")},
    )
