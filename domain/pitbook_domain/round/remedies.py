"""What amendments order over and above the cards, set into a round's verdict."""

from collections.abc import Iterator

from msgspec import structs

from pitbook_domain.book_events import Adjust
from pitbook_domain.round.amended import Amended, amendments_of
from pitbook_domain.round.dossier import Dossier
from pitbook_domain.round.verdict import Finding, Remedy, Values, Verdict


def remedied(verdict: Verdict, record: Amended, dossier: Dossier) -> Verdict:
    verdict.remedies = list(_in_their_units(verdict, record, dossier)) or None
    orders = {remedy.op for remedy in record.remedies or ()}
    if "void" in orders and verdict.status != "void":
        verdict.overruled, verdict.status = verdict.status, "void"
    elif "refund" in orders and verdict.status == "held":
        verdict.overruled, verdict.status = verdict.status, "settled"
    return verdict


def _in_their_units(verdict: Verdict, record: Amended, dossier: Dossier) -> Iterator[Remedy]:
    """An adjustment is in its bet's currency. One that does not fit it is flagged and left out."""
    adjustments = (
        (amendment.id, change.amount)
        for amendment in amendments_of(dossier)
        for change in amendment.changes
        if isinstance(change, Adjust)
    )
    units, holders = verdict.units, {bet.box: bet.player for bet in reversed(verdict.bets)}
    for remedy in record.remedies or ():
        if remedy.op != "adjust":
            yield remedy
            continue
        event, text = next(adjustments)
        player = holders.get(remedy.box) if remedy.player is None else remedy.player
        unit = units.get((remedy.box, player), record.setup.unit)
        if (amount := unit.exactly(text)) is None:
            values: Values = {"box": remedy.box, "player": remedy.player}
            values |= {"given": text, "money": unit.code}
            verdict.findings.append(Finding("stray_event", event, "amount", values))
        else:
            yield structs.replace(remedy, amount=amount)
