"""A statement as a PDF, with the signed JSON attached and a blank for its own signature."""

from itertools import islice

from pitbook.compliance.document.cells import FOOTER_MOMENT, report_words
from pitbook.compliance.document.report import Report
from pitbook.compliance.document.section import Row
from pitbook.compliance.document.summary import Summary
from pitbook.compliance.formats.pdf import document_pdf
from pitbook.integrity.signed_pdf import BLANK_KEYWORD
from pitbook.player_statement.sections import ROWS_PRINTED, SECTIONS, TITLE
from pitbook.words import Words
from pitbook_domain.money import Money


def statement_pdf(report: Report, signed: bytes, language: str) -> bytes:
    head, words = report.head, report_words(language, report.head["timezone"])
    rows = {name: list(islice(report.rows(s), ROWS_PRINTED)) for name, s in SECTIONS.items()}
    listed = {f"{name}_listed": length for name, length in report.lengths.items()}
    summary = Summary(head | listed, {name: len(some) for name, some in rows.items()}, rows, {}, {})
    who = " · ".join(filter(None, (head["name"], ", ".join(head["ids"]))))
    front = {
        "title": words.say(TITLE),
        "period": f"{who} · {_period(head, words)} ({head['timezone']})",
        "made": words.say(
            "made {at} by {by}",
            at=words.moment(head["issued_at"], FOOTER_MOMENT),
            by=head["issued_by"],
        ),
        "answer": _answer(rows["totals"], words),
        "caveats": [],
        "glances": [],
        "signed": {
            "keyword": BLANK_KEYWORD,
            "attachment": "statement.json",
            "note": words.say(
                "This file is signed. With the casino’s public key, “pitbook verify” checks every "
                "byte of it, with no access to the casino. A printout carries no signature."
            ),
        },
    }
    return document_pdf(summary, SECTIONS, words, front, attachment=signed)


def _period(head: Row, words: Words) -> str:
    first, last = (head[end] and words.day(head[end]) for end in ("from", "to"))
    if first and last:
        return words.say("gaming days from {first} to {last}", first=first, last=last)
    if first:
        return words.say("gaming days from {first}", first=first)
    return words.say("gaming days up to {last}", last=last) if last else words.say("all days")


def _answer(totals: list[Row], words: Words) -> str:
    said = [_result(total, words) for total in totals if total["rounds"]]
    return " ".join(said) or words.say("The player has no settled round in these days.")


def _result(total: Row, words: Words) -> str:
    code = total["currency"]
    won = Money.of_stored(code, total["owed"]) - Money.of_stored(code, total["staked"])
    values = {"amount": words.money(abs(won), code), "n": words.number(total["rounds"])}
    if not won:
        return words.plural(
            "The player broke even in {n} round in {currency}.",
            "The player broke even in {n} rounds in {currency}.",
            total["rounds"],
            n=values["n"],
            currency=code,
        )
    if won.minor < 0:
        return words.plural(
            "The player lost {amount} in {n} round.",
            "The player lost {amount} in {n} rounds.",
            total["rounds"],
            **values,
        )
    return words.plural(
        "The player won {amount} in {n} round.",
        "The player won {amount} in {n} rounds.",
        total["rounds"],
        **values,
    )
