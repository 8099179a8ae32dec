import pytest

from pitbook.access.sign_ins import sign_in
from pitbook.cashier.reconciliation.reconciling import reconcile
from pitbook.errors import UnauthenticatedError
from tests.support.feed import Feed

SECRET = "Mrs Dupont, 06 12 34 56 78"


@pytest.fixture
def dispute(play, caller):
    feed, operator = Feed(), caller("operator")
    play(feed.open(payouts="cashier") + feed.round("1"))
    name = operator.post("/disputes", {"table": "BJ-1", "round": "1", "claim": SECRET}).json["id"]
    operator.post(f"/disputes/{name}/notes", {"text": "Checked the video."})
    return name


def test_sign_ins_users_approvals_and_exports_are_logged(book, dispute, officer, issue, amend):
    sign_in(book, officer.name, officer.password, "127.0.0.1")
    with pytest.raises(UnauthenticatedError):
        sign_in(book, officer.name, "wrong", "127.0.0.1")
    amend({"op": "void"}, table="BJ-1", round="1")
    issue()
    done = {(entry["user"], entry["action"]) for entry in officer.all("/audit-log", limit=3)}
    assert done >= {
        ("test", "user_added"),
        ("compliance", "signed_in"),
        ("compliance", "sign_in_failed"),
        ("omar", "amendment_approved"),
        ("compliance", "report_requested"),
        ("compliance", "report_exported"),
    }
    assert [entry["action"] for entry in officer.all("/audit-log", user="olga")] == [
        "amendment_proposed"
    ]
    assert officer.all("/audit-log", to="2020-01-01T00:00:00Z") == []


def test_a_redacted_claim_and_upload_are_gone_and_the_book_verifies(
    book, owner, dispute, caller, officer, issue, pitbook
):
    statement = f'table,round,amount,comment\nBJ-1,1,25.00,"{SECRET}"\n'
    upload = caller("cashier").post("/reconciliations", data=statement, day="2026-03-14").json["id"]
    reconcile(book, upload)
    issue()
    claim = officer.get(f"/disputes/{dispute}").json["claim_digest"]
    assert officer.post("/redactions", {"digest": claim, "reason": "Asked."}).json["redacted"] == [
        claim
    ]
    assert officer.post("/redactions", {"reconciliation": upload}).json["redacted"]
    shown = officer.get(f"/disputes/{dispute}").json
    assert (shown["claim"], shown["notes"][0]["text"]) == (None, "Checked the video.")
    held = "SELECT FROM blob_parts WHERE position(%s IN content) > 0"
    assert owner.execute(held, (SECRET.encode(),)).rowcount == 0
    assert officer.all("/audit-log", action="redacted")[-1]["details"]["reason"] == "Asked."
    assert issue()["version"] == 1
    checked = pitbook("verify")
    assert checked.returncode == 0, checked.stdout + checked.stderr


def test_redacting_again_does_nothing(dispute, officer):
    assert len(officer.post("/redactions", {"dispute": dispute}).json["redacted"]) == 2
    assert officer.post("/redactions", {"dispute": dispute}).json["redacted"] == []
    assert len(officer.all("/audit-log", action="redacted")) == 1


def test_only_free_text_that_the_book_holds_can_be_redacted(owner, issue, officer):
    issue()
    ((bundle,),) = owner.execute("SELECT bundle FROM report_versions")
    bodies = [{"digest": bundle}, {"digest": "0" * 64}, {"dispute": "D-9"}, {"reason": "Why not."}]
    assert [officer.post("/redactions", body).status_code for body in bodies] == [
        409,
        404,
        404,
        422,
    ]


def test_an_amendments_reason_is_blanked_and_its_preview_is_kept(dispute, officer, amend):
    name = amend({"op": "void"}, table="BJ-1", round="1", reason=SECRET)
    assert len(officer.post("/redactions", {"amendment": name}).json["redacted"]) == 1
    shown = officer.get(f"/amendments/{name}").json
    assert (shown["reason"], shown["impact"]["rounds"]) == (None, 1)


def test_the_reason_for_dismissing_an_alert_is_blanked(play, caller, officer, issue):
    feed = Feed()
    play(feed.open(dealer="d-1"))
    for number in range(12):
        play(
            feed.round(f"a{number}", paid="35.00") + feed.round(f"b{number}", paid="25", player="p")
        )
    name = issue()["alerts"][0]["id"]
    caller("operator").post(f"/alerts/{name}/dismissal", {"reason": SECRET})
    assert SECRET in officer.get(f"/alerts/{name}").text
    assert len(officer.post("/redactions", {"alert": name}).json["redacted"]) == 1
    assert SECRET not in officer.get(f"/alerts/{name}").text


@pytest.mark.parametrize("holder", ["dispute", "amendment", "reconciliation", "alert"])
def test_an_id_that_the_book_lacks_is_refused_in_its_own_terms(officer, holder):
    answer = officer.post("/redactions", {holder: "X-9"})
    assert (answer.status_code, f"no {holder}" in answer.json["detail"]) == (404, True)
