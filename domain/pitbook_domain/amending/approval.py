"""Two-person approval: an amendment is decided once, by someone other than its proposer."""

from typing import Literal, NamedTuple

from pitbook_domain.errors import FieldError, Message, term


class Decision(NamedTuple):
    status: Literal["approved", "rejected", "withdrawn"]
    by: str


class OwnProposalError(FieldError):
    pass


class OthersProposalError(FieldError):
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
    _check_undecided(decision)


def check_may_withdraw(user: str, proposed_by: str, decision: Decision | None) -> None:
    if is_second_person(user, proposed_by):
        raise OthersProposalError(
            Message("Only {user}, who proposed this amendment, can withdraw it.", user=proposed_by)
        )
    _check_undecided(decision)


def _check_undecided(decision: Decision | None) -> None:
    if decision is not None and decision.status == "withdrawn":
        cause = Message("{user} has withdrawn this amendment.", user=decision.by)
        raise AlreadyDecidedError(cause)
    if decision is not None:
        raise AlreadyDecidedError(
            Message(
                "{user} has already {done} this amendment.",
                user=decision.by,
                done=term(decision.status),
            )
        )
