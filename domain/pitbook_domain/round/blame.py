"""What counts against a round's dealer: no fault of a feed, nothing that an amendment makes due.

Every figure that names a dealer's errors is drawn from here.
"""

from collections.abc import Iterator

from pitbook_domain.round.reckoning import Bet
from pitbook_domain.round.verdict import FEED_FAULTS, Finding
from pitbook_domain.round.view import Sheet

# With these, the cards that the book judged may not be those that the dealer saw.
_MISTOLD = ("round_reused", "out_of_order")


def is_mistold(sheet: Sheet) -> bool:
    return any(finding.code in _MISTOLD for finding in sheet.findings)


def dealers_findings(sheet: Sheet) -> list[Finding]:
    if not sheet.findings or is_mistold(sheet):
        return []
    excused = FEED_FAULTS if any(dues_left(sheet)) else (*FEED_FAULTS, "mispaid")
    return [finding for finding in sheet.findings if finding.code not in excused]


def excesses(sheet: Sheet) -> list[tuple[Bet, int]]:
    """Each bet, and what the table paid beyond what it owed, whatever a cashier has made good."""
    if sheet.findings and is_mistold(sheet):
        return []
    if sheet.excesses is None:
        return [(bet, bet.paid - bet.paid_by_cashier - (bet.owed or 0)) for bet in sheet.bets]
    known = {(box, player): excess for box, player, excess in sheet.excesses}
    return [(bet, known.get((bet.box, bet.player), 0)) for bet in sheet.bets]


def dues_left(sheet: Sheet) -> Iterator[tuple[Bet, int]]:
    """Each bet that the dealer mispaid and that is not yet put right, with the part still due."""
    if not any(finding.code == "mispaid" for finding in sheet.findings):
        return
    for bet, excess in excesses(sheet):
        due = -excess - bet.paid_by_cashier
        if sheet.excesses is not None:
            # A cashier may also have paid what the amendment made due.
            due = sorted((0, due, -excess))[1]
        if due and bet.due:
            yield bet, due
