"""The ways in which a use case says no. Routes, pages and commands each put them their own way."""

from collections.abc import Sequence

from pitbook_domain.errors import Fault


class RefusalError(Exception):
    status = 400

    def __init__(
        self, detail: str, field: str | None = None, *, faults: Sequence[Fault] = ()
    ) -> None:
        super().__init__(detail)
        self.detail = detail
        self.faults = list(faults) or ([Fault(None, field, detail)] if field else [])
        # What the API adds to its problem, such as a month's `blockers`.
        self.members: dict[str, object] = {}


class UnauthenticatedError(RefusalError):
    status = 401


class ForbiddenError(RefusalError):
    status = 403


class NotFoundError(RefusalError):
    status = 404


class ConflictError(RefusalError):
    status = 409


class GoneError(RefusalError):
    status = 410


class TooLargeError(RefusalError):
    status = 413


class InvalidError(RefusalError):
    status = 422


class ThrottledError(RefusalError):
    status = 429


class UnavailableError(RefusalError):
    status = 503
