"""Any history of payouts, uploads, bookings and reversals, against a model that only adds up."""

from collections import Counter
from datetime import datetime
from itertools import count
from typing import NamedTuple

from hypothesis import HealthCheck, settings
from hypothesis import strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    initialize,
    invariant,
    rule,
    run_state_machine_as_test,
)

from tests.services.statements.wallet import HOURS, Desk
from tests.support.feed import Feed

# By round: the hour in which it began. Each staked 10, and is owed 25 at first.
BEGAN = {"1": 0, "2": 0, "3": 1}
# Two wallets send a file an hour, and the cage one for the whole day.
FILES = [("red", 0), ("red", 1), ("blue", 0), ("blue", 1), ("cage", None)]
A_FILE, A_ROUND = st.sampled_from(FILES), st.sampled_from(list(BEGAN))
A_CHOICE = st.integers(0, 20)


class Movement(NamedTuple):
    reference: str
    round: str
    amount: int = 0
    undoes: str | None = None


class Money:
    """The model. A movement counts once, if the desk made it or a booked file lists it."""

    def __init__(self):
        self.owed = dict.fromkeys(BEGAN, 25)
        self.desk = []
        # For each file: the versions of it that are booked, oldest first.
        self.booked = {file: [] for file in FILES}

    def paid(self, round):
        listed = set()
        for versions in filter(None, self.booked.values()):
            listed |= set(versions[-1][1])
        undone = {each.undoes for each in listed}
        moved = {each for each in listed if each.reference not in undone} | set(self.desk)
        return sum(each.amount for each in moved if each.round == round)

    def due(self, round):
        return self.owed[round] - self.paid(round)


def in_scope(file):
    return [round for round, hour in BEGAN.items() if file[1] in (None, hour)]


class Casino(RuleBasedStateMachine):
    def __init__(self, desk, play, seen):
        super().__init__()
        feed = Feed(desk.table)
        events = feed.open(payouts="cashier") + feed.round("1") + feed.round("2")
        feed.at = datetime.fromisoformat(HOURS[1]["from"])
        play(events + feed.round("3"))
        self.desk, self.seen = desk, seen
        self.money, self.names = Money(), (f"{feed.table}-{n}" for n in count())
        # What each file would list if it were exported now, and its last upload.
        self.lists, self.uploads = {file: [] for file in FILES}, {}
        self.unbooked = set()

    @initialize(round=st.sampled_from("12"))
    def a_win_comes_in_the_next_hours_file(self, round):
        self.a_source_pays(("red", 1), round, 20, is_booked=True)

    @rule(file=A_FILE, round=A_ROUND, amount=st.sampled_from([5, 25]), is_booked=st.booleans())
    def a_source_pays(self, file, round, amount, is_booked):
        if file[1] is None or file[1] >= BEGAN[round]:
            self.lists[file].append(Movement(next(self.names), round, amount))
            self.upload(file)
            if is_booked:
                self.book(file)

    @rule(file=A_FILE, choice=A_CHOICE)
    def a_source_rolls_back(self, file, choice):
        own = [f for f in FILES if f[0] == file[0] and (f[1] or 0) <= (file[1] or 0)]
        undone = {each.undoes for listed in self.lists.values() for each in listed}
        wins = [e for f in own for e in self.lists[f] if e.amount and e.reference not in undone]
        if wins := [each for each in wins if each not in self.money.desk]:
            win = wins[choice % len(wins)]
            self.lists[file].append(Movement(next(self.names), win.round, 0, win.reference))
            self.upload(file)
            self.book(file)
            self.seen["rollback"] += 1

    @rule(choice=A_CHOICE)
    def a_corrected_file_drops_a_row(self, choice):
        if rows := [(file, each) for file in FILES for each in self.lists[file]]:
            file, dropped = rows[choice % len(rows)]
            self.lists[file].remove(dropped)
            self.upload(file)
            self.book(file)
            self.seen["dropped"] += 1

    @rule(round=A_ROUND, most=st.sampled_from([5, 20, 100]), is_listed=st.booleans())
    def the_desk_pays_or_takes_back(self, round, most, is_listed):
        if amount := max(min(self.money.due(round), most), -most):
            self.money.desk.append(paid := Movement(next(self.names), round, amount))
            self.desk.pay(round, str(amount), paid.reference)
            self.seen["payout" if amount > 0 else "repayment"] += 1
            if is_listed and amount > 0:
                self.lists["cage", None].append(paid)

    @rule(round=A_ROUND)
    def an_amendment_changes_what_is_owed(self, round):
        self.desk.amend(round, {"op": "adjust", "box": 1, "amount": "5"})
        self.money.owed[round] += 5

    @rule(file=A_FILE)
    def a_source_pays_what_is_due_and_is_booked(self, file):
        for round in in_scope(file):
            if self.money.due(round) > 0:
                self.lists[file].append(Movement(next(self.names), round, self.money.due(round)))
        done = self.upload(file)
        booking = self.book(file)
        left_due = sum(self.money.due(round) != 0 for round in in_scope(file))
        assert booking["left_due"] >= left_due
        # A late win is booked with the file that holds it, which may still be waiting.
        if not done["breaks"] and all(other[0] != file[0] for other in self.unbooked):
            assert left_due == 0
            self.seen["clean"] += 1

    @rule(choice=A_CHOICE)
    def a_waiting_file_is_booked(self, choice):
        if files := [file for file in FILES if file in self.uploads]:
            self.book(files[choice % len(files)])

    @rule(choice=A_CHOICE)
    def a_booking_is_reversed(self, choice):
        if files := [file for file in FILES if self.money.booked[file]]:
            file = files[choice % len(files)]
            self.desk.act(self.money.booked[file].pop()[0], "reversal")
            self.unbooked.add(file)
            self.seen["reversal"] += 1

    @invariant()
    def paid_is_the_models(self):
        assert self.desk.bets("paid") == [f"{self.money.paid(round)}.00" for round in BEGAN]
        assert self.desk.bets("due") == [f"{self.money.due(round)}.00" for round in BEGAN]

    def upload(self, file):
        source, hour = file
        rows = [f"bet {round} 10 {source}-{round}" for round in in_scope(file)]
        for each in self.lists[file]:
            undo = f"rollback {each.round} - {each.reference} {each.undoes}"
            rows += [undo if each.undoes else f"win {each.round} {each.amount} {each.reference}"]
        scope = {} if hour is None else HOURS[hour]
        done = self.desk.upload(*rows, source=source, table=self.desk.table, **scope)
        self.uploads[file] = done, list(self.lists[file])
        self.unbooked.add(file)
        return done

    def book(self, file):
        booked = self.desk.act(self.uploads[file][0], "booking")
        self.unbooked.discard(file)
        if self.uploads[file] not in self.money.booked[file]:
            self.money.booked[file].append(self.uploads[file])
        return booked["booking"]


def test_each_bets_paid_is_the_money_that_really_moved(book, cashier, caller, play):
    tables, seen = count(), Counter()

    def casino():
        return Casino(Desk(book, cashier, caller("operator"), f"LIVE-{next(tables)}"), play, seen)

    quickly = settings(
        max_examples=12,
        stateful_step_count=25,
        derandomize=True,
        deadline=None,
        database=None,
        suppress_health_check=list(HealthCheck),
        phases=["generate"],
    )
    run_state_machine_as_test(casino, settings=quickly)
    assert seen.keys() == {"rollback", "dropped", "payout", "repayment", "clean", "reversal"}
