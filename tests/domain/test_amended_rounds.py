"""Amendments: what a round is then owed, and that the ledger gains only the difference."""

from msgspec import structs

from pitbook_domain.book_events import Adjust, Enter, Insert, Refund, Replace, Strike, Void
from pitbook_domain.events import CardDealt
from pitbook_domain.round.dossier import Mark
from pitbook_domain.round.reckoning import judged_through
from tests.domain.builder import bet, eur, table


def lost(payouts="reported"):
    return table(payouts).bet().deal("TS 7H", dealer="TD 8C").end()


def reread(round_, number, **fields):
    event = round_.dossier.events[number - 1]
    return Replace(event.id, structs.replace(event, **fields))


def gained(round_):
    last = round_.dossier.events[-1].id
    postings = round_.reckoning.postings
    return [(p.debit, p.credit, p.amount) for p in postings if p.event == last]


def test_a_corrected_card_posts_only_the_difference_on_the_day_of_approval():
    round_ = lost()
    posted = round_.reckoning.postings
    round_.day = "2026-03-20"
    reckoning = round_.amend(reread(round_, 3, card="9H")).reckoning
    assert reckoning.postings[:-1] == posted
    assert gained(round_) == [("table:BJ-1:win", "table:BJ-1:due", eur("20"))]
    assert (reckoning.day, reckoning.postings[-1].posted_day) == ("2026-03-14", "2026-03-20")


def test_a_stake_moved_to_another_player_is_taken_from_the_first():
    round_ = lost()
    round_.amend(reread(round_, 1, player="b"))
    stakes = [(p.player, p.debit) for p in round_.reckoning.postings if p.cause == "stake"]
    chips, in_play = "table:BJ-1:chips", "table:BJ-1:in_play"
    assert stakes == [(None, chips), (None, in_play), ("b", chips)]


def test_an_inserted_card_settles_a_held_round():
    round_ = bet().deal("TS 9H", dealer="TD 6C").end()
    card = round_.event(CardDealt, id="new", to="dealer", card="2C")
    assert (round_.amend(Insert("e-5", card)).owed, round_.findings) == (["20.00"], [])


def test_striking_a_rounds_end_holds_it_and_does_not_open_it_again():
    assert lost().amend(Strike("e-6")).status == "held"


def test_an_entered_round_belongs_to_the_day_of_its_own_events():
    round_ = table()
    round_.day = "2026-03-20"
    reckoning = round_.amend(Enter(lost().dossier.events)).reckoning
    assert (reckoning.status, reckoning.day, round_.owed) == ("settled", "2026-03-14", ["0.00"])


def test_a_void_owes_each_stake_and_a_refund_lets_winners_keep_their_win():
    def two_boxes():
        return bet().bet(box=2).deal("TS 7H", "TH 9S", dealer="TD 8C").end()

    assert two_boxes().amend(Void()).owed == ["10.00", "10.00"]
    assert two_boxes().amend(Refund()).owed == ["10.00", "20.00"]
    assert two_boxes().amend(Refund()).amend(Refund()).owed == ["10.00", "20.00"]


def test_a_refund_decides_a_held_round():
    round_ = bet().deal("TS 9H", dealer="TD 6C").end().amend(Refund())
    assert (round_.status, round_.each("due")) == ("settled", ["10.00"])


def test_assumed_payouts_follow_corrected_cards_but_not_remedies():
    round_ = lost("assumed")
    assert round_.amend(reread(round_, 3, card="9H")).each("paid") == ["20.00"]
    assert round_.amend(Adjust(1, "5.00")).each("due") == ["5.00"]
    assert round_.amend(Void()).each("due") == ["-10.00"]


def test_an_adjustment_writes_off_an_overpayment():
    round_ = lost().pay("20")
    assert round_.findings == ["mispaid"]
    assert round_.amend(Adjust(1, "20.00")).findings == []


def test_a_round_voided_while_open_keeps_its_secret_and_owes_later_stakes_too():
    round_ = table("reported").bet().deal("6S 5H", dealer="TD 8C").amend(Void())
    assert (round_.status, round_.shown()["dealer_hand"]["cards"]) == ("void", ["TD", "??"])
    posted = round_.reckoning.postings
    assert round_.double().card("9C").end().pay("40").each("due") == ["-20.00"]
    assert round_.reckoning.postings[: len(posted)] == posted


def test_corrected_rules_settle_the_round_again():
    round_ = table(blackjack_pays="6:5").bet().deal("AS KH", dealer="9D 9C").end()
    assert round_.amend(setup=table().dossier.setup).owed == ["25.00"]


def test_a_correction_may_clear_an_impossible_card():
    round_ = lost()
    round_.dossier.impossible = (Mark("e-2", 2, "TS"),)
    assert round_.amend(reread(round_, 2, card="TC"), impossible=()).findings == []


def test_a_cashiers_payout_can_be_corrected():
    round_ = lost("cashier").cashier_pays("20").amend(Strike("e-7"))
    assert gained(round_) == [("cash", "table:BJ-1:due", eur("20"))]


def test_a_payout_does_not_call_for_a_new_verdict():
    assert judged_through(lost().pay("5").cashier_pays("1").dossier) == 6
