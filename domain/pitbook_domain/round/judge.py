"""The one function that judges a round. It is pure, and any well-formed events get a verdict."""

from msgspec.structs import replace

from pitbook_domain.events import BetPlaced, CardDealt, RoundEnded, RoundEvent, RoundVoided
from pitbook_domain.money import minor
from pitbook_domain.round.amended import Amended, as_amended
from pitbook_domain.round.dealing import masked
from pitbook_domain.round.dossier import Dossier
from pitbook_domain.round.feed_faults import clock_skew, is_in_time, out_of_order
from pitbook_domain.round.fold import fold_at
from pitbook_domain.round.hands import Hand
from pitbook_domain.round.order import Gap, first_gap
from pitbook_domain.round.play import Box, Play
from pitbook_domain.round.remedies import remedied
from pitbook_domain.round.reuse import LONGEST_WAIT, bettors_named, find_reuse, kept_back, parted
from pitbook_domain.round.settlement import lines_owed, lines_staked, lines_voided, outcome_of
from pitbook_domain.round.showdown import Showdown, is_backed, show_down
from pitbook_domain.round.verdict import (
    FEED_FAULTS,
    OTHER_ROUND,
    Finding,
    JudgedBet,
    JudgedHand,
    Line,
    Outcome,
    Reuse,
    Stake,
    Status,
    Verdict,
)


def judge(dossier: Dossier) -> Verdict:
    record = as_amended(dossier)
    verdict = _judge_play(record, first_gap(dossier.events))
    # Play that ends soon and with no fault, as nearly all does, cannot be two rounds.
    is_timely = is_in_time(record.events)
    is_plain = verdict.ended and is_timely and not (verdict.findings or dossier.after_a_move)
    is_plain = is_plain and record.events[-1].at - record.events[0].at <= LONGEST_WAIT
    is_counted = bool(record.events and record.events[0].order)
    if (is_counted or not is_plain) and (reuse := _reuse_in(record, dossier)):
        verdict = _reused(record, reuse)
    elif verdict.ended and not is_timely:
        verdict.findings += out_of_order(
            dossier, record.events, verdict, lambda some: _judge_play(record._replace(events=some))
        )
    if dossier.table_opened is not None:
        verdict.findings += clock_skew(dossier)
    return remedied(verdict, record, dossier) if record.remedies else verdict


def _reuse_in(record: Amended, dossier: Dossier) -> Reuse | None:
    """Correcting the times of only some of its events does not make two rounds of one."""
    reuse = find_reuse(record.events, dossier.after_a_move)
    if reuse is None:
        return None
    sent_at = {event.id: event.at for event in dossier.events}
    as_sent = [replace(event, at=sent_at.get(event.id, event.at)) for event in record.events]
    return reuse if find_reuse(as_sent, dossier.after_a_move) else None


def agrees_with(stored: Verdict, dossier: Dossier, judged: Verdict) -> bool:
    """Whether a stored verdict stands beside today's.

    The first judge knew no faults of feeds, and took a late card or closer to end a round's play.
    """
    if stored == judged:
        return True
    record = as_amended(dossier)
    if left_at := next((each.event for each in stored.findings if each.why == "no_end"), None):
        record = record._replace(over_since=left_at)
    elif not any(finding.code in FEED_FAULTS for finding in judged.findings):
        return False
    return stored == remedied(_judge_play(record), record, dossier)


def _judge_play(record: Amended, gap: Gap | None = None) -> Verdict:
    if is_open(record):
        # Judged on what the table can see, so that nothing in the verdict gives a card away.
        play = fold_at(record.setup, [masked(event) for event in record.events])
        verdict = _undecided(play, "open", record.events)
        verdict.findings = [] if gap else verdict.findings
        return verdict
    play = fold_at(record.setup, record.events)
    if gap:
        # Whatever else looks wrong may be so only for lack of those events.
        return _held(play, Finding("incomplete", gap.event, "gap", {"number": gap.number}))
    verdict = _judge_finished(play, record)
    for mark in record.impossible:
        verdict.findings.append(
            Finding("impossible_card", mark.event, "too_many", {"card": mark.card})
        )
    return verdict


def _held(play: Play, reason: Finding) -> Verdict:
    play.findings, play.held, play.end = [reason], None, None
    return _undecided(play, "held", [])


def _reused(record: Amended, reuse: Reuse) -> Verdict:
    """The first round's hands, with the stakes of both. The later one is judged once separated."""
    first, later = parted(record.events, reuse)
    if is_open(record._replace(events=first, over_since=None)):
        first = [masked(event) for event in first]
    play = fold_at(record.setup, first)
    verdict = _held(play, Finding("round_reused", reuse.first, "dealt_again", {}))
    verdict.reuse = reuse
    bets = {(bet.box, bet.player): bet for bet in verdict.bets}
    named = bettors_named(later)
    unposted = kept_back(later, verdict.units, record.setup.unit)
    for event in later:
        if (
            type(event) is BetPlaced
            and event.id not in unposted
            and (amount := minor(event.amount))
        ):
            key = (event.box, named[event.id])
            lines = bets.setdefault(key, JudgedBet(*key, [])).lines
            lines.append(Line(event.kind, None, amount, None, OTHER_ROUND))
            verdict.stakes.append(Stake(event.seq, *key, amount))
    verdict.bets = list(bets.values())
    if verdict.purses:
        verdict.purses += [None] * (len(verdict.bets) - len(verdict.purses))
    if verdict.stake_units:
        verdict.stake_units += [None] * (len(verdict.stakes) - len(verdict.stake_units))
    return verdict


def is_open(record: Amended) -> bool:
    if record.over_since is not None:
        return False
    for event in reversed(record.events):
        if type(event) is RoundEnded or type(event) is RoundVoided:
            return False
    return True


def _judge_finished(play: Play, record: Amended) -> Verdict:
    if play.end is None:
        play.hold("incomplete", record.over_since or "", "no_end")
        return _undecided(play, "held", record.events)
    if isinstance(play.end, RoundVoided):
        return _void(play, play.end, record.events)
    dealer = show_down(play, play.end.id)
    if play.held:
        return _undecided(play, "held", record.events)
    bets = [
        JudgedBet(bettor.box, bettor.player, lines_owed(play, bettor, dealer))
        for bettor in play.bettors.values()
    ]
    return _verdict(play, "settled", bets, dealer, record.events)


def _void(play: Play, end: RoundVoided, events: list[RoundEvent]) -> Verdict:
    verdict = _undecided(play, "void", events)
    for bet in verdict.bets:
        bet.lines = lines_voided(bet.lines)
    has_left = any(bettor.cashed_out is not None for bettor in play.bettors.values())
    if play.dealers_turn or has_left or any(box.acted for box in play.boxes.values()):
        verdict.findings.append(Finding("late_void", end.id, "after_play", {}))
    return verdict


def _undecided(play: Play, status: Status, events: list[RoundEvent]) -> Verdict:
    bets = [
        JudgedBet(bettor.box, bettor.player, lines_staked(play.boxes[bettor.box], bettor))
        for bettor in play.bettors.values()
    ]
    return _verdict(play, status, bets, None, events)


def _verdict(
    play: Play,
    status: Status,
    bets: list[JudgedBet],
    dealer: Showdown | None,
    events: list[RoundEvent],
) -> Verdict:
    hands = [
        JudgedHand(number, hand.number, hand.cards, dealer and _outcome(play, box, hand, dealer))
        for number, box in sorted(play.boxes.items())
        for hand in box.hands
    ]
    verdict = Verdict(
        status,
        dealer.cards if dealer else play.dealer.cards,
        hands,
        bets,
        play.stakes,
        _findings(play, events),
        play.end.seq if play.end else None,
        play.late_withdrawals or None,
    )
    if play.common:
        dealt = (e for e in events if dealer and type(e) is CardDealt and e.to == "player")
        verdict.drawn = [card for e in dealt if (card := play.learned.get(e.id, e.card))]
    if play.has_purses:
        verdict.purses = [bettor.purse for bettor in play.bettors.values()] or None
    if play.stake_units:
        verdict.stake_units = list(map(play.stake_units.get, range(len(play.stakes))))
    return verdict


def _outcome(play: Play, box: Box, hand: Hand, dealer: Showdown) -> Outcome | None:
    if not is_backed(box, hand):
        return None
    if hand.number == 1 and box.holder.even_money:
        return "even_money"
    return outcome_of(hand, dealer, play.rules)


def _findings(play: Play, events: list[RoundEvent]) -> list[Finding]:
    """In the order of their events. After a hold, only those that turn on no card are given."""
    if play.held is None and len(play.findings) < 2:
        return play.findings
    order = {event.id: place for place, event in enumerate(events)}
    findings = sorted(play.findings, key=lambda finding: order[finding.event])
    if play.held is None:
        return findings
    held_at = order.get(play.held.event, len(events))
    earlier = [finding for finding in findings if order[finding.event] <= held_at]
    return [*earlier, play.held, *filter(_turns_on_no_card, findings[len(earlier) :])]


def _turns_on_no_card(finding: Finding) -> bool:
    if finding.code == "stray_event":
        return finding.why not in ("no_hand", "cash_out")
    return finding.code in ("late_bet", "illegal_insurance")
