"""The evidence pack's format, and how one is checked with no server."""

from collections.abc import Iterable, Iterator
from datetime import datetime
from hashlib import sha256

import msgspec
from msgspec import Struct

from pitbook.integrity.seal import ChainEnd
from pitbook.integrity.signing import Document, ProofError, PublicKey, canonical, check
from pitbook.log.records import chain_hash, microseconds
from pitbook.rounds.settlements import Settlements
from pitbook.views.rounds import describe_reckoning
from pitbook_domain.book_events import read_event
from pitbook_domain.catalogue import Fields, NewerFormatError, Stored, decode_in
from pitbook_domain.errors import quoted
from pitbook_domain.events import Event, RoundEvent
from pitbook_domain.round.dossier import Dossier, Mark, Pause, Setup
from pitbook_domain.round.judge import agrees_with
from pitbook_domain.round.reckoning import Reckoning, rejudge
from pitbook_domain.round.verdict import JUDGE_VERSION
from pitbook_domain.station import station_after

PACK = "pitbook-evidence/1"


class Link(Struct):
    """An event as the log holds it, with the hash before it.

    In one bettor's pack, a link with no hash stands in for an event that tells of another.
    """

    stream: str
    seq: int
    id: str
    type: str
    topic: str | None
    sender: str
    recorded_at: datetime
    body: Fields
    previous: str
    hash: str

    @property
    def stored(self) -> Stored:
        return decode_in(self.stream, self.type, canonical(self.body))

    @property
    def event(self) -> Event:
        return read_event(canonical(self.body), self.seq)


class PackedRound(Struct):
    table: str
    round: str
    # The round as the API of the pack's release showed it.
    result: Fields
    setup: Setup
    # The events outside rounds from which the setup follows.
    table_events: list[Link]
    events: list[Link]
    # These two follow from other rounds' events, so the pack can only state them.
    abandoned: Mark | None
    impossible: tuple[Mark, ...]
    settlements: list[Link]
    # Of the settlements' whole numbers. An early pack has it only as that of `setup.rules.chip`.
    decimals: int | None = None
    # When the table had left the round and took it up again. Stated, as `abandoned` is.
    pauses: tuple[Pause, ...] = ()
    # As in a dossier, and stated too.
    after_a_move: tuple[str, ...] = ()
    table_opened: datetime | None = None

    @property
    def dossier(self) -> Dossier:
        events = [e for link in self.events if isinstance(e := link.event, RoundEvent)]
        marks = (self.abandoned, self.impossible, self.pauses, self.after_a_move, self.table_opened)
        return Dossier(self.table, self.round, self.setup, events, *marks)

    def as_settled(self) -> Reckoning:
        """By the book's own verdicts."""
        stored = Settlements.among(canonical(link.body) for link in self.settlements)
        return stored.reckon(self.dossier)


class Text(Struct):
    salt: str
    text: str


class SealCited(Struct):
    number: int
    digest: str
    # For each stream of the pack, the last position sealed and its hash.
    heads: dict[str, ChainEnd]


class Pack(Struct):
    casino: str
    timezone: str
    made_at: datetime
    made_by: str
    table: str
    round: str | None
    dispute: str | None
    rounds: list[PackedRound]
    # What staff did about it: the dispute's and the amendments' own events.
    dispute_events: list[Link]
    amendment_events: list[Link]
    # Staff's free text, by the digest that names it in those events. None once redacted.
    texts: dict[str, Text | None]
    seal: SealCited
    judge: int = JUDGE_VERSION
    # Given where it shows one bettor, with the texts that it leaves out as they tell of others.
    player: str | None = None
    withheld: list[str] = []

    def links(self) -> Iterator[Link]:
        for packed in self.rounds:
            yield from (*packed.table_events, *packed.events, *packed.settlements)
        yield from (*self.dispute_events, *self.amendment_events)


def check_pack(document: Document, trusted: Iterable[PublicKey]) -> tuple[Pack, list[Reckoning]]:
    """The pack and its rounds, judged again from their events."""
    check(document, PACK, trusted, "The pack")
    try:
        pack = msgspec.convert(document, Pack)
        for link in pack.links():
            if link.hash or pack.player is None:
                _check_link(link)
        check_texts(pack)
        return pack, [_judged_again(packed, pack.judge, pack.player) for packed in pack.rounds]
    except NewerFormatError as error:
        raise ProofError(f"The pack is signed, but cannot be judged here. {error}") from error
    except ValueError as error:
        raise ProofError(f"The pack is signed, but is not well formed: {error}") from error


def check_texts(pack: Pack) -> None:
    for name, text in pack.texts.items():
        if text and sha256(bytes.fromhex(text.salt) + text.text.encode()).hexdigest() != name:
            raise ProofError(f"Text {name} is not the one that the log names.")


def is_setup_of(setup: Setup, events: Iterable[Event]) -> bool:
    """Whether these events outside rounds give a setup, in all that bears on money."""
    station = station_after(events)
    if station is None:
        return False
    given = station.setup
    return (given.currency, given.rules, given.payouts) == (
        setup.currency,
        setup.rules,
        setup.payouts,
    )


def _check_link(link: Link) -> None:
    moment_us = microseconds(link.recorded_at)
    header = (link.stream, link.seq, link.id, link.type, link.topic, link.sender, moment_us)
    worked_out = chain_hash(bytes.fromhex(link.previous), header, canonical(link.body))
    if worked_out.hex() != link.hash:
        raise ProofError(
            f"{link.stream}: event {link.seq} (id {quoted(link.id)}) has a wrong hash."
        )


def _judged_again(packed: PackedRound, judge_version: int, player: str | None) -> Reckoning:
    name = f"Round {quoted(packed.round)} at {quoted(packed.table)}"
    is_stated = player is not None and not packed.table_events
    if not (is_stated or is_setup_of(packed.setup, (link.event for link in packed.table_events))):
        raise ProofError(f"{name}: its rules are not those that the table's events give.")
    if packed.decimals not in (None, packed.setup.unit.decimals):
        raise ProofError(f"{name}: its decimals are not those that the table's events give.")
    dossier = packed.dossier
    if not dossier.events:
        raise ProofError(f"{name} has no events.")
    settled, judged = packed.as_settled(), rejudge(dossier)
    is_as_settled = agrees_with(settled.verdict, dossier, judged.verdict)
    reckoning = settled if is_as_settled else judged
    result = describe_reckoning(reckoning, player=player)
    if not is_as_settled or _outcome(dict(result)) != _outcome(packed.result):
        raise ProofError(
            f"{name} comes out otherwise when judged again (by version {JUDGE_VERSION} of the "
            f"judging code; the pack was made with {judge_version}). {result['summary']}"
        )
    return reckoning


def _outcome(result: Document) -> list[object]:
    """Without its sentences, which a later release may word differently."""
    amounts = ("box", "player", "staked", "owed", "paid", "due", "brand", "reference")
    # What a bet's answer did not always say.
    unsaid = {"currency": result.get("currency"), "funding": "cash"}
    return [
        *(result.get(name) for name in ("status", "currency", "rules", "dealer_hand", "hands")),
        [[bet.get(name) for name in amounts] for bet in result.get("bets", ())],
        [[bet.get(*each) for each in unsaid.items()] for bet in result.get("bets", ())],
        [(each.get("code"), each.get("event")) for each in result.get("findings", ())],
    ]
