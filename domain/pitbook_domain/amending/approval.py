"""Two-person approval: an amendment is decided once, by someone other than its proposer."""

from typing import Literal, NamedTuple

from pitbook_domain.errors import FieldError, Message, term


class Decision(NamedTuple):
    status: Literal["approved", "rejected"]
    by: str


class OwnProposalError(FieldError):
    pass


class AlreadyDecidedError(FieldError):
    pass


def is_second_person(user: str, proposed_by: str) -> bool:
    return user != proposed_by


def check_may_decide(user: str, proposed_by: str, decision: Decision | None) -> None:
    if not is_second_person(user, proposed_by):
        raise OwnProposalError(
            Message("You proposed this amendment, so another operator must decide it.")
        )
    if decision is not None:
        raise AlreadyDecidedError(
            Message(
                "{user} has already {done} this amendment.",
                user=decision.by,
                done=term(decision.status),
            )
        )
