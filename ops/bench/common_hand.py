"""One common-hand round of many players, against one of a tenth as many."""

import time
from collections.abc import Iterator
from datetime import UTC, datetime
from itertools import islice
from statistics import median

import click

from bench.client import Wire
from bench.rig import Rig, Subject, open_rig
from pitbook.access.service import find_user
from pitbook.log.checkpoints import wait_for
from pitbook.log.garbage import collect_rarely
from pitbook.recording.service import record_values
from pitbook.rounds.queries import get_round

_REQUEST_EVENTS = 5000
_CURRENCIES = ("EUR", "EUR", "USD", "JPY")


@click.command("common-hand")
@click.option("--few", default=500, show_default=True, help="Players in the small round.")
@click.option("--many", default=5000, show_default=True, help="Players in the large round.")
@click.option("--turns", default=5, show_default=True, help="Rounds of each size.")
def common_hand(few: int, many: int, turns: int) -> None:
    """The CPU that recording and settling one round take, in this process and in Postgres."""
    # As the API and the workers do.
    collect_rarely()
    with open_rig() as rig, rig.book() as subject:
        costs: dict[int, list[tuple[float, ...]]] = {few: [], many: []}
        # In turn, so that whatever else the machine does weighs on both alike. The first warms up.
        for turn in range(turns + 1):
            for players, own in costs.items():
                own.append(_measure(rig, subject, f"T-{players}-{turn}", players))
    click.echo(f"The median of {turns}, in ms of CPU, for {few:,} and {many:,} players.")
    for place, name in enumerate(("recording", "settling", "settling, in Postgres", "in all")):
        small, large = (median(each[place] for each in own[1:]) * 1000 for own in costs.values())
        click.echo(f"{name:24}{small:8.0f} {large:8.0f}  ratio {large / max(small, 1):.1f}")


def _measure(rig: Rig, subject: Subject, table: str, players: int) -> tuple[float, ...]:
    book = subject.book
    with book.connection() as connection:
        sender = find_user(connection, "bench")
    assert sender is not None
    place = {"table": table, "at": f"{datetime.now(UTC):%FT%TZ}"}
    events = iter([place | each | {"id": f"e-{n}"} for n, each in enumerate(_play(players))])
    before, started = rig.cpu_seconds()["Postgres"], time.process_time()
    while batch := list(islice(events, _REQUEST_EVENTS)):
        record_values(book, sender, batch)
    recording = time.process_time() - started
    between, started = rig.cpu_seconds()["Postgres"], time.process_time()
    wait_for(book)
    settling, after = time.process_time() - started, rig.cpu_seconds()["Postgres"]
    settled = get_round(book, table, "1")
    if (settled["status"], len(settled["bets"]), settled["findings"]) != ("settled", players, []):
        raise click.ClickException(f"The round did not settle cleanly: {settled['summary']}")
    return recording, settling, after - between, recording + settling + after - before


def _play(players: int) -> Iterator[Wire]:
    """All hold 16 against a 10. Two in three hit to 20 and are paid; the rest stand and lose."""
    boxes = list(range(1, players + 1))
    hitting = [box for box in boxes if box % 3]
    steps: list[Wire] = []
    for box in boxes:
        purse = {"currency": _CURRENCIES[box % len(_CURRENCIES)], "brand": f"site-{box % 7}"}
        stake = {"type": "bet_placed", "box": box, "player": f"p-{box}", **purse}
        steps.append(stake | {"amount": "10", "reference": f"stake-{box}"})
        if box % 5 == 0:
            steps.append(stake | {"amount": "1", "kind": "any_pair"})
    to_all, to_dealer = (
        {"type": "card_dealt", "to": "player"},
        {"type": "card_dealt", "to": "dealer"},
    )
    steps += [
        to_all | {"boxes": boxes, "card": "TS"},
        to_dealer | {"card": "TH"},
        to_all | {"boxes": boxes, "card": "6D"},
        to_dealer | {"card": "8C", "face_down": True},
        *({"type": "hit" if box % 3 else "stood", "box": box} for box in boxes),
        to_all | {"boxes": hitting, "card": "4C"},
        {"type": "card_revealed", "to": "dealer", "card": "8C"},
        *({"type": "payout_made", "box": box, "amount": "20"} for box in hitting),
        {"type": "round_ended"},
    ]
    yield {"type": "table_opened", "currency": "EUR", "rules": "common-hand"}
    yield from (step | {"round": "1"} for step in steps)
