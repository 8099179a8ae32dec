import json
from datetime import date

import pytest
from msgspec import UNSET, Struct, UnsetType, field

from pitbook_domain import book_events, catalogue
from pitbook_domain.admission.shape import shape_event
from pitbook_domain.book_events import RoundResettled, read_event
from pitbook_domain.canonical import canonical
from pitbook_domain.catalogue import (
    Affects,
    Blob,
    Foreign,
    NewerFormatError,
    StaffEvent,
    Stored,
    blobs_of,
    decode,
    decode_in,
    kinds_of,
    types_of,
)
from pitbook_domain.errors import FieldError
from pitbook_domain.events import SENT_TYPES, Event, Hit, PayoutMade
from pitbook_domain.round import fold

HIT = {"type": "hit", "v": 1, "id": "e-1", "at": "2026-03-14T20:00:00Z", "table": "T", "round": "1"}
AMENDED = HIT | {"type": "round_amended", "amendment": "A-1"}


@pytest.fixture(autouse=True)
def _own_catalogue(monkeypatch):
    """What a test defines is gone from the catalogue after it."""
    monkeypatch.setattr(catalogue, "_DEFINED", list(catalogue._DEFINED))
    yield
    catalogue._by_stream_and_type.cache_clear()
    catalogue.decoder_of.cache_clear()


def test_an_event_is_stored_with_the_keys_that_it_declares():
    class Tipped(StaffEvent, tag="tipped"):
        STREAMS = ("tips",)
        day: date
        note: str | None = None
        source: str = field(name="from", default="box")
        cage: str | UnsetType = UNSET

    body = canonical(Tipped(date(2026, 3, 14)))
    assert body == b'{"day":"2026-03-14","from":"box","note":null,"type":"tipped","v":1}'
    assert decode_in("tips", "tipped", body) == Tipped(date(2026, 3, 14))


def test_an_integer_that_canonical_json_wrote_as_text_is_read_back():
    class Counted(StaffEvent, tag="counted"):
        STREAMS = ("tips",)
        minor: int

    assert decode(canonical(Counted(10**20)), Counted).minor == 10**20


def test_one_name_may_stand_in_two_streams():
    class Noted(StaffEvent, tag="payout_made"):
        STREAMS = ("tips",)

    paid = canonical(HIT | {"type": "payout_made", "amount": "5.00"})
    assert type(decode_in("table:T", "payout_made", paid)) is PayoutMade
    assert type(decode_in("tips", "payout_made", canonical(Noted()))) is Noted


def test_one_name_twice_in_a_stream_is_refused():
    class Struck(Hit, tag="hit"):
        pass

    with pytest.raises(TypeError, match="Hit and Struck are both"):
        kinds_of(Event)


@pytest.mark.parametrize(
    ("declared", "missing"),
    [({"STREAMS": ("tips",)}, "AFFECTS"), ({"AFFECTS": Affects.NOTHING}, "STREAMS")],
)
def test_an_event_must_declare_its_streams_and_what_it_affects(declared, missing):
    type(Stored)("Tipped", (Stored,), declared, tag="tipped")
    with pytest.raises(TypeError, match=f"Tipped must declare its {missing}"):
        kinds_of(Event)


def test_a_programs_own_type_is_read_as_foreign():
    event = decode_in("staff", "coffee_made", b'{"cups":2,"type":"coffee_made","v":1}')
    assert (type(event), event.type, event.details) == (Foreign, "coffee_made", {"cups": 2})


def test_blobs_are_found_in_lists_and_nested_structs_and_nowhere_else():
    class Upload(Struct):
        digest: Blob
        pages: list[Blob]

    class Filed(StaffEvent, tag="filed"):
        STREAMS = ("tips",)
        fingerprint: str
        uploads: list[Upload]
        reason: Blob | None
        note: Blob | UnsetType = UNSET

    assert list(blobs_of(Filed("f", [Upload("a", ["b", "c"])], "d"))) == ["a", "b", "c", "d"]
    assert list(blobs_of(Filed("f", [], None))) == []


@pytest.mark.parametrize("change", [{}, {"wager": "5.00"}, {"type": "tipped"}])
def test_a_newer_format_is_refused_whatever_it_holds(change):
    fields = HIT | change | {"v": 2}
    cause = "is stored in format 2, and this Pitbook reads formats up to 1. Upgrade Pitbook."
    with pytest.raises(NewerFormatError, match=cause):
        read_event(canonical(fields), 1)
    with pytest.raises(NewerFormatError, match=cause):
        decode_in("staff", fields["type"], canonical(fields))


@pytest.fixture
def format_two(monkeypatch):
    """As if format 1 had called a hit's box its seat."""

    def upgrade(fields, version):
        assert version == 1
        return {"box" if name == "seat" else name: value for name, value in fields.items()}

    for module in (catalogue, book_events):
        monkeypatch.setattr(module, "FORMAT_VERSION", 2)
    monkeypatch.setattr(Hit, "upgrade", upgrade, raising=False)


def test_an_older_format_is_upgraded(format_two):
    hit = read_event(canonical(HIT | {"seat": 3}), 7)
    assert (hit.box, hit.v, hit.seq) == (3, 2, 7)
    assert read_event(canonical(HIT | {"type": "stood", "box": 4}), 8).box == 4


def test_the_events_inside_an_older_amendment_are_upgraded_too(format_two):
    old = HIT | {"seat": 3}
    changes = [
        {"op": "replace", "event": "e-1", "corrected": old},
        {"op": "insert", "after": "e-1", "inserted": old},
        {"op": "enter", "events": [old]},
    ]
    replace, insert, enter = read_event(canonical(AMENDED | {"changes": changes}), 9).changes
    assert [e.box for e in (replace.corrected, insert.inserted, *enter.events)] == [3, 3, 3]


def test_the_judge_has_a_step_for_each_event_of_play():
    assert set(fold._STEPS) == set(kinds_of(Event, Affects.PLAY))


def test_the_lists_of_types_are_those_that_stored_books_were_projected_by():
    def names(affecting):
        return " ".join(sorted(types_of(Event, affecting)))

    assert names(Affects.END) == "round_ended round_voided"
    assert names(Affects.SHOE) == "card_burned shoe_shuffled"
    assert names(Affects.STATION) == (
        "dealer_changed rules_changed shoe_shuffled table_closed table_opened"
    )
    sheet = "chips_counted credit_sent drop_counted fill_received table_closed table_opened"
    assert names(Affects.COUNT_SHEET) == sheet
    assert names(Affects.COUNT) == f"chips_bought {sheet}"


def test_a_resettlement_is_neither_sent_nor_corrected():
    fields = HIT | {"type": "round_resettled", "judge": 2}
    assert type(read_event(canonical(fields), 1)) is RoundResettled
    assert "round_resettled" not in SENT_TYPES
    with pytest.raises(FieldError, match="is no type of event"):
        shape_event(fields)
    replace = {"op": "replace", "event": "e-1", "corrected": fields}
    with pytest.raises(ValueError, match="round_resettled"):
        read_event(json.dumps(AMENDED | {"changes": [replace]}).encode(), 2)
