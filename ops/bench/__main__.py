"""`ops/run bench [NAME]`. With no name it measures throughput."""

import sys

import click

from bench.alerts import study
from bench.common_hand import common_hand
from bench.disk import disk
from bench.history import history
from bench.latency import latency
from bench.long_round import long_round
from bench.month import month
from bench.player_year import player_year
from bench.report import report
from bench.scale import scale
from bench.statement import statement
from bench.throughput import throughput


@click.group(
    commands=[
        throughput,
        disk,
        latency,
        history,
        long_round,
        common_hand,
        scale,
        statement,
        report,
        player_year,
        month,
        study,
    ]
)
def main() -> None:
    """Measure Pitbook on throwaway servers. With no command: throughput, with its options."""


if __name__ == "__main__":
    arguments = sys.argv[1:]
    if not arguments or (arguments[0].startswith("-") and arguments[0] != "--help"):
        arguments.insert(0, "throughput")
    main(arguments, prog_name="ops/run bench")
