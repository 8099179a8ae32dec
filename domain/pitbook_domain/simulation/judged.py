"""Simulated play put before the judge, with no server: for studies, and to compare the two."""

from collections.abc import Iterator
from datetime import datetime

import msgspec

from pitbook_domain.alerts.played import Played
from pitbook_domain.events import RoundEvent, SentEvent
from pitbook_domain.round.dossier import Dossier, Setup
from pitbook_domain.round.reckoning import reckon
from pitbook_domain.round.view import sheet_of
from pitbook_domain.simulation.floor import sittings
from pitbook_domain.simulation.plan import DealtRound, TablePlan
from pitbook_domain.simulation.table import Table, rules_of


def judged_rounds(
    plan: TablePlan, rounds: int, seed: int, start: datetime | None = None
) -> Iterator[tuple[Played, DealtRound]]:
    """Each round as the book would see it, and as the simulator says that it was."""
    rules, table = rules_of(plan), Table(plan, seed)
    shuffle = None
    for sitting in sittings(plan, rounds, start):
        for sent, dealt in table.play([sitting]):
            if dealt is None:
                continue
            if any(event["type"] == "shoe_shuffled" for event in sent):
                shuffle = int(dealt.round)
            events = msgspec.convert(sent, list[SentEvent])
            in_round: list[RoundEvent] = [e for e in events if isinstance(e, RoundEvent)]
            for seq, event in enumerate(in_round, 1):
                event.seq = seq
            setup = Setup(plan.currency, rules, plan.payouts, dealt.dealer, shared=plan.shared > 0)
            reckoning = reckon(Dossier(plan.name, dealt.round, setup, in_round))
            sheet = sheet_of(reckoning)
            yield Played(plan.name, sitting.day, reckoning.at, shuffle, setup, sheet), dealt
