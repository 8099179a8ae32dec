"""Finding the row that a rollback cancels."""

from collections.abc import Sequence
from typing import NamedTuple

from pitbook_domain.matching.records import Movement


class Candidate(NamedTuple):
    """A row of one player and round. Amounts must be at one scale."""

    kind: Movement | None
    amount: int
    reference: str | None
    reverses: str | None


def pair_rollbacks(rows: Sequence[Candidate]) -> dict[int, int]:
    """For the place of each rollback that finds its target, the target's. Order plays no part."""
    by_reference: dict[str | None, list[int]] = {}
    by_amount: dict[int, list[int]] = {}
    rollbacks = []
    for place, row in enumerate(rows):
        if row.kind == "rollback":
            rollbacks.append(place)
        else:
            by_reference.setdefault(row.reference, []).append(place)
            by_amount.setdefault(abs(row.amount), []).append(place)
    has_references = any(by_reference)
    cancelled_by: dict[int, int] = {}
    unnamed: dict[int, list[int]] = {}
    for place in sorted(rollbacks, key=lambda n: (rows[n].reference or "", rows[n].amount)):
        rollback = rows[place]
        amount = abs(rollback.amount)
        # Some wallets give a refund the reference of what it refunds.
        name = rollback.reverses or rollback.reference
        if name is not None and name in by_reference:
            fitting = [n for n in by_reference[name] if amount in (0, abs(rows[n].amount))]
            if len(fitting) == 1:
                cancelled_by.setdefault(fitting[0], place)
        elif amount and not (rollback.reverses and has_references):
            unnamed.setdefault(amount, []).append(place)
    for amount, places in unnamed.items():
        targets = [n for n in by_amount.get(amount, ()) if n not in cancelled_by]
        # Where every such row is rolled back, it does not matter which is whose.
        if len(targets) <= len(places):
            cancelled_by.update(zip(targets, places, strict=False))
    return {rollback: target for target, rollback in cancelled_by.items()}
