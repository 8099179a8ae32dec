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


def findings_of_play(sheet: Sheet) -> list[Finding]:
    """All its findings, less `mispaid` where only a void, refund or adjustment left money due."""
    if not is_remedied(sheet):
        return sheet.findings
    wrong = [bet for bet, _ in dues_left(sheet)]
    return [
        finding
        for finding in sheet.findings
        if finding.code != "mispaid" or any(_is_about(finding, bet) for bet in wrong)
    ]


def is_remedied(sheet: Sheet) -> bool:
    lines = (line for bet in sheet.bets for line in bet.lines)
    return sheet.excesses is not None and (
        sheet.status == "void" or any(line.kind == "adjustment" for line in lines)
    )


def _is_about(finding: Finding, bet: Bet) -> bool:
    """A finding names its player only where the box has several."""
    return (finding.values["box"], finding.values.get("player", bet.player)) == (
        bet.box,
        bet.player,
    )
