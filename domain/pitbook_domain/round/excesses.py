"""How far a table's payouts were out in an amended round, apart from what amendments changed."""

from collections import Counter
from collections.abc import Iterator

from pitbook_domain.book_events import RoundAmended
from pitbook_domain.chart import accounts_of
from pitbook_domain.events import PayoutMade
from pitbook_domain.postings import BetKey
from pitbook_domain.round.amended import amendments_of
from pitbook_domain.round.reckoning import Reckoning
from pitbook_domain.round.verdict import Verdict

# A bet's box and player, and what the table paid beyond what it owed.
Excess = tuple[int, str | None, int]


def amended_excesses(reckoning: Reckoning) -> list[Excess] | None:
    """None for a round that has no amendment.

    A payout is right if the book has owed just that, before any amendment or after it: the dealer
    saw either the cards as they were sent or the cards as they were corrected. Any other payout is
    measured against the last figure that came from the cards alone.
    """
    dossier = reckoning.dossier
    if not (reckoning.earlier or type(dossier.events[0]) is RoundAmended):
        return None
    if not (amendments := amendments_of(dossier)):
        return None
    stages = list(_stages(reckoning, amendments))
    by_cards = [owed for stood, owed in stages if stood and stood.is_decided and not stood.remedies]
    is_seen = reckoning.setup.payouts == "reported" or PayoutMade in map(type, dossier.events)
    if not (by_cards and is_seen):
        return []
    found = []
    for bet in reckoning.bets:
        key, paid = (bet.box, bet.player), bet.paid - bet.paid_by_cashier
        if all(owed[key] != paid for _, owed in stages):
            found.append((*key, paid - by_cards[-1][key]))
    return found


def _stages(
    reckoning: Reckoning, amendments: list[RoundAmended]
) -> Iterator[tuple[Verdict | None, Counter[BetKey]]]:
    """The verdict and what each bet was owed, before each amendment and after the last."""
    due, verdicts = accounts_of(reckoning.dossier.table).due, dict(reckoning.earlier)
    postings = [posting for posting in reversed(reckoning.postings) if posting.cause == "owed"]
    owed: Counter[BetKey] = Counter()
    for amendment in amendments:
        while postings and postings[-1].seq < amendment.seq:
            posting = postings.pop()
            sign = 1 if posting.credit == due else -1
            owed[posting.box or 0, posting.player] += sign * posting.amount
        yield verdicts.get(amendment.seq), owed.copy()
    yield reckoning.verdict, Counter({(b.box, b.player): b.owed or 0 for b in reckoning.bets})
