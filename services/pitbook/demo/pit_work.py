"""What the sample casino's operators have done, and what they have left to do."""

from pitbook.amendments import service as amendments
from pitbook.amendments.answers import AmendmentAnswer
from pitbook.amendments.queries import search as find_amendments
from pitbook.amendments.request import Request
from pitbook.cashier.payouts.service import Payout, pay
from pitbook.demo import private_table, staff
from pitbook.demo.private_table import Round, event_id
from pitbook.disputes import service as disputes
from pitbook.disputes.claim import Claim
from pitbook.disputes.queries import search as find_disputes
from pitbook.log.book import Book

_MISSED = "The video shows a third card, the four of hearts, which the reader missed."


def settle_old_disputes(book: Book) -> None:
    short = private_table.EVEN_MONEY
    upheld = _dispute(book, short, "My blackjack was paid even money.", "100.00")
    payout = Payout(reference=upheld, table=private_table.NAME, round=short.id, box=1, amount="100")
    pay(book, staff.user(book, "cashier"), payout)
    reason = "Blackjack pays 3:2. The cage has paid the missing 100.00."
    disputes.resolve(book, "operator", upheld, "upheld", reason, "dealer")

    rejected = _dispute(book, private_table.DREW_ON_16, "The dealer drew on 17.", "200.00")
    reason = "The replay and the video both show 16, on which the dealer must draw."
    disputes.resolve(book, "operator", rejected, "rejected", reason, "none")


def open_disputes(book: Book) -> None:
    held = private_table.CARD_MISSED
    waiting = _dispute(book, held, "The dealer stopped on 16 and still took my 18.", "500.00")
    disputes.add_note(book, "supervisor", waiting, _MISSED)

    claim = "I doubled on 11 and made 20 against the dealer's 19, and both stakes were taken."
    _dispute(book, private_table.DOUBLE_TAKEN, claim, "600.00")


def propose_missed_card(book: Book) -> None:
    held, table = private_table.CARD_MISSED, private_table.NAME
    dispute = find_disputes(book, table=table, round=held.id)["items"][0]["id"]
    card = {"type": "card_dealt", "to": "dealer", "card": "4H"}
    change = {"op": "insert", "after": event_id(held, "reveal"), "with": card}
    request = Request([change], table, round=held.id, reason=_MISSED, dispute=dispute)
    # By the supervisor, so that whoever signs in as operator can approve it.
    _propose_once(book, "supervisor", request)


def correct_misread_card(book: Book) -> None:
    played = private_table.MISREAD
    change = {"op": "replace", "event": event_id(played, "draw-1"), "with": {"card": "9S"}}
    reason = "The reader took the nine of spades for a six. On video the dealer busts with 23."
    request = Request([change], private_table.NAME, round=played.id, reason=reason)
    amendment = _propose_once(book, "operator", request)
    if amendment["status"] == "proposed":
        amendments.approve(book, "supervisor", amendment["id"])


def _propose_once(book: Book, by: str, request: Request) -> AmendmentAnswer:
    """A start that was interrupted may have proposed it already."""
    earlier = find_amendments(book, table=request.table, round=request.round)["items"]
    return earlier[0] if earlier else amendments.propose(book, by, request)


def _dispute(book: Book, played: Round, words: str, amount: str) -> str:
    claim = Claim(
        table=private_table.NAME,
        round=played.id,
        box=1,
        claim=words,
        amount=amount,
        supervisor="supervisor",
        video=f"camera 6, clip {played.id}",
    )
    return str(disputes.open_dispute(book, "operator", claim)["id"])
