"""What was done about a dispute, in order and in words."""

from collections.abc import Iterator
from datetime import datetime
from typing import NamedTuple

from pitbook.console.frame import _, later
from pitbook.console.frame.formats import with_currency
from pitbook.disputes.answers import DisputeFile
from pitbook.disputes.wording import GOODWILL_DECIDED

_RESOLVED = {
    "upheld": later("Resolved: upheld"),
    "rejected": later("Resolved: rejected"),
    "goodwill": later("Resolved: goodwill"),
}
_AMENDMENT_DECIDED = {
    "approved": later("Amendment approved"),
    "rejected": later("Amendment rejected"),
    "withdrawn": later("Amendment withdrawn"),
}


class Happening(NamedTuple):
    at: str
    by: str
    what: str
    # What they wrote. None if it is redacted.
    text: str | None = ""


def timeline_of(dispute: DisputeFile) -> list[Happening]:
    happenings = [*_of_the_file(dispute), *_of_resolutions(dispute), *_of_money(dispute)]
    return sorted(happenings, key=lambda each: datetime.fromisoformat(each.at))


def _of_the_file(dispute: DisputeFile) -> Iterator[Happening]:
    yield Happening(dispute["opened_at"], dispute["opened_by"], _("Opened"))
    for note in dispute["notes"]:
        yield Happening(note["at"], note["by"], _("Note"), note["text"])
    for file in dispute["attachments"]:
        yield Happening(file["at"], file["by"], _("File attached"), file["file_name"])
    for was in dispute["earlier_rounds"]:
        place = " · ".join(filter(None, (was["table"], was["round"])))
        text = _("It was about {place}.", place=place)
        yield Happening(was["changed_at"], was["changed_by"], _("Round changed"), text)


def _of_resolutions(dispute: DisputeFile) -> Iterator[Happening]:
    for old in dispute["earlier_resolutions"]:
        what = _(_RESOLVED[old["outcome"]])
        yield Happening(old["resolved_at"], old["resolved_by"], what, old["reason"])
        why = old["reopened_because"]
        yield Happening(old["reopened_at"], old["reopened_by"], _("Reopened"), why)
    if dispute["resolved_at"] and dispute["resolved_by"] and dispute["outcome"]:
        what = _(_RESOLVED[dispute["outcome"]])
        yield Happening(dispute["resolved_at"], dispute["resolved_by"], what)


def _of_money(dispute: DisputeFile) -> Iterator[Happening]:
    for each in dispute["amendments"]:
        yield Happening(each["proposed_at"], each["proposed_by"], _("Amendment proposed"))
        if each["decided_at"] and each["decided_by"]:
            what = _(_AMENDMENT_DECIDED[each["status"]])
            yield Happening(each["decided_at"], each["decided_by"], what)
    for grant in dispute["goodwill"]:
        figure = with_currency(grant["amount"], grant["currency"])
        what = _("Goodwill of {amount} proposed", amount=figure)
        yield Happening(grant["proposed_at"], grant["proposed_by"], what, grant["reason"])
        if grant["decided_at"] and grant["decided_by"]:
            what = _(GOODWILL_DECIDED[grant["status"]])
            yield Happening(grant["decided_at"], grant["decided_by"], what)
    for paid in dispute["goodwill_payouts"]:
        figure = with_currency(paid["amount"], paid["currency"])
        yield Happening(paid["at"], paid["by"], _("Goodwill of {amount} paid", amount=figure))
