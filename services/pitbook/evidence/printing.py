"""A pack as a PDF. It is made from the pack alone, so it cannot say more than is signed."""

from pathlib import Path

from pitbook.documents.pdf import render
from pitbook.evidence.round_section import round_section
from pitbook.evidence.staff_sections import amendment_sections, dispute_section
from pitbook.evidence.voice import Voice
from pitbook.integrity.pack import Pack
from pitbook.integrity.signed_pdf import BLANK_KEYWORD
from pitbook.integrity.signing import PublicKey

_TEMPLATE = Path(__file__).with_name("evidence.typ")


def print_pack(pack: Pack, signed: bytes, key: PublicKey, lang: str) -> bytes:
    """The PDF, with the signed pack attached and a blank for its own signature."""
    say = Voice(lang, pack.timezone)
    reckonings = [packed.as_settled() for packed in pack.rounds]
    names = {"table": pack.table, "round": pack.round, "dispute": pack.dispute}
    data = {
        "lang": say.lang,
        "words": say.phrases,
        "casino": pack.casino,
        "title": say("title_dispute" if pack.dispute else "title_round", **names),
        "subtitle": say("subtitle", zone=pack.timezone),
        "footer": say("footer", at=say.moment(pack.made_at), by=pack.made_by),
        "dispute": dispute_section(pack, say),
        "rounds": [round_section(*each, say) for each in zip(pack.rounds, reckonings, strict=True)],
        "amendments": list(amendment_sections(pack, reckonings, say)),
        "key": key,
        "seal": {"number": pack.seal.number, "digest": pack.seal.digest},
        "signature": BLANK_KEYWORD,
    }
    return render(_TEMPLATE, data, made_at=pack.made_at, attachment=signed)
