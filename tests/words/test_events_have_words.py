"""An event that is added to the catalogue without its words fails here."""

from pitbook import wiring
from pitbook.access.trail import TRAIL
from pitbook.console.audit.names import ACTIONS
from pitbook.views.sentences import SENTENCES
from pitbook_domain.catalogue import StaffEvent, kinds_of, type_of, types_of
from pitbook_domain.events import RoundEvent


def test_a_replay_has_a_sentence_for_each_event_of_a_round():
    assert {f"step.{name}" for name in types_of(RoundEvent)} - set(SENTENCES) == set()


def test_the_audit_log_has_words_for_each_event_of_the_trail():
    wiring.projectors()
    own = [kind for kind in kinds_of(StaffEvent) if kind.__module__.startswith("pitbook.")]
    noted = {type_of(kind) for kind in own if TRAIL in kind.STREAMS}
    assert "amendment_approved" in noted
    assert noted - set(ACTIONS) == set()
