"""A pack as a PDF. It is made from the pack alone, so it cannot say more than is signed."""

from collections.abc import Callable
from pathlib import Path
from zoneinfo import ZoneInfo

from pitbook.documents.pdf import render
from pitbook.evidence.layout import time
from pitbook.evidence.phrases import LABELS, OF_ONE_BETTOR
from pitbook.evidence.round_section import round_section, round_title
from pitbook.evidence.staff_sections import amendment_sections, dispute_section
from pitbook.integrity.pack import Pack
from pitbook.integrity.signed_pdf import BLANK_KEYWORD
from pitbook.integrity.signing import PublicKey
from pitbook.views.cards import rank_letters
from pitbook.words import Words

_TEMPLATE = Path(__file__).with_name("evidence.typ")


def printer_of(pack: Pack, key: PublicKey, lang: str) -> Callable[[bytes], bytes]:
    """Given the signed pack, it gives the PDF, with that attached and a blank for its signature."""
    words = Words(lang, "evidence", ZoneInfo(pack.timezone))
    labels = LABELS | OF_ONE_BETTOR if pack.player else LABELS
    data = {
        "lang": words.language,
        "labels": {name: words.say(label) for name, label in labels.items()},
        "ranks": rank_letters(words),
        "casino": pack.casino,
        "title": _title(pack, words),
        "subtitle": _subtitle(pack, words),
        "footer": words.say("made {at} by {by}", at=time(words, pack.made_at), by=pack.made_by),
        "dispute": dispute_section(pack, words),
        "rounds": [round_section(packed, words, pack.player) for packed in pack.rounds],
        "amendments": list(amendment_sections(pack, words)),
        "key": key,
        "seal": {"number": pack.seal.number, "digest": pack.seal.digest},
        "signature": BLANK_KEYWORD,
    }
    made_at = pack.made_at
    return lambda signed: render(_TEMPLATE, data, made_at=made_at, attachment=signed)


def _subtitle(pack: Pack, words: Words) -> str:
    said = words.say("Evidence from the book of record. Times are in {zone}.", zone=pack.timezone)
    if pack.player is None:
        return said
    alone = words.say("It shows player {player} and no other.", player=pack.player)
    return f"{said} {alone}"


def _title(pack: Pack, words: Words) -> str:
    if pack.dispute is None:
        return round_title(pack.table, pack.round, words)
    return words.say("Dispute {dispute} at table {table}", dispute=pack.dispute, table=pack.table)
