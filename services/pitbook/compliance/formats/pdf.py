"""The report as PDF/A: the day at a glance, then the rows of each section that matter most."""

from datetime import datetime
from pathlib import Path

from pitbook.compliance.document import layout
from pitbook.compliance.document.cells import report_words
from pitbook.compliance.document.glance import attention, glances
from pitbook.compliance.document.summary import Summary
from pitbook.compliance.sections.head import TITLE
from pitbook.documents.pdf import render

_TEMPLATE = Path(__file__).with_name("report.typ")
_PRINTED = ("heading", "headers", "numeric", "prose", "cells", "notes")


def report_pdf(summary: Summary, language: str) -> bytes:
    head = summary.head
    words = report_words(language, head["timezone"])
    listings = layout.listings(summary, words)
    data = {
        "language": language,
        "title": words.say(TITLE),
        "casino": head["casino"],
        "period": layout.period(summary, words),
        "made": words.say(
            "{day} · version {version} · issued {at}",
            day=head["day"],
            version=head["version"],
            at=words.moment(head["issued_at"], "d MMM y, HH:mm"),
        ),
        "answer": layout.answer(summary.rows["totals"], words),
        "caveats": layout.caveats(summary, words),
        "glances": glances(summary, words),
        "attention": attention(summary, words),
        "listings": [
            {name: getattr(each, name) for name in _PRINTED} for each in listings if each.rows
        ],
        "empty": [
            {"heading": each.heading, "notes": each.notes if each.if_empty == "explained" else []}
            for each in listings
            if not each.rows and each.if_empty != "hidden"
        ],
        "say": {
            "attention": words.say("What needs attention"),
            "all_clear": words.say("Nothing needs attention."),
            "nothing_under": words.say("Nothing to report"),
            "theoretical_mark": words.say("theoretical win"),
        },
    }
    return render(_TEMPLATE, data, made_at=datetime.fromisoformat(head["issued_at"]))
