import pytest

from pitbook_domain.amending.approval import (
    AlreadyDecidedError,
    Decision,
    OwnProposalError,
    check_may_decide,
)


def test_only_a_second_person_decides():
    check_may_decide("ben", proposed_by="ana", decision=None)
    with pytest.raises(OwnProposalError, match="another operator must decide it"):
        check_may_decide("ana", proposed_by="ana", decision=None)


@pytest.mark.parametrize("status", ["approved", "rejected"])
def test_an_amendment_is_decided_once(status):
    with pytest.raises(AlreadyDecidedError, match=f"ben has already {status} this amendment"):
        check_may_decide("cy", proposed_by="ana", decision=Decision(status, "ben"))
