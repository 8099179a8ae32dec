"""The report as PDF/A: the day at a glance, then the rows of each section that matter most."""

from collections.abc import Mapping
from datetime import datetime
from pathlib import Path

from pitbook.compliance.document import layout
from pitbook.compliance.document.cells import FOOTER_MOMENT, report_words
from pitbook.compliance.document.glance import attention, glances
from pitbook.compliance.document.section import Section
from pitbook.compliance.document.summary import Summary
from pitbook.compliance.sections import SECTIONS
from pitbook.compliance.sections.head import TITLE
from pitbook.documents.pdf import render
from pitbook.words import Words

_TEMPLATE = Path(__file__).with_name("report.typ")
_PRINTED = ("heading", "headers", "numeric", "prose", "cells", "notes")


def report_pdf(summary: Summary, language: str) -> bytes:
    head = summary.head
    words = report_words(language, head["timezone"])
    front = {
        "title": words.say(TITLE),
        "period": layout.period(summary, words),
        "made": words.say(
            "{day} · version {version} · issued {at}",
            day=head["day"],
            version=head["version"],
            at=words.moment(head["issued_at"], FOOTER_MOMENT),
        ),
        "answer": layout.answer(summary.rows["totals"], words, summary.rows.get("outstanding", ())),
        "caveats": layout.caveats(summary, words),
        "glances": glances(summary, words),
    }
    return document_pdf(summary, SECTIONS, words, front)


def document_pdf(
    summary: Summary,
    sections: Mapping[str, Section],
    words: Words,
    front: Mapping[str, object],
    attachment: bytes | None = None,
) -> bytes:
    """`front` has the `title`, `period`, `made` (the footer), `answer`, `caveats` and `glances`.

    With an `attachment` it has `signed` too: the signature's `keyword`, the `attachment`'s name
    and a closing `note`.
    """
    head, listings = summary.head, layout.listings(summary, words, sections)
    data = {
        **front,
        "language": words.language,
        "casino": head["casino"],
        "attention": attention(summary, words, sections),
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
    made_at = datetime.fromisoformat(head["issued_at"])
    return render(_TEMPLATE, data, made_at=made_at, attachment=attachment)
