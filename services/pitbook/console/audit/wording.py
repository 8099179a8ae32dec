"""The audit log's actions and details in words. One that has none is shown by its own name."""

from typing import Any, NamedTuple

from pitbook.compliance.document.section import as_text
from pitbook.compliance.sections.columns import ENTRIES
from pitbook.console.frame import _, formats, later
from pitbook_domain.catalogue import Fields

_ACTIONS = {
    "signed_in": later("Signed in"),
    "signed_out": later("Signed out"),
    "sign_in_failed": later("Sign-in failed"),
    "user_added": later("Added a user"),
    "user_disabled": later("Disabled a user"),
    "user_reset": later("Reset a user"),
    "roles_changed": later("Changed a user’s roles"),
    "amendment_proposed": later("Proposed an amendment"),
    "amendment_approved": later("Approved an amendment"),
    "amendment_rejected": later("Rejected an amendment"),
    "dispute_opened": later("Opened a dispute"),
    "dispute_noted": later("Added a note to a dispute"),
    "dispute_resolved": later("Resolved a dispute"),
    "payout_made": later("Recorded a payout"),
    "statement_uploaded": later("Uploaded a statement"),
    "statement_booked": later("Booked a statement"),
    "break_resolved": later("Resolved a break"),
    "alert_acknowledged": later("Acknowledged an alert"),
    "alert_dismissed": later("Dismissed an alert"),
    "report_requested": later("Requested a report"),
    "report_issued": later("Issued a report"),
    "report_failed": later("Report failed"),
    "report_exported": later("Exported a report"),
    "calendar_changed": later("Changed the calendar"),
    "thresholds_changed": later("Changed the thresholds"),
    "evidence_exported": later("Exported evidence"),
    "redacted": later("Redacted text or an upload"),
    "player_identified": later("Recorded who a player is"),
    "player_merged": later("Merged a player’s ids"),
    "player_unmerged": later("Undid a merge"),
    "player_statement_exported": later("Exported a player’s statement"),
    "cash_register_exported": later("Exported the cash register"),
    "key_rotated": later("Rotated the signing key"),
    "seals_accepted": later("Accepted seals that another key made"),
    "loss_accepted": later("Restored a backup, accepting a loss"),
    "rounds_resettled": later("Settled rounds again"),
    "entry_keyed": later("Keyed in an entry"),
    "file_exported": later("Downloaded a file"),
    "remedy_exported": later("Downloaded a remedy’s list"),
    "unnamed_change": later("Changed the book"),
}
_DETAILS = {
    "address": later("address"),
    "alert": later("alert"),
    "amendment": later("amendment"),
    "amount": later("amount"),
    "cage": later("cage"),
    "currency": later("currency"),
    "day": later("day"),
    "entry": later("entry"),
    "of": later("held by"),
    "path": later("from the address"),
    "slip": later("slip"),
    "table": later("table"),
    "dispute": later("dispute"),
    "event": later("event"),
    "file": later("file"),
    "into": later("merged into"),
    "kinds": later("of kind"),
    "name": later("user"),
    "outcome": later("outcome"),
    "player": later("player"),
    "reason": later("reason"),
    "reconciliation": later("reconciliation"),
    "roles": later("roles"),
    "round": later("round"),
    "to": later("last day"),
}
_HOLDERS = {
    "dispute": later("A dispute"),
    "amendment": later("An amendment"),
    "reconciliation": later("A reconciliation"),
    "alert": later("An alert"),
}
_KINDS = {
    "claim": later("The claim"),
    "identity": later("A player’s identity"),
    "note": later("A note"),
    "reason": later("A reason"),
    "upload": later("The upload, or what quotes it"),
}
_DETAIL_CHARACTERS = 200


class Detail(NamedTuple):
    name: str
    text: str
    # Given where `text` is only its start.
    whole: str | None


def action(code: str) -> str:
    return _(_ACTIONS[code]) if code in _ACTIONS else code.replace("_", " ").capitalize()


def details(given: Fields) -> list[Detail]:
    found = []
    for name, value in given.items():
        is_redacted = value is None and given.get(f"{name}_digest")
        if "digest" not in name and (text := _("Redacted") if is_redacted else _said(name, value)):
            label = _(_DETAILS[name]) if name in _DETAILS else name.replace("_", " ")
            if len(text) > _DETAIL_CHARACTERS:
                found.append(Detail(label, f"{text[:_DETAIL_CHARACTERS].rstrip()}…", text))
            else:
                found.append(Detail(label, text, None))
    return found


def _said(name: str, value: Any) -> str | None:
    match name, value:
        case "entry", str() if value in ENTRIES:
            return _(ENTRIES[value])
        case "amount", str() if value.lstrip("-").replace(".", "", 1).isdecimal():
            return formats.amount(value)
        case "kinds", list():
            return ", ".join(_(_KINDS[k]) if k in _KINDS else str(k) for k in value)
        case "of", list():
            holders = (str(each).partition(" ") for each in value)
            return ", ".join(
                f"{_(_DETAILS[h]) if h in _DETAILS else h} {n}" for h, _gap, n in holders
            )
    return as_text(value)


def holders() -> list[tuple[str, str]]:
    return [(holder, _(text)) for holder, text in _HOLDERS.items()]


def kind(code: str) -> str:
    return _(_KINDS[code])
