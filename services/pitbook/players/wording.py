"""The words for exchanges, which pages and statements share."""

from pitbook.words import later

KINDS = {
    "chips_bought": later("Chips bought"),
    "chips_cashed": later("Chips cashed"),
    "marker_repaid": later("Marker repaid"),
    "deposit_made": later("Front money deposited"),
    "deposit_returned": later("Front money returned"),
}
