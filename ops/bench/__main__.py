"""`ops/run bench [NAME]`. With no name it measures throughput."""

import click

from bench.alerts import study
from bench.latency import latency
from bench.report import report
from bench.scale import scale
from bench.statement import statement
from bench.throughput import throughput


@click.group(
    invoke_without_command=True, commands=[throughput, latency, scale, statement, report, study]
)
@click.pass_context
def main(ctx: click.Context) -> None:
    """Measure Pitbook on throwaway servers. With no command: throughput."""
    if ctx.invoked_subcommand is None:
        ctx.invoke(throughput)


if __name__ == "__main__":
    main(prog_name="ops/run bench")
