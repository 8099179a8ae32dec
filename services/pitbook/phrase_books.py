"""The tables of phrases that the first release offered to programs, made from the catalogues.

Pitbook itself reads none of them.
"""

from pitbook import words
from pitbook.alerts import sentences as alerts
from pitbook.views import side_bets
from pitbook.views.sentences import RANK_LETTERS, SENTENCES


def _phrases(reader: words.Words) -> dict[str, str]:
    letters = {rank: reader.say(letter) for rank, letter in RANK_LETTERS.items()} | {"T": "10"}
    return (
        {"decimal_mark": reader.decimal_mark}
        | {f"rank.{rank}": letter for rank, letter in letters.items() if letter != rank}
        | {f"side.{line}": reader.say(name) for line, name in side_bets.LINES.items()}
        | {key: reader.say(sentence) for key, sentence in SENTENCES.items()}
    )


LANGUAGES = {name: _phrases(words.Words(name, "rounds")) for name in words.LANGUAGES}
ENGLISH, FRENCH = LANGUAGES["en"], LANGUAGES["fr"]
RULES = {
    name: tuple(words.Words(language, "alerts").say(rule, ratio="{}") for language in ("en", "fr"))
    for name, rule in alerts.RULES.items()
}
