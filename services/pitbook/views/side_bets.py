"""The words of the side bets. One that has none here goes by its code."""

from pitbook.words import later

NAMES = {"perfect_pairs": later("Perfect Pairs")}
# What the cards make, by the line of the pay table.
LINES = {
    "perfect": later("a perfect pair"),
    "coloured": later("a coloured pair"),
    "mixed": later("a mixed pair"),
    "suited_trips": later("three of a kind in one suit"),
    "straight_flush": later("a straight flush"),
    "trips": later("three of a kind"),
    "straight": later("a straight"),
    "flush": later("a flush"),
}
