"""A lead in plain words, in English or French. It says what was seen and accuses nobody."""

from babel.numbers import format_decimal

from pitbook_domain.money import decimals_of, write_amount
from pitbook_domain.watch.lead import Lead

_PHRASES = {
    "shoe.short": (
        "{Cards} may be missing from the shoes at table {table}. They made up {seen} of {trials} "
        "cards, where about {expected} would be usual. Have the decks checked.",
        "Il manque peut-être des {cards} dans les sabots de la table {table}. On en compte {seen} "
        "sur {trials} cartes, contre environ {expected} d’ordinaire. Faites vérifier les jeux.",
    ),
    "shoe.over": (
        "{Cards} are too frequent at table {table}. They made up {seen} of {trials} cards, where "
        "about {expected} would be usual. Have the decks and the card reader checked.",
        "Il sort trop de {cards} à la table {table}. On en compte {seen} sur {trials} cartes, "
        "contre environ {expected} d’ordinaire. Faites vérifier les jeux et le lecteur de cartes.",
    ),
    "overpayments": (
        "Player {player} was overpaid in {seen} of {trials} rounds dealt by {dealer}, by {amount} "
        "in all. At the rate for this dealer’s other players it would be about {expected}. "
        "These rounds are worth a look on video.",
        "Le joueur {player} a reçu un trop-payé dans {seen} des {trials} coups donnés par "
        "{dealer}, pour {amount} en tout. Au taux des autres joueurs de ce croupier, ce serait "
        "environ {expected}. Ces coups méritent d’être revus en vidéo.",
    ),
    "error_rate.dealer": (
        "{seen} of {trials} rounds dealt by {dealer} had an error ({rate}), where about "
        "{expected} would be usual. The rounds may show a common cause.",
        "{seen} des {trials} coups donnés par {dealer} comportent une erreur ({rate}), contre "
        "environ {expected} d’ordinaire. Ces coups ont peut-être une cause commune.",
    ),
    "error_rate.table": (
        "{seen} of {trials} rounds at table {table} had an error ({rate}), where about {expected} "
        "would be usual, and no one dealer accounts for it. Have its feed and layout checked.",
        "{seen} des {trials} coups de la table {table} comportent une erreur ({rate}), contre "
        "environ {expected} d’ordinaire, sans qu’un seul croupier l’explique. Faites vérifier "
        "son flux et son tapis.",
    ),
    "other_rule": (
        "Table {table} seems to follow another rule than its own: {rule}. That fits {seen} of "
        "the {trials} rounds that could show it.{cost} Check its sign and its recorded rules.",
        "La table {table} semble suivre une autre règle que la sienne : {rule}. C’est le cas dans "
        "{seen} des {trials} coups qui pouvaient le montrer.{cost} Vérifiez son affichage et ses "
        "règles enregistrées.",
    ),
    "cost.short": (
        " Players were paid {amount} less than its rules owe.",
        " Les joueurs ont reçu {amount} de moins que leur dû.",
    ),
    "cost.over": (
        " Players were paid {amount} more than its rules owe.",
        " Les joueurs ont reçu {amount} de plus que leur dû.",
    ),
    "short_counts": (
        "Table {table} counted short on {seen} of {trials} days, by {amount} in all, against "
        "what its play accounts for. Have its slips and counts checked.",
        "Le comptage de la table {table} présente un manque {seen} jours sur {trials}, pour "
        "{amount} en tout, par rapport à son jeu. Faites vérifier ses bons et ses comptages.",
    ),
    "card": ("{rank} of {suit}", "{rank} de {suit}"),
    "percent": ("{}%", "{}\u00a0%"),
    "and": (" and ", " et "),
}
RULES = {
    "hits_soft_17": ("the dealer hits soft 17", "le croupier tire sur 17 souple"),
    "stands_on_soft_17": ("the dealer stands on soft 17", "le croupier reste sur 17 souple"),
    "hits_hard_17": ("the dealer hits hard 17", "le croupier tire sur 17 dur"),
    "no_peek": ("the dealer does not peek", "le croupier ne regarde pas sa carte cachée"),
    "doubles_other_totals": ("other totals may be doubled", "on peut doubler d’autres totaux"),
    "doubles_after_split": ("split hands may be doubled", "on peut doubler après un partage"),
    "splits_by_value": ("unlike tens may be split", "on peut partager deux bûches différentes"),
    "splits_more_hands": ("a box may split to more hands", "on peut partager en plus de mains"),
    "resplits_aces": ("aces may be split again", "on peut repartager les as"),
    "hits_split_aces": ("split aces may be hit", "on peut tirer sur des as partagés"),
    "offers_surrender": ("surrender is offered", "l’abandon est proposé"),
    "offers_insurance": ("insurance is offered", "l’assurance est proposée"),
    "other_limits": ("the betting limits are others", "les limites de mise sont autres"),
    "blackjack_pays": ("blackjack pays {}", "le blackjack paie {}"),
    "insurance_pays": ("insurance pays {}", "l’assurance paie {}"),
    "split_21_is_blackjack": (
        "21 after a split is paid as a blackjack",
        "21 après un partage est payé comme un blackjack",
    ),
    "ties_lose": ("the dealer wins ties", "le croupier gagne les égalités"),
    "blackjack_takes_all": (
        "a dealer blackjack takes doubles and splits",
        "le blackjack du croupier prend les doubles et les partages",
    ),
    "blackjack_takes_original": (
        "a dealer blackjack takes first stakes only",
        "le blackjack du croupier ne prend que les mises initiales",
    ),
    "early_surrender": (
        "a surrender stands against a dealer blackjack",
        "l’abandon vaut contre le blackjack du croupier",
    ),
    "late_surrender": (
        "a dealer blackjack takes surrendered hands",
        "le blackjack du croupier prend les mains abandonnées",
    ),
    "other_pay_table": (
        "side bets are paid by another pay table",
        "les mises annexes sont payées selon un autre barème",
    ),
}
_RANKS = {
    "A": ("aces", "as"),
    "2": ("twos", "deux"),
    "3": ("threes", "trois"),
    "4": ("fours", "quatre"),
    "5": ("fives", "cinq"),
    "6": ("sixes", "six"),
    "7": ("sevens", "sept"),
    "8": ("eights", "huit"),
    "9": ("nines", "neuf"),
    "T": ("tens", "dix"),
    "J": ("jacks", "valets"),
    "Q": ("queens", "dames"),
    "K": ("kings", "rois"),
}
_SUITS = {
    "S": ("spades", "pique"),
    "H": ("hearts", "cœur"),
    "D": ("diamonds", "carreau"),
    "C": ("clubs", "trèfle"),
}


def in_words(lead: Lead, lang: str = "en") -> str:
    return _Speaker(lang).say(lead)


class _Speaker:
    def __init__(self, lang: str) -> None:
        self._side = int(lang == "fr")
        self._locale = ("en", "fr")[self._side]

    def say(self, lead: Lead) -> str:
        words = {
            "table": lead.table,
            "dealer": lead.dealer,
            "player": lead.player,
            "seen": self._number(lead.seen),
            "trials": self._number(lead.trials),
            "expected": self._number(lead.expected),
            "amount": self._amounts(lead.amounts),
        }
        key: str = lead.kind
        if lead.kind == "shoe":
            key = "shoe.short" if lead.seen < lead.expected else "shoe.over"
            cards = self._cards(lead.topic)
            words |= {"cards": cards, "Cards": cards.capitalize()}
        elif lead.kind == "error_rate":
            key = "error_rate.dealer" if lead.dealer else "error_rate.table"
            rate = self._number(f"{100 * lead.seen / lead.trials:.1f}", 1)
            words["rate"] = self._phrase("percent").format(rate)
        elif lead.kind == "other_rule":
            name, _, ratio = lead.topic.partition(" ")
            words |= {"rule": RULES[name][self._side].format(ratio), "cost": self._cost(lead)}
        # "Trop d’as" is the only elision that the cards call for.
        template = self._phrase(key)
        if lead.kind == "shoe" and lead.topic[0] == "A":
            template = template.replace(" de {cards}", " d’{cards}")
        return template.format_map(words)

    def _phrase(self, key: str) -> str:
        return _PHRASES[key][self._side]

    def _cards(self, topic: str) -> str:
        rank = _RANKS[topic[0]][self._side]
        if len(topic) == 1:
            return rank
        return self._phrase("card").format(rank=rank, suit=_SUITS[topic[1]][self._side])

    def _cost(self, lead: Lead) -> str:
        return "".join(
            self._phrase("cost.over" if amount > 0 else "cost.short").format(
                amount=self._amounts({currency: abs(amount)})
            )
            for currency, amount in lead.amounts.items()
            if amount
        )

    def _amounts(self, amounts: dict[str, int]) -> str:
        return self._phrase("and").join(
            f"{self._number(write_amount(amount, currency), decimals_of(currency))} {currency}"
            for currency, amount in amounts.items()
        )

    def _number(self, number: int | str, decimals: int = 0) -> str:
        pattern = "#,##0" + ("." + "0" * decimals if decimals else "")
        return format_decimal(number, pattern, self._locale)
