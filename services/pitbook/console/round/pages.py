"""The round page, its what-if, and its evidence."""

from datetime import timedelta

from flask import render_template, request, url_for
from flask.typing import ResponseReturnValue

from pitbook.access.guard import current_user
from pitbook.amendments import history, service
from pitbook.amendments import queries as amendments
from pitbook.amendments.request import Request
from pitbook.console.frame import STAFF, Area, _, done, language, later, typed, typed_number
from pitbook.console.round import inserting, steps, what_if
from pitbook.disputes import queries as disputes
from pitbook.errors import InvalidError
from pitbook.evidence.api import as_response
from pitbook.evidence.service import round_evidence
from pitbook.ledger.queries import LedgerFilter, transfers
from pitbook.log.database import Connection
from pitbook.log.reading import read_page
from pitbook.rounds.queries import MOST_SEATED, RoundFilter, first_round
from pitbook.rounds.reading import read_round
from pitbook.views.rounds import describe_reckoning
from pitbook.web.routes import current_book
from pitbook_domain.amending.missing import Piece, missing_pieces
from pitbook_domain.events import RoundEvent
from pitbook_domain.round.amended import as_amended
from pitbook_domain.round.reckoning import Reckoning
from pitbook_domain.round.secrecy import Unfinished, unfinished_cards
from pitbook_domain.streams import table_stream

area = Area(__name__)

ROUND = "/tables/<table>/rounds/<round_id>"
PROPOSERS = ("operator", "cashier")
STEPS_A_PAGE = 200
_MAX_TRANSFERS = 200
_OF_A_CROWD = 20
_CAUSES = {
    "stake": later("Stake"),
    "settlement": later("Settlement"),
    "owed": later("Owed"),
    "payout": later("Payout"),
    "cashier_payout": later("Cashier's payout"),
}


@area.page(ROUND, roles=STAFF)
def show(table: str, round_id: str) -> ResponseReturnValue:
    book, lang, start = current_book(), language(), typed_number("start") or 0
    player = request.args.get("player") or None
    with book.snapshot() as connection:
        # From the log, so that an amendment shows the moment that it is approved.
        reckoning = read_round(connection, table, round_id)
        is_absent = player is not None and all(bet.player != player for bet in reckoning.bets)
        absent, player = (player, None) if is_absent else (None, player)
        replay = history.replay_of(connection, reckoning, lang, start, STEPS_A_PAGE, player)
        played = describe_reckoning(reckoning, lang, player)
        is_secret = reckoning.verdict.hides_cards or bool(reckoning.secrets)
        is_crowd = len(reckoning.bets) > MOST_SEATED
        stepped = {step["event"]["id"] for step in replay["steps"]}
        events = [] if is_secret else as_amended(reckoning.dossier).events
        of_round = LedgerFilter(table=table, round=round_id, player=player)
        return render_template(
            "round/round.html",
            played=played,
            player=player,
            absent=absent,
            bet_count=len(reckoning.bets),
            is_crowd=is_crowd,
            offers=reckoning.setup.rules.offers,
            is_secret=is_secret,
            hidden=_still_hidden(reckoning),
            dating_event=what_if.dating_event(reckoning.dossier, events),
            replay=replay,
            steps=steps.marked(replay["steps"], reckoning),
            start=start,
            window=STEPS_A_PAGE,
            slots_by_box=what_if.slots_by_box([event for event in events if event.id in stepped]),
            transfers=transfers(book, of_round, _OF_A_CROWD if is_crowd else _MAX_TRANSFERS),
            amendments=amendments.search(book, table=table, round=round_id)["items"],
            disputes=disputes.search(book, table=table, round=round_id)["items"],
            open_at_table=disputes.search(book, table=table, status="open")["items"],
            advice_words=steps.ADVICE,
            amended_words=steps.AMENDED,
            amount_words=what_if.AMOUNTS,
            inserting=inserting,
            pieces=_pieces(reckoning, events),
            # What is inserted after an event from before the round comes first in it.
            before_round=read_page(connection, table_stream(table), limit=1)[0].id,
            cause_words=_CAUSES,
            **_neighbours(connection, reckoning),
        )


@area.action(f"{ROUND}/what-if", roles=PROPOSERS)
def preview(table: str, round_id: str) -> ResponseReturnValue:
    changes = what_if.typed_changes()
    if not changes:
        return ""
    wanted = Request(changes=changes, table=table, round=round_id)
    with what_if.in_the_forms_words():
        outcome = service.preview(current_book(), wanted, language(), with_counts=False)
    before, after = (outcome[side]["rounds"][0] for side in ("before", "after"))
    known = {played["round"] for played in outcome["before"]["rounds"]}
    parted = [played for played in outcome["after"]["rounds"] if played["round"] not in known]
    return render_template("round/outcome.html", before=before, after=after, parted=parted)


@area.action(f"{ROUND}/amendments", roles=PROPOSERS, back=show)
def propose(table: str, round_id: str) -> ResponseReturnValue:
    changes = what_if.typed_changes()
    if not changes:
        raise InvalidError(_("Change something before you propose it."))
    reason, dispute = typed("reason") or "", typed("dispute")
    wanted = Request(changes=changes, table=table, round=round_id, reason=reason, dispute=dispute)
    with what_if.in_the_forms_words():
        amendment = service.propose(current_book(), current_user().name, wanted, language())
    url = url_for("console.amendments.show", amendment_id=amendment["id"])
    return done(_("Proposed. Another operator must now approve it."), url)


@area.page(f"{ROUND}/evidence", roles=("operator", "compliance"), back=show)
def evidence(table: str, round_id: str) -> ResponseReturnValue:
    by, kind = current_user().name, "json" if typed("format") == "json" else "pdf"
    book, player = current_book(), typed("player")
    return as_response(round_evidence(book, by, table, round_id, kind, language(), player))


def _pieces(reckoning: Reckoning, events: list[RoundEvent]) -> list[Piece]:
    verdict = reckoning.verdict
    if verdict.reuse or verdict.status_of_play == "void" or not verdict.findings:
        return []
    is_held = verdict.status_of_play == "held"
    return missing_pieces(reckoning.setup, events, is_held=is_held)[: inserting.MOST_PIECES]


def _still_hidden(reckoning: Reckoning) -> Unfinished | None:
    """An open round needs no reason to hide a card. One that looks finished does."""
    is_left = reckoning.secrets and not reckoning.verdict.hides_cards
    return unfinished_cards(reckoning) if is_left else None


def _neighbours(connection: Connection, reckoning: Reckoning) -> dict[str, str | None]:
    """The rounds before and after at this table, for when a patron's time was a little out."""
    table, at = reckoning.dossier.table, reckoning.at
    following = RoundFilter(table=table, since=at + timedelta.resolution)
    return {
        "earlier": first_round(connection, RoundFilter(table=table, until=at), newest_first=True),
        "later": first_round(connection, following),
    }
