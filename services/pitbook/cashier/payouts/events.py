"""What the trail says of a payout. The payout itself is a `cashier_paid` in its table's stream."""

from pitbook.access.trail import TrailEvent


class PayoutNoted(TrailEvent, tag="payout_made"):
    table: str
    round: str
    box: int
    amount: str
    event: str
