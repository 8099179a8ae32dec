"""The steps of a replay, marked with where to look and where a player left basic strategy."""

from collections import defaultdict

from pitbook.amendments.answers import StepAnswer
from pitbook.console.frame import later
from pitbook_domain.catalogue import Fields
from pitbook_domain.odds.departures import Departure, departures
from pitbook_domain.round.amended import as_amended
from pitbook_domain.round.reckoning import Reckoning

ADVICE = {
    "hit": later("Basic strategy hits here."),
    "stand": later("Basic strategy stands here."),
    "double": later("Basic strategy doubles here."),
    "split": later("Basic strategy splits here."),
    "surrender": later("Basic strategy surrenders here."),
    "decline": later("Basic strategy declines this."),
}
AMENDED = {
    "replaced": later("Corrected"),
    "struck": later("Struck"),
    "inserted": later("Inserted"),
    "entered": later("Entered"),
}


class MarkedStep(StepAnswer):
    # "dealer", or a box and a hand.
    focus: str | tuple[int, int] | None
    departures: list[Departure]


def marked(steps: list[StepAnswer], reckoning: Reckoning) -> list[MarkedStep]:
    # The advice for a hand would tell of its face-down cards.
    left = defaultdict(list)
    if not (reckoning.verdict.hides_cards or reckoning.secrets):
        drawn = {hand["box"] for step in steps for hand in step["table"]["hands"]}
        for departure in departures(reckoning.setup.rules, as_amended(reckoning.dossier).events):
            if departure.box in drawn:
                left[departure.event].append(departure)
    return [
        {**step, "focus": _focus(step["event"]), "departures": left[step["event"]["id"]]}
        for step in steps
    ]


def _focus(event: Fields) -> str | tuple[int, int] | None:
    if event.get("to") == "dealer":
        return "dealer"
    if event["type"].startswith("round_") or len(event.get("boxes") or ()) > 1:
        return None
    return (event.get("boxes") or [event.get("box", 1)])[0], event.get("hand", 1)
