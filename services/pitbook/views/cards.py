"""The one spelling of a card in each language, for sentences, pages and PDFs."""

from pitbook.views.sentences import RANK_LETTERS
from pitbook.words import Words
from pitbook_domain.cards import Card

SUITS = {"S": "♠", "H": "♥", "D": "♦", "C": "♣"}


def rank_letters(words: Words) -> dict[str, str]:
    """What stands in a card's corner, where the log may write something else."""
    return {rank: words.say(letter) for rank, letter in RANK_LETTERS.items()} | {"T": "10"}


def spell_rank(rank: str, words: Words) -> str:
    return words.say(RANK_LETTERS[rank]) if rank in RANK_LETTERS else rank.replace("T", "10")


def spell_card(card: Card, words: Words) -> str:
    return spell_rank(card[:1], words) + SUITS.get(card[1:], card[1:])
