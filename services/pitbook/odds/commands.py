"""The command `edge`."""

import click

from pitbook.odds.answers import BetOdds
from pitbook.odds.edges import read_typed_rules, show_odds
from pitbook.terminal import json_option, print_json
from pitbook_domain.odds.edge import odds_of


@click.command()
@click.argument("rules")
@json_option
def edge(rules: str, as_json: bool) -> None:
    """Work out the house edge of RULES: a preset, or a JSON object of rules."""
    spelled = read_typed_rules(rules)
    shown = show_odds(spelled, odds_of(spelled))
    if as_json:
        print_json(shown)
        return
    bets: dict[str, BetOdds] = {"main bet": shown, **shown["side_bets"]}
    width = max(16, *map(len, bets))
    click.echo(f"{'':<{width}}{'house edge':>12}{'standard deviation':>22}")
    for name, figures in bets.items():
        click.echo(
            f"{name:<{width}}{figures['house_edge']:>11.4f}%{figures['standard_deviation']:>22.2f}"
        )
    for kind, why in shown.get("not_modelled", {}).items():
        click.echo(f"No figure for {kind}. {why}")
    click.echo("By basic strategy, shuffled every round. A negative edge is the player's.")
