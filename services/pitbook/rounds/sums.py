"""SQL for adding up rounds' money, which is only ever added within one currency."""

# A row for each round in its table's currency, and one for each other currency that it has bets
# in. It stands where `rounds` would. A condition on `day` reaches the indexes of both its halves.
ROUNDS_BY_CURRENCY = """(
    SELECT day, stream, dealer, status, findings, currency, decimals,
           staked, owed, paid, underpaid, overpaid
    FROM rounds
    UNION ALL
    SELECT bets.day, stream, dealer, status, findings, bets.currency, bets.decimals,
           sum(bets.staked), sum(bets.owed), sum(bets.paid),
           sum(greatest(bets.owed - bets.paid, 0)), sum(greatest(bets.paid - bets.owed, 0))
    FROM bets JOIN rounds USING (stream, round) WHERE bets.currency IS NOT NULL
    GROUP BY bets.day, stream, round, dealer, status, findings, bets.currency, bets.decimals
) AS rounds_by_currency"""

# Where `bets` is joined to `rounds`.
BET_CURRENCY = "coalesce(bets.currency, rounds.currency)"
BET_UNIT = f"{BET_CURRENCY} AS currency, coalesce(bets.decimals, rounds.decimals) AS decimals"
