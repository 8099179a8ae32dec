"""The report as PDF/A: the day at a glance, then the rows of each section that matter most."""

from datetime import datetime
from pathlib import Path

from pitbook.compliance.document import layout
from pitbook.compliance.document.glance import attention, glances
from pitbook.compliance.document.summary import Summary
from pitbook.compliance.document.words import Words
from pitbook.documents.pdf import render

_TEMPLATE = Path(__file__).with_name("report.typ")
_PROSE = ("message", "causes", "subject")
_PHRASES = ("attention", "all_clear", "nothing_under", "theoretical_mark", "none")


def report_pdf(summary: Summary, language: str) -> bytes:
    head = summary.head
    words = Words(language, head["timezone"])
    listings = layout.listings(summary, words)
    data = {
        "language": language,
        "title": words.say("title"),
        "casino": head["casino"],
        "period": layout.period(summary, words),
        "made": words.say(
            "made", day=head["day"], version=head["version"], at=words.moment(head["issued_at"])
        ),
        "answer": layout.answer(summary.rows["totals"], words),
        "caveats": layout.caveats(summary, words),
        "glances": glances(summary, words),
        "attention": attention(summary, words),
        "listings": [_printed(listing) for listing in listings if listing.rows],
        "empty": [
            {"heading": listing.heading, "notes": listing.notes if "large" in listing.name else []}
            for listing in listings
            if not listing.rows and listing.name not in layout.SHOWN_ONLY_WITH_ROWS
        ],
        "say": {phrase: words.say(phrase) for phrase in _PHRASES},
    }
    return render(_TEMPLATE, data, made_at=datetime.fromisoformat(head["issued_at"]))


def _printed(listing: layout.Listing) -> dict[str, object]:
    prose = (*_PROSE, "before", "after") if listing.name == "amendments" else _PROSE
    return {
        "heading": listing.heading,
        "headers": listing.headers,
        "numeric": listing.numeric,
        "cells": listing.cells,
        "notes": listing.notes,
        "prose": [place for place, column in enumerate(listing.columns) if column in prose],
    }
