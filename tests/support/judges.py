"""A judge with a bug, for tests of a stored verdict that today's judge would not give."""

from msgspec.structs import replace

from pitbook_domain.round.judge import judge


def even_money_for_blackjack(dossier):
    verdict = judge(dossier)
    verdict.bets[0].lines = [replace(line, owed=2000) for line in verdict.bets[0].lines]
    return verdict
