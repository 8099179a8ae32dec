"""A round that one player shares with others, and a way to look for them in any file."""

import io
import zipfile

from pypdf import PdfReader

OTHERS = ("zq-holder", "zq-behind", "zq-next")


def round_in_company(feed, round, numbered=False):
    """Ann bets 10 behind the holder of box 1, which wins. The others' stakes all have a 77."""
    events = []

    def add(kind, **fields):
        order = {"order": len(events) + 1} if numbered else {}
        events.extend(feed.event(kind, round=round, **fields, **order))

    holder, behind, neighbour = OTHERS
    add("bet_placed", box=1, player=holder, amount="771.00", reference=f"{holder}/1")
    add("bet_placed", box=1, player="ann", amount="10.00")
    add("bet_placed", box=1, player=behind, amount="772.00", id=f"{round}-bet-of-{behind}")
    add("bet_placed", box=2, player=neighbour, amount="773.00")
    add("card_dealt", to="player", box=1, card="TS", meta={"seat": holder})
    add("card_dealt", to="player", box=2, card="9C")
    add("card_dealt", to="dealer", card="9H", id=f"{round}-after-{neighbour}")
    add("card_dealt", to="player", box=1, card="KD")
    add("card_dealt", to="player", box=2, card="8C")
    add("card_dealt", to="dealer", card="7D", face_down=True)
    add("card_revealed", to="dealer", card="7D")
    add("card_dealt", to="dealer", card="2C")
    add("payout_made", box=1, amount="1542.00")
    add("payout_made", box=1, player="ann", amount="15.00")
    add("payout_made", box=1, player=behind, amount="774.00")
    add("round_ended")
    return events


def all_that_is_in(content):
    """Its bytes as text, with whatever an archive or a PDF holds."""
    parts = [content.decode(errors="replace")]
    if content.startswith(b"PK"):
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            parts += [all_that_is_in(archive.read(name)) for name in archive.namelist()]
    elif content.startswith(b"%PDF"):
        pdf = PdfReader(io.BytesIO(content))
        parts += [page.extract_text() for page in pdf.pages]
        parts += [all_that_is_in(each[0]) for each in pdf.attachments.values()]
    return "\n".join(parts)
