"""Narrowing a pack that has been checked against the seals to what one bettor may see."""

import re
from collections.abc import Iterator

import msgspec
from msgspec import structs

from pitbook.amendments.events import AmendmentProposed
from pitbook.disputes.events import AboutPlay
from pitbook.errors import ConflictError, NotFoundError
from pitbook.evidence.stand_ins import DISCLOSURES, Mask, Seat, bettors_in, names_any
from pitbook.integrity.pack import Link, Pack, PackedRound
from pitbook.log.database import Connection
from pitbook.players.identities import identities_of
from pitbook.players.mentions import Mentions
from pitbook.players.merges import kept_ids, person_of
from pitbook.players.queries import players_among
from pitbook.rounds.reading import require_player
from pitbook.views.rounds import describe_reckoning
from pitbook_domain.book_events import TableAmended
from pitbook_domain.catalogue import Fields, blobs_of, type_of
from pitbook_domain.errors import Message, quoted
from pitbook_domain.events import Event
from pitbook_domain.round.dossier import Dossier
from pitbook_domain.round.reckoning import Reckoning, rejudge
from pitbook_domain.round.view import sheet_for, sheet_of, write_time

# Words of free text, whole and between their punctuation, which might each be a player's id.
_WORDS = (re.compile(r"\S+"), re.compile(r"\w[\w@.:/-]*\w|\w"), re.compile(r"\w[\w-]*"))


def for_one_bettor(connection: Connection, pack: Pack, asked: str) -> Pack:
    reckonings = [packed.as_settled() for packed in pack.rounds]
    ids = person_of(connection, asked)["ids"]
    bets = [bet for reckoning in reckonings for bet in reckoning.bets]
    bettors = {bet.player for bet in bets}
    player = next((each for each in (asked, *ids) if each in bettors), asked)
    claims = [event for link in pack.dispute_events if isinstance(event := link.stored, AboutPlay)]
    claimant = claims[-1].player if claims else None
    if claimant not in (None, *ids):
        cause = Message("This dispute is not {player}'s.", player=quoted(asked))
        raise NotFoundError(cause, "player")
    if claimant is None:
        require_player(bets, player)
    texts = {name: kept.text for name, kept in pack.texts.items() if kept}
    videos = [str(link.body.get("video") or "") for link in pack.dispute_events]
    words = {
        w for text in (*texts.values(), *videos) for each in _WORDS for w in each.findall(text)
    }
    named = players_among(connection, list(words)) | {c.player for c in claims if c.player}
    others = named.union(*map(bettors_in, reckonings)) - {player}
    # Their own id is taken out first, since it may have a shorter one inside it.
    withheld = {name for name, text in texts.items() if _has_id(text.replace(player, ""), others)}
    longer = {other for other in others if player in other}
    strangers = others.union(kept_ids(connection, others).values()).difference(ids)
    mentions = Mentions(identities_of(connection, sorted(strangers)))
    withheld |= {n for n, text in texts.items() if _has_id(text, longer) or mentions.is_in(text)}
    withheld |= texts.keys() & set(_reasons_about_others(pack, reckonings, player, others))
    return structs.replace(
        pack,
        player=player,
        rounds=[
            _own_part(packed, reckoning, player, others)
            for packed, reckoning in zip(pack.rounds, reckonings, strict=True)
            if any(bet.player == player for bet in reckoning.bets)
        ],
        dispute_events=[_of_dispute(link, player, others) for link in pack.dispute_events],
        amendment_events=list(map(_of_amendment, pack.amendment_events)),
        texts=pack.texts | dict.fromkeys(withheld),
        withheld=sorted(withheld),
    )


def _has_id(text: str, ids: set[str]) -> bool:
    """Staff type an id in any letter case."""
    return names_any(text.casefold(), {each.casefold() for each in ids})


def _own_part(packed: PackedRound, whole: Reckoning, player: str, others: set[str]) -> PackedRound:
    seat, wanted = Seat(whole, player), _outcome(whole, player)
    chosen = None
    for disclosure in DISCLOSURES:
        dossier = Mask(whole, seat, others, disclosure).dossier()
        judged = rejudge(dossier)
        outcome = _outcome(judged, player)
        # A later judge may find a fault of the feed that the stored verdict lacks.
        if outcome == wanted or (chosen is None and outcome[0] == wanted[0]):
            chosen = judged
        if outcome == wanted:
            break
    if chosen is None:
        cause = Message(
            "Round {round} cannot be shown for one player, as today's judge would settle it "
            "otherwise. Run: pitbook verify",
            round=quoted(packed.round),
        )
        raise ConflictError(cause, "player")
    shown = chosen.dossier
    result = describe_reckoning(chosen, player=player)
    result["only"] = {"player": player, "of_bets": len(whole.bets)}
    is_plain = not any(_tells_more(link, others) for link in packed.table_events)
    return structs.replace(
        packed,
        result={**result, "day": whole.day, "at": write_time(whole.at)},
        table_events=packed.table_events if is_plain else [],
        events=list(_links(packed, whole.dossier, shown, others)),
        abandoned=shown.abandoned,
        impossible=shown.impossible,
        pauses=shown.pauses,
        after_a_move=shown.after_a_move,
        settlements=[],
    )


def _outcome(reckoning: Reckoning, player: str) -> tuple[object, list[str]]:
    sheet = sheet_for(sheet_of(reckoning), player)
    played = (sheet.status, sheet.dealer, sheet.hands, sheet.bets)
    return played, [finding.code for finding in sheet.findings]


def _links(packed: PackedRound, whole: Dossier, shown: Dossier, others: set[str]) -> Iterator[Link]:
    links, sent = {link.seq: link for link in packed.events}, {e.seq: e for e in whole.events}
    for event in shown.events:
        link = links[event.seq]
        if event == sent[event.seq] and not names_any(link.sender, others):
            yield link
        else:
            yield structs.replace(
                _stand_in(link, _body_of(event)), id=event.id, sender="", recorded_at=event.at
            )


def _tells_more(link: Link, others: set[str]) -> bool:
    """An amendment outside rounds may hold anybody's buy-in."""
    ids = (link.id, link.body.get("after"))
    return link.type == type_of(TableAmended) or "meta" in link.body or names_any(ids, others)


def _of_dispute(link: Link, player: str, others: set[str]) -> Link:
    blanked = {name for name in ("video", "supervisor") if names_any(link.body.get(name), others)}
    if link.body.get("player") not in (None, player):
        blanked |= {"player", "box", "amount"}
    return _stand_in(link, link.body | dict.fromkeys(blanked)) if blanked else link


def _of_amendment(link: Link) -> Link:
    """A proposal has its changes as they were typed, and their effect on everyone."""
    if link.type != type_of(AmendmentProposed):
        return link
    return _stand_in(link, link.body | {"changes": [], "difference": None, "other_differences": {}})


def _reasons_about_others(
    pack: Pack, reckonings: list[Reckoning], player: str, others: set[str]
) -> Iterator[str]:
    """Of each amendment that names another bettor, or an event of their money."""
    theirs = set(others)
    for reckoning in reckonings:
        seat = Seat(reckoning, player)
        theirs |= {event.id for event in reckoning.dossier.events if seat.is_anothers(event)}
    about = {
        link.topic
        for link in pack.amendment_events
        for change in link.body.get("changes", ())
        if theirs
        & {change.get("event"), change.get("player"), change.get("with", {}).get("player")}
    }
    return blobs_of([link.stored for link in pack.amendment_events if link.topic in about])


def _body_of(event: Event) -> Fields:
    body: Fields = msgspec.to_builtins(structs.replace(event, seq=0))
    return body


def _stand_in(link: Link, body: Fields) -> Link:
    return structs.replace(link, body=body, previous="", hash="")
