"""The long fault run: `python -m tests.faults SEED...`, from the top of a checkout."""

import os
import shutil
import tempfile
import time
from pathlib import Path

import click

from tests.faults.sabotage import GUARDS, copy_without
from tests.faults.trial import run_trial


@click.command()
@click.argument("seeds", nargs=-1, type=int, required=True)
@click.option("--passes", default=2, show_default=True, help="How often each mishap happens.")
@click.option("--without", type=click.Choice(list(GUARDS)), help="Break a guard, in a copy.")
def main(seeds, passes, without):
    """Run the fault test for each seed. A failed seed's books and logs are kept."""
    with tempfile.TemporaryDirectory() as copy:
        if without:
            copy_without(without, Path(copy))
            os.environ["PYTHONPATH"] = copy
        failed = sum(not _passes(seed, passes) for seed in seeds)
    click.echo(f"{len(seeds) - failed} passed, {failed} failed")
    raise SystemExit(bool(failed))


def _passes(seed, passes):
    folder, started = Path(tempfile.mkdtemp(prefix="pitbook-faults-")), time.monotonic()
    try:
        model = run_trial(folder, seed, passes)
    except AssertionError as failure:
        click.echo(f"seed {seed}: FAILED: {str(failure)[:400]} (see {folder})")
        return False
    shutil.rmtree(folder)
    click.echo(
        f"seed {seed}: {sum(map(len, model.event_ids.values())):,} events, "
        f"{len(model.bets):,} rounds, {model.payouts.total()} payouts and "
        f"{model.amendments.total()} amendments agree ({time.monotonic() - started:.0f} s)"
    )
    return True


if __name__ == "__main__":
    main()
