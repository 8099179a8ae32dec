"""Amending a book, and checking that its ledger only grew and that it still verifies."""

from pitbook.integrity.verifying import verify
from pitbook.log.rebuilding import rebuild
from tests.support.books import projections


def amending(caller):
    """Gives `amend(*changes, **place)`, which is True if the amendment could be made."""

    def approved(*changes, **place):
        amendment = {"table": "BJ-1", **place, "reason": "Seen on video", "changes": changes}
        proposed = caller("operator", name="ana").post("/amendments", amendment)
        if proposed.status_code in (404, 409, 422):
            return False
        approval = f"/amendments/{proposed.json['id']}/approval"
        assert caller("operator", name="ben").post(approval).status_code == 200
        return True

    return approved


def transfers(ana):
    ana.settle()
    found = ana.all("/ledger/transfers")
    by_id = {transfer["id"]: transfer for transfer in found}
    assert len(by_id) == len(found)
    return by_id


def added(ana, before):
    """The transfers that are new. Every earlier one must be there as it was."""
    now = transfers(ana)
    assert {name: now.get(name) for name in before} == before
    return [transfer for name, transfer in now.items() if name not in before]


def assert_sound(book, *, is_judge_changed=False):
    before = projections(book)
    found = verify(book)
    assert found.problems == []
    assert is_judge_changed or found.divergences == []
    list(rebuild(book))
    assert projections(book) == before
