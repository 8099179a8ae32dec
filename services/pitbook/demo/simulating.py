"""The command `simulate`."""

import sys
from datetime import UTC, datetime, timedelta
from itertools import islice
from typing import Any, get_args

import click
import msgspec

from pitbook.errors import InvalidError
from pitbook.terminal import progress
from pitbook_domain.admission.shape import shape_event
from pitbook_domain.admission.values import EARLIEST
from pitbook_domain.events import Payouts
from pitbook_domain.money import MAX_DECIMALS, unit_of
from pitbook_domain.simulation import ONLINE_HABITS, USUAL_ERRORS, Faults, TablePlan, simulate
from pitbook_domain.simulation.floor import sittings
from pitbook_domain.simulation.patrons import lowest_stake
from pitbook_domain.simulation.table import rules_of

_EVENTS_A_WRITE = 2000
# In major units. Above it, a table's chips would pass the largest amount that the book takes.
_HIGHEST_MINIMUM = 10**7
_SEATS = 7
_MOST_IN_COMMON = 5000
_ENDS = ("round_ended", "round_voided")
FAULTS: dict[str, dict[str, Any]] = {
    "no-kings": {"missing": ("K",)},
    "one-king-short": {"missing": ("KS",)},
    "extra-aces": {"extra": ("AS", "AH", "AD", "AC") * 3},
    "favoured-player": {"favouritism": 0.1},
    "careless-dealer": {"carelessness": 10},
    "hits-soft-17": {"dealt_as": {"dealer_hits_soft_17": True}},
    "stands-on-soft-17": {"dealt_as": {"dealer_hits_soft_17": False}},
    "pays-6-to-5": {"dealt_as": {"blackjack_pays": "6:5"}},
    "short-counts": {"short_count": 20},
}
_USUAL_RATE = sum(USUAL_ERRORS.by_kind().values())


@click.command("simulate")
@click.option("--tables", type=click.IntRange(1, 10_000), default=1, show_default=True)
@click.option(
    "--rounds",
    type=click.IntRange(1, 100_000_000),
    default=100,
    show_default=True,
    help="At each table.",
)
@click.option("--seed", type=int, default=1, show_default=True)
@click.option("--rules", default="classic", show_default=True, help="A preset or a JSON object.")
@click.option(
    "--boxes",
    type=click.IntRange(1, _MOST_IN_COMMON),
    default=3,
    show_default=True,
    help=f"Over {_SEATS} only with a common hand.",
)
@click.option(
    "--common-hand/--own-hands",
    default=None,
    help="Whether all boxes take the same cards.  [default: under the preset common-hand]",
)
@click.option(
    "--shared",
    type=click.FloatRange(0, 1),
    default=0,
    help="The share of boxes that are other operators'.",
)
@click.option("--online", is_flag=True, help="With cash-outs, timeouts, bonus and free bets.")
@click.option("--brand", "brands", multiple=True, help="A site that players come through.")
@click.option(
    "--other-currency", "other_currencies", multiple=True, help="One that some players stake in."
)
@click.option("--currency", default="EUR", show_default=True)
@click.option("--decimals", type=click.IntRange(0, MAX_DECIMALS), help="As in table_opened.")
@click.option("--payouts", type=click.Choice(get_args(Payouts)), default="reported")
@click.option(
    "--error-rate",
    type=click.FloatRange(0, 0.2),
    default=round(_USUAL_RATE, 6),
    show_default=True,
    help="The share of rounds in which the dealer errs.",
)
@click.option("--fault", type=click.Choice(list(FAULTS)), help="Plant it at every table.")
@click.option(
    "--fault-from", type=click.IntRange(1), default=1, help="The round at which it begins."
)
@click.option("--prefix", help="What the tables' names begin with.  [default: SIM<seed>-]")
@click.option("--start", type=click.DateTime(), help="When play begins, in UTC.")
def simulate_command(
    tables: int,
    rounds: int,
    seed: int,
    rules: str,
    error_rate: float,
    fault: str | None,
    fault_from: int,
    prefix: str | None,
    start: datetime | None,
    online: bool,
    **plan: Any,
) -> None:
    """Print realistic play as JSON Lines. The same options always give the same events."""
    if not error_rate >= 0:
        raise InvalidError("--error-rate: give a share from 0 to 0.2.")
    prefix = f"SIM{seed}-" if prefix is None else prefix
    plan["rules"] = _read_rules(rules, table=f"{prefix}{tables}")
    plan["errors"] = USUAL_ERRORS.times(error_rate / _USUAL_RATE)
    plan["faults"] = Faults(from_round=fault_from, **FAULTS.get(fault or "", {}))
    if online:
        plan["habits"] = ONLINE_HABITS
    _check_stakes(TablePlan(name=prefix, **plan))
    _check_players(TablePlan(name=prefix, **plan))
    if start is not None:
        start = start.replace(tzinfo=UTC)
        _check_start(TablePlan(name=prefix, **plan), rounds, start)
    events = simulate(tables, rounds, seed, prefix=prefix, start=start, **plan)
    encode = msgspec.json.Encoder().encode_lines
    with progress("Rounds", tables * rounds) as step:
        while some := list(islice(events, _EVENTS_A_WRITE)):
            sys.stdout.buffer.write(encode(some))
            step(sum(event["type"] in _ENDS for event in some))
    sys.stdout.buffer.flush()
    if sys.stderr.isatty():
        click.echo(f"Dealers erred at a rate of {error_rate:.2%} of rounds.", err=True)


def _read_rules(text: str, table: str) -> Any:
    """Refused, if need be, in the words that the book would use."""
    chosen: object = text
    if text.lstrip().startswith("{"):
        try:
            chosen = msgspec.json.Decoder(float_hook=str).decode(text)
        except (ValueError, RecursionError) as error:
            raise InvalidError(f"--rules is no JSON object: {error}.") from None
    change = {"id": "-", "type": "rules_changed", "at": EARLIEST.isoformat()}
    return msgspec.to_builtins(shape_event(change | {"table": table, "rules": chosen}))["rules"]


def _check_stakes(plan: TablePlan) -> None:
    highest = _HIGHEST_MINIMUM * 10**plan.unit.decimals
    if not 0 < lowest_stake(rules_of(plan), plan.currency) <= highest:
        raise InvalidError("--rules: nobody could play within these limits and chips.")


def _check_players(plan: TablePlan) -> None:
    if plan.boxes > _SEATS and not plan.deals_in_common:
        raise InvalidError(f"--boxes: a table has up to {_SEATS}, unless it deals a --common-hand.")
    if not plan.shared >= 0:
        raise InvalidError("--shared: give a share from 0 to 1.")
    for code in plan.other_currencies:
        unit_of(code)
    bet = {"id": "-", "type": "bet_placed", "table": "-", "round": "-", "amount": "1"}
    for brand in plan.brands:
        shape_event(bet | {"at": EARLIEST.isoformat(), "brand": brand})


def _check_start(plan: TablePlan, rounds: int, start: datetime) -> None:
    now, pace = datetime.now(UTC), timedelta(seconds=plan.round_seconds)
    if start < EARLIEST:
        raise InvalidError(f"--start: give a time from {EARLIEST.year} on.")
    days = sittings(plan, rounds, start)
    if start > now or any(day.opens + day.rounds * pace > now for day in days):
        raise InvalidError(f"--start: {rounds:,} rounds from then would run into the future.")
