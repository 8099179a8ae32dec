"""One player's year in a book, against the same year in a book that is ten times the size."""

import time
from collections.abc import Iterator
from contextlib import ExitStack, closing
from datetime import UTC, datetime, timedelta
from itertools import islice
from statistics import median

import click
import msgspec

from bench.client import EVENTS, Client, Wire
from bench.rig import Subject, open_rig
from pitbook.log.checkpoints import wait_for
from pitbook.log.database import connect

_PLAYER = "regular"
_YEAR = 2025
_GROWTH = 10
_REQUEST_EVENTS = 5000
_CARDS = (("player", "TS"), ("dealer", "9H"), ("player", "KD"), ("dealer", "TD"))
_REQUESTS = {
    "the player's totals": "?",
    "the statement as JSON": "/statement?",
    "the statement as XLSX": "/statement?format=xlsx&",
    "the statement as a PDF": "/statement?format=pdf&",
}


@click.command()
@click.option("--days", default=365, show_default=True, help="Days on which the player plays.")
@click.option("--others", default=9, show_default=True, help="Other players in the small book.")
@click.option("--rounds", default=2, show_default=True, help="Each player's rounds a day.")
@click.option("--turns", default=9, show_default=True, help="Requests of each kind.")
def player_year(days: int, others: int, rounds: int, turns: int) -> None:
    """One player's totals and statement for a year, as the book around them grows."""
    sizes = (others + 1, (others + 1) * _GROWTH)
    with open_rig() as rig, ExitStack() as stack:
        subjects = [stack.enter_context(rig.book()) for _ in sizes]
        for subject, players in zip(subjects, sizes, strict=True):
            stack.enter_context(subject.api())
            _fill(subject, _play(days, players, rounds))
        clients = [stack.enter_context(closing(Client(s.port, s.token))) for s in subjects]
        few, many = (f"{size * days * rounds:,}" for size in sizes)
        click.echo(
            f"The median of {turns}, in ms, for {days * rounds:,} rounds of {few} and {many}."
        )
        for name, asked in _REQUESTS.items():
            path = f"/api/v1/players/{_PLAYER}{asked}from={_YEAR}-01-01&to={_YEAR}-12-31"
            times: list[list[float]] = [[], []]
            # In turn, so that whatever else the machine does weighs on both alike. The first warms.
            for _ in range(1 + turns):
                for seconds, client in zip(times, clients, strict=True):
                    started = time.perf_counter()
                    client.call(path)
                    seconds.append(time.perf_counter() - started)
            small, large = (median(seconds[1:]) * 1000 for seconds in times)
            click.echo(f"{name:32}{small:8.1f} {large:8.1f}  ratio {large / small:.2f}")


def _fill(subject: Subject, events: Iterator[Wire]) -> None:
    with closing(Client(subject.port, subject.token)) as client:
        while batch := list(islice(events, _REQUEST_EVENTS)):
            client.call(EVENTS, msgspec.json.encode(batch))
            wait_for(subject.book)
    with connect(subject.book.settings.database_url) as owner:
        owner.execute("ANALYZE")


def _play(days: int, players: int, rounds: int) -> Iterator[Wire]:
    """Each day every player buys in at the one table, and wins a few rounds."""
    start = datetime(_YEAR, 1, 1, 12, tzinfo=UTC)
    opening = {"type": "table_opened", "currency": "EUR", "rules": {"decks": "infinite"}}
    yield opening | {"id": "open", "table": "BJ-1", "at": f"{start:%FT%TZ}", "payouts": "assumed"}
    for day in range(days):
        for seat in range(players):
            player = f"p-{seat}" if seat else _PLAYER
            steps: list[Wire] = [{"type": "chips_bought", "amount": "100.00", "player": player}]
            for number in range(rounds):
                played: list[Wire] = [
                    {"type": "bet_placed", "amount": "10.00", "player": player},
                    *({"type": "card_dealt", "to": to, "card": card} for to, card in _CARDS),
                    {"type": "round_ended"},
                ]
                steps += [step | {"round": f"{day}-{seat}-{number}"} for step in played]
            at = f"{start + timedelta(days=day, seconds=seat):%FT%TZ}"
            for place, step in enumerate(steps):
                yield step | {"id": f"{day}-{seat}-{place}", "table": "BJ-1", "at": at}
