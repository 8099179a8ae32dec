"""The audit log's actions and details in words. One that has none is shown by its own name."""

from typing import Any, NamedTuple

from pitbook.compliance.document.section import as_text
from pitbook.compliance.sections.columns import ENTRIES
from pitbook.console.audit.names import ACTIONS, DETAILS
from pitbook.console.frame import _, formats, later
from pitbook.console.frame.wording import ROLES, word
from pitbook_domain.catalogue import Fields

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
# They mean nothing to a reader. The API has them.
_HASHES = ("fingerprint", "identity", "signatures")


class Detail(NamedTuple):
    name: str
    text: str
    # Given where `text` is only its start.
    whole: str | None


def action(code: str) -> str:
    return _(ACTIONS[code]) if code in ACTIONS else code.replace("_", " ").capitalize()


def details(given: Fields) -> list[Detail]:
    found = []
    for name, value in given.items():
        is_redacted = value is None and given.get(f"{name}_digest")
        is_hash = "digest" in name or name in _HASHES
        if not is_hash and (text := _("Redacted") if is_redacted else _said(name, value)):
            label = _(DETAILS[name]) if name in DETAILS else name.replace("_", " ")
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
        case _key, bool():
            return _("yes") if value else _("no")
        case "roles", list():
            return ", ".join(word(ROLES, role) for role in value)
        case "kinds", list():
            return ", ".join(_(_KINDS[k]) if k in _KINDS else str(k) for k in value)
        case "of", list():
            holders = (str(each).partition(" ") for each in value)
            return ", ".join(
                f"{_(DETAILS[h]) if h in DETAILS else h} {n}" for h, _gap, n in holders
            )
    return as_text(value)


def holders() -> list[tuple[str, str]]:
    return [(holder, _(text)) for holder, text in _HOLDERS.items()]


def kind(code: str) -> str:
    return _(_KINDS[code])
