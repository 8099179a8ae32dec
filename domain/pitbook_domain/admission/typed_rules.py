"""Rules as a person types them: a preset's name, or a JSON object."""

from typing import get_args

from pitbook_domain.admission.body import read_json
from pitbook_domain.admission.shape import shape_event
from pitbook_domain.catalogue import Fields
from pitbook_domain.errors import FieldError, Message, quoted
from pitbook_domain.events import RulesChanged
from pitbook_domain.rules import HouseRules, Preset

# Rules are checked as a table's would be, so that the same mistake gets the same words.
_CARRIER = {"type": "rules_changed", "id": "-", "table": "-", "at": "2000-01-01T00:00:00Z"}


def read_choice(text: str) -> str | Fields:
    """The rules as a table would send them. Their shape is checked."""
    presets = get_args(Preset)
    if text not in presets and not text.lstrip().startswith("{"):
        cause = Message(
            "{text} is no preset. Give {presets} or a JSON object of rules.",
            text=quoted(text),
            presets=", ".join(presets),
        )
        raise FieldError(cause, "rules")
    chosen: str | Fields = text if text in presets else read_json(text.encode(errors="replace"))
    shape_choice(chosen)
    return chosen


def shape_choice(chosen: str | Fields) -> Preset | HouseRules:
    event = shape_event(_CARRIER | {"rules": chosen})
    assert isinstance(event, RulesChanged)
    return event.rules
