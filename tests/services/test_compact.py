"""`pitbook compact` frees the room that indexes waste, and leaves them doing their work."""

import psycopg
import pytest

FILL = """
    INSERT INTO events (stream, seq, id, type, sender, recorded_at, body, hash)
    SELECT stream, seq, 'e-' || seq, 'note', 'feed', now(), '', ''
    FROM generate_series(1, 5000) AS seq,
         unnest(ARRAY['table:BJ-1', 'table:BJ-2', 'table:BJ-3']) AS stream ORDER BY seq
"""
INDEXES = """
    SELECT indexrelid::regclass::text, pg_relation_size(indexrelid) FROM pg_index
    WHERE indrelid = 'events'::regclass
"""


def test_it_shrinks_the_logs_key_which_still_refuses_a_duplicate(owner, pitbook):
    owner.execute(FILL)
    before = dict(owner.execute(INDEXES))
    done = pitbook("compact")
    after = dict(owner.execute(INDEXES))
    assert (done.returncode, after.keys()) == (0, before.keys())
    assert after["events_pkey"] < 0.7 * before["events_pkey"]
    with pytest.raises(psycopg.errors.UniqueViolation):
        owner.execute(FILL)


def test_it_removes_the_half_built_index_of_a_run_that_was_interrupted(owner, pitbook):
    owner.execute(FILL)
    before = dict(owner.execute(INDEXES))
    with pytest.raises(psycopg.errors.UniqueViolation):
        owner.execute("CREATE UNIQUE INDEX CONCURRENTLY events_id_ccnew ON events (stream)")
    assert "events_id_ccnew" in dict(owner.execute(INDEXES))
    assert pitbook("compact").returncode == 0
    assert dict(owner.execute(INDEXES)).keys() == before.keys()
