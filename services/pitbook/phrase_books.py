"""The tables of phrases that the first release offered to programs, made from the catalogues.

Pitbook itself reads none of them.
"""

from pitbook import words
from pitbook.alerts import sentences as alerts
from pitbook.views.cards import rank_letters
from pitbook.views.sentences import SENTENCES
from pitbook_domain.side_bets import SIDE_BETS


def _phrases(reader: words.Words) -> dict[str, str]:
    letters = rank_letters(reader)
    lines = (line for bet in SIDE_BETS.values() for line in bet.lines)
    return (
        {"decimal_mark": reader.decimal_mark}
        | {f"rank.{rank}": letter for rank, letter in letters.items() if letter != rank}
        | {f"side.{line.name}": reader.say(line.words) for line in lines}
        | {key: reader.say(sentence) for key, sentence in SENTENCES.items()}
    )


LANGUAGES = {name: _phrases(words.Words(name, "rounds")) for name in words.LANGUAGES}
ENGLISH, FRENCH = LANGUAGES["en"], LANGUAGES["fr"]
RULES = {
    name: tuple(words.Words(language, "alerts").say(rule, ratio="{}") for language in ("en", "fr"))
    for name, rule in alerts.RULES.items()
}
