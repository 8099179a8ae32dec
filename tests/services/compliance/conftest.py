import pytest

from pitbook.compliance.issuing import issue_requested


@pytest.fixture
def officer(caller):
    return caller("compliance")


@pytest.fixture
def issue(book, officer):
    """`issue(day)` requests a report, does the worker's part, and gives its latest JSON."""

    def request_and_work(day="2026-03-14"):
        assert officer.post(f"/reports/daily/{day}").status_code == 202
        issue_requested(book)
        answer = officer.get(f"/reports/daily/{day}")
        assert answer.status_code == 200, answer.text
        return answer.json

    return request_and_work


@pytest.fixture
def amend(caller):
    """One operator proposes it and another approves. Gives its id."""

    def propose_and_approve(*changes, reason="Seen on video.", **target):
        body = {"reason": reason, "changes": changes, **target}
        proposed = caller("operator", name="olga").post("/amendments", body)
        assert proposed.status_code == 201, proposed.text
        name = proposed.json["id"]
        approved = caller("operator", name="omar").post(f"/amendments/{name}/approval")
        assert approved.status_code == 200, approved.text
        caller("feed").settle()
        return name

    return propose_and_approve
