"""A table's last round after a long past, against the same round after a short one."""

import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing
from datetime import UTC, datetime, timedelta
from itertools import islice
from statistics import median

import click
import msgspec

from bench.client import EVENTS, Client, Wire
from bench.rig import Subject, open_rig
from pitbook.integrity.sealing import seal
from pitbook.integrity.topic_index import keep_indexes
from pitbook.log.checkpoints import wait_for
from pitbook.log.database import connect
from pitbook_domain.simulation import simulate

_TABLE = "BJ-1"
_REQUEST_EVENTS = 5000
_ROUND_SECONDS = 60
_WARMING_TURNS = 2


@click.command()
@click.option("--short", default=500, show_default=True, help="Rounds in the short past.")
@click.option("--long", default=20_000, show_default=True, help="Rounds in the long past.")
@click.option("--turns", default=100, show_default=True, help="Requests of each kind.")
@click.option("--no-statistics", is_flag=True, help="Keep autovacuum from analysing any table.")
def history(short: int, long: int, turns: int, no_statistics: bool) -> None:
    """Paying, replaying and exporting at a table that shuffled once and never closed."""
    with open_rig() as rig, ExitStack() as stack:
        subjects = [stack.enter_context(rig.book()) for _ in range(2)]
        if no_statistics:
            with connect(subjects[0].book.settings.database_url) as owner:
                owner.execute("ALTER SYSTEM SET autovacuum = off")
                owner.execute("SELECT pg_reload_conf()")
        for subject, rounds in zip(subjects, (short, long), strict=True):
            stack.enter_context(subject.api())
            _fill(subject, rounds)
        clients = [stack.enter_context(closing(Client(s.port, s.token))) for s in subjects]
        click.echo(f"The median of {turns}, in ms, after {short:,} and {long:,} rounds.")
        for name, request in _REQUESTS.items():
            times: list[list[float]] = [[], []]
            # In turn, so that whatever else the machine does weighs on both alike.
            for turn in range(_WARMING_TURNS + turns):
                for seconds, client in zip(times, clients, strict=True):
                    started = time.perf_counter()
                    request(client, turn)
                    seconds.append(time.perf_counter() - started)
            few, many = (median(seconds[_WARMING_TURNS:]) * 1000 for seconds in times)
            click.echo(f"{name:32}{few:8.1f} {many:8.1f}  ratio {many / few:.2f}")


def _getting(path: str) -> Callable[[Client, int], object]:
    return lambda client, _: client.call(f"/api/v1/tables/{_TABLE}/rounds/{path}")


def _pay(client: Client, turn: int) -> object:
    payout = {"table": _TABLE, "round": "last", "box": 1, "amount": "0.01", "reference": f"r{turn}"}
    return client.call("/api/v1/payouts", msgspec.json.encode(payout))


# Paying is last, since it adds to the round.
_REQUESTS = {
    "replaying the last round": _getting("last/replay"),
    "exporting it as JSON": _getting("last/evidence"),
    "exporting it as a PDF": _getting("last/evidence?format=pdf"),
    "exporting the first round": _getting("1/evidence"),
    "paying the last round": _pay,
}


def _fill(subject: Subject, rounds: int) -> None:
    events = _play(rounds)
    with closing(Client(subject.port, subject.token)) as client:
        while batch := list(islice(events, _REQUEST_EVENTS)):
            client.call(EVENTS, msgspec.json.encode(batch))
            # What the workers would have done meanwhile.
            wait_for(subject.book)
            seal(subject.book)
            keep_indexes(subject.book)


def _play(rounds: int) -> Iterator[Wire]:
    """Simulated rounds, and then a blackjack that is left for the cashier to pay."""
    start = datetime.now(UTC) - timedelta(seconds=4 * rounds * _ROUND_SECONDS, days=2)
    first = {"table": _TABLE, "at": f"{start:%FT%TZ}"}
    yield first | {"id": "open", "type": "table_opened", "currency": "EUR", "payouts": "cashier"}
    yield first | {"id": "shuffle", "type": "shoe_shuffled"}
    played = simulate(1, rounds - 1, seed=1, start=start, round_seconds=_ROUND_SECONDS)
    yield from (event for event in played if "round" in event)
    last = {"table": _TABLE, "round": "last", "at": f"{datetime.now(UTC):%FT%TZ}"}
    cards = [("player", "AS"), ("dealer", "9H"), ("player", "KD"), ("dealer", "TD")]
    steps: list[Wire] = [
        {"type": "bet_placed", "amount": "100.00"},
        *({"type": "card_dealt", "to": to, "card": card} for to, card in cards),
        {"type": "round_ended"},
    ]
    yield from (last | step | {"id": f"last-{number}"} for number, step in enumerate(steps))
