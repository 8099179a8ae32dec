"""Every sentence about a round, in French."""

PHRASES = {
    "decimal_mark": ",",
    "rank.T": "10",
    "rank.J": "V",
    "rank.Q": "D",
    "rank.K": "R",
    "who.box": "La case {box}",
    "who.hand": "La main {hand} de la case {box}",
    "who.player": "La case {box} ({player})",
    # The verdict in a sentence
    "summary.open": "Le coup est en cours, avec {staked} en jeu.",
    "summary.held": "En suspens jusqu’à sa rectification. {reason}",
    "summary.void": "Le coup est annulé et ses mises de {staked} ont été rendues.",
    "summary.settled": "Chaque mise a reçu son dû : {owed} au total, pour {staked} misés.",
    "summary.no_bets": "Rien n’a été misé sur ce coup.",
    "summary.to_be_paid": "La caisse doit encore payer {amount} sur ce coup.",
    "summary.mispaid": (
        "{who} a reçu {paid} alors que son dû est de {owed} : c’est le plus gros de {number} "
        "paiements erronés."
    ),
    # Why a line is owed what it is
    "line.in_play": "Cette mise est encore en jeu.",
    "line.crowd": "Toutes les mises de cette case, additionnées.",
    "line.void": "Le coup est annulé : la mise est rendue.",
    "line.blackjack": "Le blackjack gagne et paie {pays}.",
    "line.blackjack_beats": "Le blackjack bat {dealer} et paie {pays}.",
    "line.blackjacks_tie": "Blackjack contre blackjack : égalité, la mise est rendue.",
    "line.win": "{total} bat {dealer} et paie 1:1.",
    "line.split_21": (
        "21 après un partage bat le croupier mais n’est pas un blackjack : il paie 1:1."
    ),
    "line.dealer_bust": "Le croupier a sauté avec {dealer} : {total} gagne et paie 1:1.",
    "line.push": "{total} contre {dealer} : égalité, la mise est rendue.",
    "line.lose": "{total} perd contre {dealer} au croupier.",
    "line.bust": "La main a sauté avec {total} et perd, quel que soit le jeu du croupier.",
    "line.dealer_blackjack": "Le blackjack du croupier bat toute main qui n’est pas un blackjack.",
    "line.first_stake_only": (
        "Le blackjack du croupier ne prend que la mise initiale : les mises de double et de "
        "partage sont rendues."
    ),
    "line.surrender": "La main a été abandonnée : la moitié de la mise est rendue.",
    "line.late_surrender": (
        "À cette table, l’abandon ne sauve pas la moitié de la mise face au blackjack du croupier."
    ),
    "line.even_money": (
        "Le paiement à égalité a été choisi : il paie 1:1 quel que soit le jeu du croupier."
    ),
    "line.insurance_won": "Le croupier a un blackjack : l’assurance paie 2:1.",
    "line.insurance_lost": "Le croupier n’a pas de blackjack : l’assurance est perdue.",
    "line.insurance_excess": "L’assurance au-delà de la moitié de la mise est rendue.",
    "line.insurance_refused": (
        "L’assurance ne pouvait pas être prise à ce moment : elle est rendue."
    ),
    "line.late_stake": "Cette mise a été posée après la première carte : elle est rendue.",
    "line.double_ignored": "La main ne pouvait plus doubler : cette mise est rendue.",
    "line.split_ignored": "La main ne pouvait plus être partagée : cette mise est rendue.",
    "line.not_offered": "La table ne propose pas cette mise annexe : elle est rendue.",
    "line.unaudited": (
        "Cette mise annexe ne peut pas être jugée d’après les cartes : son dû est ce que la table"
        " a payé."
    ),
    "line.side_won": "Les cartes forment {line}, ce qui paie {pays}:1.",
    "line.side_lost": "Les cartes ne forment aucune combinaison payée par cette mise annexe.",
    "line.adjustment": "Une rectification approuvée ajuste le dû de ce montant.",
    "line.refund": "Un remboursement approuvé porte le dû au niveau de la mise.",
    "line.undecided": "Les cartes ne permettent pas de trancher : cette mise ne gagne ni ne perd.",
    "side.perfect": "une paire parfaite",
    "side.coloured": "une paire de même couleur",
    "side.mixed": "une paire mixte",
    "side.suited_trips": "un brelan assorti",
    "side.straight_flush": "une quinte flush",
    "side.trips": "un brelan",
    "side.straight": "une suite",
    "side.flush": "une couleur",
    # The steps of a replay
    "step.bet_placed": "{who} mise {amount}.",
    "step.bet_placed_side": "{who} mise {amount} sur « {kind} ».",
    "step.bet_withdrawn": "{who} retire {amount}.",
    "step.card_dealt": "{who} reçoit {card}.",
    "step.card_dealt_down": "{who} reçoit une carte face cachée.",
    "step.card_dealt_dealer": "Le croupier se donne {card}.",
    "step.card_dealt_dealer_down": "Le croupier se donne une carte face cachée.",
    "step.card_revealed": "{who} retourne {card}.",
    "step.card_revealed_dealer": "Le croupier retourne {card}.",
    "step.hit": "{who} demande une carte.",
    "step.stood": "{who} reste.",
    "step.surrendered": "{who} abandonne.",
    "step.doubled": "{who} double.",
    "step.split": "{who} partage sa paire.",
    "step.insurance_taken": "{who} s’assure pour {amount}.",
    "step.insurance_declined": "{who} refuse l’assurance.",
    "step.even_money_taken": "{who} choisit le paiement à égalité.",
    "step.payout_made": "{who} reçoit {amount}.",
    "step.cashier_paid": "{who} reçoit {amount} de la caisse.",
    "step.cashier_paid_back": "{who} rembourse {amount} à la caisse.",
    "step.round_ended": "Le coup se termine.",
    "step.round_voided": "La table annule le coup.",
    "step.round_amended": "Une rectification est approuvée.",
    # Moves that a feed left out
    "inferred.hit": "{who} a reçu une carte : on en déduit qu’elle l’a demandée.",
    "inferred.stood": "{who} n’a plus pris de carte : on en déduit qu’elle est restée.",
    # Findings
    "mispaid.differs": "{who} a reçu {paid} alors que son dû est de {owed}.",
    "dealer_drew_on_stand.standing": (
        "Le croupier a tiré à {total} alors qu’il devait rester : le coup est réglé sur {total}."
    ),
    "dealer_drew_on_stand.bust": "Le croupier avait sauté avec {total} et ne devait plus tirer.",
    "dealer_stood_early.under_17": (
        "Le croupier s’est arrêté à {total} alors qu’il devait tirer jusqu’à 17."
    ),
    "dealer_stood_early.soft_17": (
        "Le croupier s’est arrêté sur un 17 souple alors qu’il doit tirer à cette table."
    ),
    "missed_peek.played_on": (
        "Le croupier avait un blackjack et devait le montrer avant que l’on joue : seules les "
        "mises initiales sont perdues."
    ),
    "card_to_closed_hand.stood": (
        "{who} était restée et ne devait plus recevoir de carte : celle-ci ne compte pas."
    ),
    "card_to_closed_hand.bust": (
        "{who} avait sauté et ne devait plus recevoir de carte : celle-ci ne compte pas."
    ),
    "card_to_closed_hand.surrendered": (
        "{who} avait abandonné et ne devait plus recevoir de carte : celle-ci ne compte pas."
    ),
    "card_to_closed_hand.one_card": (
        "{who} ne devait recevoir qu’une carte : celle-ci ne compte pas."
    ),
    "card_to_closed_hand.dealers_turn": (
        "{who} ne devait plus recevoir de carte une fois le tour du croupier commencé : celle-ci "
        "ne compte pas."
    ),
    "card_to_closed_hand.twenty_one": (
        "{who} avait 21 et ne devait pas recevoir de carte sans la demander : celle-ci ne compte "
        "pas."
    ),
    "card_changed.differs": (
        "Une carte distribuée comme {dealt} a été retournée comme {card} : ce devait être la même."
    ),
    "card_changed.never_dealt": (
        "La carte {card} a été retournée dans une main qui ne l’a jamais reçue : ce devait être "
        "l’une de ses cartes."
    ),
    "illegal_double.not_two_cards": (
        "{who} ne pouvait doubler que sur ses deux premières cartes ; le double est maintenu."
    ),
    "illegal_double.closed": (
        "{who} ne pouvait plus tirer et ne devait pas doubler ; le double est maintenu."
    ),
    "illegal_double.after_split": (
        "{who} ne pouvait pas doubler après un partage à cette table ; le double est maintenu."
    ),
    "illegal_double.total": (
        "{who} a doublé à {total} alors que ce n’est permis qu’à {allowed} ; le double est "
        "maintenu."
    ),
    "illegal_double.over_stake": (
        "{who} ne pouvait pas doubler pour plus que sa mise ; le double est maintenu."
    ),
    "illegal_double.bust": "{who} avait sauté et ne devait pas doubler : cette mise est rendue.",
    "illegal_double.dealers_turn": (
        "{who} ne devait pas doubler pendant le tour du croupier : cette mise est rendue."
    ),
    "illegal_double.surrendered": (
        "{who} avait abandonné et ne devait pas doubler : cette mise est rendue."
    ),
    "illegal_double.endless": (
        "{who} a doublé ou partagé plus de {number} fois, ce qu’aucune table ne permet."
    ),
    "illegal_split.not_two_cards": "{who} ne pouvait partager qu’avec deux cartes exactement.",
    "illegal_split.closed": (
        "{who} était restée ou avait doublé et ne devait pas partager ; le partage est maintenu."
    ),
    "illegal_split.too_many_hands": (
        "{who} ne devait pas partager, le nombre de mains permis étant atteint ; le partage est "
        "maintenu."
    ),
    "illegal_split.not_a_pair": "{who} ne pouvait partager qu’une paire ; le partage est maintenu.",
    "illegal_split.not_one_rank": (
        "{who} ne pouvait partager que deux cartes de même rang à cette table ; le partage est "
        "maintenu."
    ),
    "illegal_split.aces_again": (
        "{who} ne pouvait pas repartager des as à cette table ; le partage est maintenu."
    ),
    "illegal_split.bust": "{who} avait sauté et ne devait pas partager : cette mise est rendue.",
    "illegal_split.dealers_turn": (
        "{who} ne devait pas partager pendant le tour du croupier : cette mise est rendue."
    ),
    "illegal_split.surrendered": (
        "{who} avait abandonné et ne devait pas partager : cette mise est rendue."
    ),
    "illegal_split.endless": (
        "{who} a doublé ou partagé plus de {number} fois, ce qu’aucune table ne permet."
    ),
    "illegal_surrender.not_offered": (
        "{who} ne pouvait pas abandonner à cette table ; l’abandon est maintenu."
    ),
    "illegal_surrender.not_first_move": (
        "{who} ne pouvait abandonner qu’en première décision ; l’abandon est maintenu."
    ),
    "illegal_surrender.bust": (
        "{who} avait sauté et ne pouvait plus abandonner : l’abandon est ignoré."
    ),
    "illegal_surrender.dealers_turn": (
        "{who} ne pouvait pas abandonner pendant le tour du croupier : l’abandon est ignoré."
    ),
    "illegal_surrender.surrendered": (
        "{who} ne pouvait abandonner qu’une fois : le second abandon est ignoré."
    ),
    "illegal_insurance.over_half": (
        "{who} pouvait s’assurer pour {limit} au plus : la somme de {amount} est rendue."
    ),
    "illegal_insurance.not_offered": (
        "{who} ne pouvait pas s’assurer à cette table : la somme de {amount} est rendue."
    ),
    "illegal_insurance.no_ace": (
        "{who} ne pouvait s’assurer que contre un as : la somme de {amount} est rendue."
    ),
    "illegal_insurance.too_late": (
        "{who} devait s’assurer avant de jouer et avant le tour du croupier : la somme de "
        "{amount} est rendue."
    ),
    "illegal_insurance.even_money_no_ace": (
        "{who} ne pouvait être payée à égalité que contre un as : les cartes décident."
    ),
    "illegal_insurance.even_money_too_late": (
        "{who} devait demander le paiement à égalité avant de jouer et avant le tour du croupier "
        ": les cartes décident."
    ),
    "illegal_insurance.even_money_no_blackjack": (
        "{who} ne pouvait être payée à égalité qu’avec un blackjack : les cartes décident."
    ),
    "late_bet.placed": (
        "{who} devait miser {amount} avant la première carte : cette somme est rendue."
    ),
    "late_bet.withdrawn": (
        "{who} ne devait pas retirer {amount} après la première carte : cette somme compte comme "
        "payée."
    ),
    "bet_outside_limits.below": (
        "{who} a misé {amount} alors que le minimum est de {limit} ; la mise est maintenue."
    ),
    "bet_outside_limits.above": (
        "{who} a misé {amount} alors que le maximum est de {limit} ; la mise est maintenue."
    ),
    "bet_not_offered.unlisted": (
        "{who} ne devait pas miser sur « {kind} », que cette table ne propose pas : cette mise "
        "est rendue."
    ),
    "late_void.after_play": (
        "Le coup a été annulé après le début du jeu alors qu’il devait être mené à son terme."
    ),
    "impossible_card.too_many": (
        "Le sabot ne devait plus contenir de {card} : tous les exemplaires étaient sortis depuis "
        "le mélange."
    ),
    "incomplete.hand": "{who} devait recevoir une carte qui n’a pas été enregistrée.",
    "incomplete.side_bet": (
        "{who} porte une mise annexe dont toutes les cartes devaient être enregistrées."
    ),
    "incomplete.dealer": "Une mise dépend d’une carte du croupier qui devait être enregistrée.",
    "incomplete.no_end": (
        "Le coup devait se terminer avant que la table passe à la suite, et il n’a pas de fin."
    ),
    "stray_event.no_stake": (
        "{who} n’a pas de mise et ne devait pas prendre part au coup : cet événement est ignoré."
    ),
    "stray_event.no_hand": (
        "{who} n’a pas de main {number} : cet événement ne devait pas la désigner et il est ignoré."
    ),
    "stray_event.over_withdrawn": (
        "{who} ne pouvait pas retirer {amount}, soit plus que sa mise : cet événement est ignoré."
    ),
    "stray_event.after_end": (
        "Rien ne doit être misé ni joué après la fin du coup : cet événement est ignoré."
    ),
    "stray_event.payout": (
        "{who} n’a pas de mise et ne devait rien recevoir ; ce paiement compte tout de même."
    ),
}
