"""The long fault run: `python -m tests.faults SEED...`, from the top of a checkout."""

import os
import shutil
import tempfile
import time
import traceback
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path

import click

from tests.faults.sabotage import GUARDS, copy_without
from tests.faults.trial import run_trial


@click.command()
@click.argument("seeds", nargs=-1, type=int, required=True)
@click.option("--passes", default=2, show_default=True, help="How often each mishap happens.")
@click.option("--without", type=click.Choice(list(GUARDS)), help="Break a guard, in a copy.")
@click.option("--jobs", default=1, show_default=True, help="How many seeds run at once.")
def main(seeds, passes, without, jobs):
    """Run the fault test for each seed. A failed seed's books and logs are kept."""
    with tempfile.TemporaryDirectory() as copy:
        if without:
            copy_without(without, Path(copy))
            os.environ["PYTHONPATH"] = copy
        # Many images forbid caching bytecode. Each part that is restarted would compile it all.
        os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
        with ProcessPoolExecutor(jobs) as pool:
            failed = list(pool.map(partial(_passes, passes=passes), seeds)).count(False)
    click.echo(f"{len(seeds) - failed} passed, {failed} failed")
    raise SystemExit(bool(failed))


def _passes(seed, passes):
    folder, started = Path(tempfile.mkdtemp(prefix="pitbook-faults-")), time.monotonic()
    try:
        model = run_trial(folder, seed, passes)
    except AssertionError as failure:
        click.echo(f"seed {seed}: FAILED: {str(failure)[:400]} (see {folder})")
        return False
    except Exception:  # the other seeds go on
        click.echo(f"seed {seed}: FAILED (see {folder}):\n{traceback.format_exc()}")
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
