"""A player's page. The id is in the query, since it may hold what no path can."""

from datetime import date
from textwrap import shorten

from flask import render_template, request, url_for
from flask.typing import ResponseReturnValue

from pitbook.access.guard import current_user
from pitbook.compliance.player_redaction import STAYS, pieces_about, redact_player
from pitbook.console.frame import (
    STAFF,
    Area,
    _,
    confirm,
    done,
    language,
    later,
    ngettext,
    typed,
)
from pitbook.console.frame.language import words
from pitbook.console.register.pages import EXCHANGE_WORDS, days_query
from pitbook.days import Days
from pitbook.errors import InvalidError, NotFoundError
from pitbook.player_statement.service import StatementForm, statement
from pitbook.players import queries, service
from pitbook.players.exchanges import describe_exchange, page_of_exchanges
from pitbook.players.identities import Identity, identities_of
from pitbook.rounds.spellings import spellings
from pitbook.web.downloads import response_of
from pitbook.web.fields import read_day
from pitbook.web.routes import current_book
from pitbook_domain.admission.shape import check_text

area = Area(__name__)

_EXCHANGES_A_PAGE = 10
_TEXT_SHOWN = 120


@area.page("/players", roles=STAFF)
def find() -> ResponseReturnValue:
    return render_template("players/find.html", player=None)


def _unknown(player: str) -> ResponseReturnValue:
    with current_book().connection() as connection:
        alike = spellings(connection, "player", player.strip()) if player.strip() else []
    return render_template("players/find.html", player=player, alike=alike)


@area.page("/player", roles=STAFF, back=find)
def show() -> ResponseReturnValue:
    book, asked, days = current_book(), _player(), _days()
    try:
        found = queries.show(book, asked, days, language())
    except NotFoundError:
        return _unknown(asked)
    with book.connection() as connection:
        cursor = request.args.get("cursor")
        page = page_of_exchanges(
            connection, days, _EXCHANGES_A_PAGE, cursor, found["ids"], newest_first=True
        )
    return render_template(
        "players/show.html",
        found=found,
        asked=asked,
        days=days_query(days),
        exchanges=list(map(describe_exchange, page["items"])),
        next=page["next"],
        **EXCHANGE_WORDS,
    )


@area.page("/player/statement", roles=("operator", "compliance"), back=show)
def statement_file() -> ResponseReturnValue:
    form = StatementForm(typed("format") or "pdf", None, language())
    return response_of(statement(current_book(), current_user().name, _player(), _days(), form))


@area.action("/player/identity", roles=("cashier", "compliance"), back=show)
def identify() -> ResponseReturnValue:
    player = _player()
    identity = Identity(typed("name") or "", _typed_birth_date(), typed("document"))
    service.identify(current_book(), current_user().name, player, identity)
    return done(_("Recorded who {player} is.", player=player), _page_of(player))


@area.action("/player/merge", roles=["compliance"], back=show)
def merge() -> ResponseReturnValue:
    book, player, into = current_book(), _player(), typed("into") or ""
    with book.connection() as connection:
        people = [queries.known_person(connection, each, "into") for each in (player, into)]
        known = [identities_of(connection, person["ids"])[:1] for person in people]
    both = {"player": player, "into": into}
    confirm(
        _("Merge {player} into {into}?", **both),
        _("Merge"),
        details=[
            *(
                f"{each['player']} · {each['name']}"
                for one in known
                for each in one
                if each["name"]
            ),
            _("Their totals, statement and large cash then count as one. It can be undone."),
        ],
    )
    service.merge(book, current_user().name, player, into)
    return done(_("{player} now counts with {into}.", **both), _page_of(into))


@area.action("/player/unmerge", roles=["compliance"], back=show)
def unmerge() -> ResponseReturnValue:
    player = _player()
    confirm(_("Undo the merge of {player}?", player=player), _("Undo the merge"))
    service.unmerge(current_book(), current_user().name, player)
    return done(_("{player} stands alone again.", player=player), _page_of(player))


@area.action("/player/redaction", roles=["compliance"], back=show)
def redact() -> ResponseReturnValue:
    book, player = current_book(), _player()
    pieces = [piece for piece in pieces_about(book, player) if not piece.is_redacted]
    if not pieces:
        raise InvalidError(_("Nothing is left to blank about {player}.", player=player))
    texts = [piece.text for piece in pieces if piece.text and piece.kind != "identity"]
    confirm(
        ngettext(
            "Blank {num} item about {player} for good?",
            "Blank {num} items about {player} for good?",
            len(pieces),
            player=player,
        ),
        _("Blank for good"),
        details=[
            *(_("To be blanked: {text}", text=shorten(text, _TEXT_SHOWN)) for text in texts),
            *map(words().say, STAYS.values()),
        ],
        danger=True,
    )
    count = len(redact_player(book, current_user().name, player)["redacted"])
    said = ngettext("{num} item was blanked.", "{num} items were blanked.", count)
    return done(said, _page_of(player))


def _player() -> str:
    """From the address even when a form is posted, with any spaces at its ends."""
    player = request.args.get("id", "")
    check_text(player, "id")
    return player


def _days() -> Days:
    first, last = (request.args.get(name) for name in ("from", "to"))
    return Days(read_day(first) if first else None, read_day(last) if last else None)


def _typed_birth_date() -> date | None:
    text = typed("birth_date")
    try:
        return date.fromisoformat(text) if text else None
    except ValueError:
        raise InvalidError(_("Give a date, as in 2026-03-14."), "birth_date") from None


def _page_of(player: str) -> str:
    return url_for(".show", id=player)


area.menu(later("Players"), find, icon="users", section="cage", order=70)
