"""Words about a dispute that its page and its evidence share."""

from pitbook.words import later

GOODWILL_DECIDED = {
    "approved": later("Goodwill approved"),
    "rejected": later("Goodwill rejected"),
    "withdrawn": later("Goodwill withdrawn"),
}
