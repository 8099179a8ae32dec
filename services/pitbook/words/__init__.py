"""Every sentence and number in the reader's language. A language is a folder in `locales`."""

from pitbook.words.catalogues import ENGLISH, LANGUAGES
from pitbook.words.words import Phrase, Words, later, later_in

__all__ = ["ENGLISH", "LANGUAGES", "Phrase", "Words", "later", "later_in"]
