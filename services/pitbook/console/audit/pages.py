"""What staff did, and the page that blanks free text or an upload."""

from datetime import timedelta

from flask import render_template, request, url_for
from flask.typing import ResponseReturnValue

from pitbook.access.guard import current_user
from pitbook.compliance import audit_log
from pitbook.compliance.answers import AuditEntry
from pitbook.compliance.redaction import HOLDERS, pieces_of, redact
from pitbook.console.audit import wording
from pitbook.console.frame import Area, _, done, later, ngettext, typed, typed_day
from pitbook.console.frame.clock import calendar
from pitbook.errors import InvalidError
from pitbook.log.paging import Page
from pitbook.web.routes import current_book

area = Area(__name__)

ROLES = ["compliance"]
_ENTRIES_A_PAGE = 50


def _log(page: Page[AuditEntry] | None = None) -> ResponseReturnValue:
    actions = [(a, wording.action(a)) for a in audit_log.known_actions(current_book())]
    return render_template("audit/log.html", page=page, actions=actions, say=wording)


@area.page("/audit-log", roles=ROLES, back=_log)
def index() -> ResponseReturnValue:
    day = typed_day("day")
    page = audit_log.find_entries(
        current_book(),
        _ENTRIES_A_PAGE,
        typed("cursor"),
        action=typed("action"),
        user=typed("user"),
        since=calendar().start_of(day) if day else None,
        until=calendar().start_of(day + timedelta(days=1)) if day else None,
    )
    return _log(page)


def _chooser(**found: object) -> ResponseReturnValue:
    return render_template("audit/redaction.html", say=wording, **found)


@area.page("/redaction", roles=ROLES, back=_chooser)
def redaction() -> ResponseReturnValue:
    holder, name = _typed_holder()
    if name is None:
        return _chooser()
    return _chooser(holder=holder, name=name, pieces=pieces_of(current_book(), holder, name))


@area.action("/redaction", roles=ROLES, back=redaction)
def blank() -> ResponseReturnValue:
    holder, name = _typed_holder()
    ticked = request.form.getlist("digest")
    digests = [
        p.digest for p in pieces_of(current_book(), holder, name or "") if p.digest in ticked
    ]
    if not digests:
        raise InvalidError(_("Tick what is to be blanked."), "digest")
    count = len(redact(current_book(), current_user().name, digests, typed("reason")))
    said = ngettext("{num} item was blanked.", "{num} items were blanked.", count)
    return done(said, url_for(".redaction", of=holder, id=name))


def _typed_holder() -> tuple[str, str | None]:
    """The form gives `of` and `id`; a link from another page gives, say, `dispute`."""
    for holder in HOLDERS:
        if name := typed(holder) or (typed("id") if typed("of") == holder else None):
            return holder, name
    return HOLDERS[0], None


area.menu(later("Audit log"), index, icon="list", section="oversight", order=20)
area.menu(later("Redaction"), redaction, icon="lock", section="oversight", order=21)
