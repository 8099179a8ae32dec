"""Every route and page of the app, found from its URL map, with every role and with none."""

import re
from datetime import UTC, datetime, timedelta
from urllib.parse import quote

import pytest

from pitbook.access.users import ROLES, STAFF
from tests.console.reader import Reader
from tests.support.feed import Feed

# What anyone may open. A new route that needs no sign-in must be added here on purpose.
PUBLIC = re.compile(
    r"/(healthz|readyz|metrics|openapi\.json|docs(/.*)?|assets/.*|sign-in(/.*)?|language)"
)
# What every user may open.
OWN = re.compile("/(sign-out|account.*|api/v1/me/password)?")
# Who may use the API, written apart from the code. The first pattern that fits decides.
API_ROLES = [
    ("POST /events", {"feed", "operator", "cashier"}),
    ("POST /rounds", {"feed"}),
    ("GET /status", set(ROLES)),
    ("POST /me/password", set(ROLES)),
    (".* /users.*", {"admin"}),
    ("GET .*/evidence", {"operator", "compliance"}),
    ("GET /disputes/.*/attachments/.*", {"operator", "compliance"}),
    ("POST /(periods/.*/(closing|reopening)|ledger/account-map)", {"compliance"}),
    ("POST /periods/.*/(approval|rejection)", {"compliance", "operator"}),
    ("POST /periods/.*/late-entries", {"operator", "cashier"}),
    ("POST /disputes/.*/payout", {"cashier"}),
    ("POST /disputes.*", {"operator"}),
    ("POST /amendments(/.*/withdrawal)?", {"operator", "cashier"}),
    ("POST /amendments/.*", {"operator"}),
    ("POST /(payouts|reconciliations).*", {"cashier"}),
    (".* /(reports|audit-log|redactions).*", {"compliance"}),
    ("GET /cash-register", {"cashier", "compliance"}),
    ("GET /players/.*/statement", {"operator", "compliance"}),
    ("POST /players/.*/identity", {"cashier", "compliance"}),
    ("POST /players/.*", {"compliance"}),
    ("GET /alerts.*", {"operator", "compliance"}),
    ("POST /alerts/.*", {"operator"}),
    (".* /webhooks.*", {"admin"}),
    ("GET .*", set(STAFF)),
]
HOLE_CARD = re.compile(
    r"\bQD\b|Queen of diamonds|Dame de carreau|[QD]♦|>Q</span><span>♦|hole-camera"
)
READABLE = ("application/json", "application/problem+json", "text/html", "text/csv", "text/plain")
START = datetime.now(UTC) - timedelta(minutes=5)


@pytest.fixture
def names(play, caller):
    """Round 2 is open, and the dealer's face-down queen of diamonds is the book's only one."""
    feed = Feed(start=START.isoformat())
    events = (
        feed.open(dealer="d-1") + feed.round("1", paid="20.00") + feed.deal("2", "9S 7C", "5H QD")
    )
    events[-1]["meta"] = {"source": "hole-camera"}
    play(events)
    operator, place = caller("operator"), {"table": "BJ-1", "round": "2"}
    dispute = operator.post("/disputes", {**place, "claim": "A card fell."}).json["id"]
    void = {**place, "reason": "Misdeal", "dispute": dispute, "changes": [{"op": "void"}]}
    amendment = operator.post("/amendments", void).json["id"]
    day = operator.get("/tables/BJ-1/rounds/2").json["day"]
    return {**place, "dispute": dispute, "amendment": amendment, "day": day, "name": "feed"}


def routes(app, names):
    """Each method and rule, with a path that names the open round wherever it can."""
    for rule in app.url_map.iter_rules():

        def fill(part, rule=rule):
            name = part[1].removesuffix("_id")
            if name == "id":
                name = rule.rule.removeprefix("/api/v1").split("/")[1].removesuffix("s")
            if rule.rule.endswith("/withdrawal"):
                return "A-none"  # One that exists is refused to all but its proposer.
            choices = re.match(r"<any\((\w+)", part[0])
            return choices[1] if choices else quote(names.get(name, "1"))

        for method in sorted(rule.methods - {"HEAD", "OPTIONS"}):
            yield method, rule, re.sub(r"<(?:[^>]*:)?(\w+)>", fill, rule.rule)


def is_api(path):
    return path.startswith("/api/v1/")


def api_roles(method, path):
    request = f"{method} {path.removeprefix('/api/v1')}"
    named = next((roles for pattern, roles in API_ROLES if re.fullmatch(pattern, request)), None)
    return named | {"auditor"} if method == "GET" and "compliance" in (named or ()) else named


def page_roles(app, rule):
    pages = {name: page for area in app.extensions["console"] for name, page in area.pages.items()}
    return pages[rule.endpoint].roles


def test_nothing_answers_a_stranger(app, names):
    stranger, answered = Reader(app), []
    for method, rule, path in routes(app, names):
        if not PUBLIC.fullmatch(path):
            answer = stranger.post(path) if method == "POST" else stranger.get(path)
            at_the_door = answer.status_code == 303 and answer.location.startswith("/sign-in")
            if not (answer.status_code == 401 if is_api(path) else at_the_door):
                answered.append((method, rule.rule, answer.status_code))
    assert answered == []


def test_a_token_opens_no_page_and_a_sign_in_no_route(app, names, caller):
    assert caller("operator").get("//floor").status_code == 303
    assert Reader(app, caller("operator")).get("/api/v1/rounds").status_code == 401


def test_each_route_answers_its_roles_and_no_other(app, names, caller):
    wrong = []
    for method, rule, path in routes(app, names):
        if is_api(path):
            for role in ROLES:
                user = caller(role, name=f"walking-{role}")
                status = user.request(method, "/" + path, query={}).status_code
                allowed = api_roles(method, path)
                if allowed is None or status >= 500 or (status == 403) == (role in allowed):
                    wrong.append((role, method, rule.rule, status))
    assert wrong == []


def test_each_page_answers_its_roles_and_no_other(app, names, caller):
    readers = {role: Reader(app, caller(role, name=f"walking-{role}")) for role in ROLES}
    wrong = []
    for method, rule, path in routes(app, names):
        if is_api(path) or PUBLIC.fullmatch(path) or OWN.fullmatch(path):
            continue
        allowed = page_roles(app, rule)
        staff = {"admin"} if path.startswith(("/users", "/webhooks", "/setup")) else {*STAFF}
        if rule.endpoint.startswith("console.tables."):
            staff.add("admin")
        if not allowed - {"auditor"} <= staff:
            wrong.append((sorted(allowed), method, rule.rule))
        for role, reader in readers.items():
            status = (reader.post(path) if method == "POST" else reader.get(path)).status_code
            if status >= 500 or (status == 403) == (role in allowed):
                wrong.append((role, method, rule.rule, status))
    assert wrong == []


def test_an_auditor_reads_all_that_compliance_reads_and_changes_nothing(app, names, caller):
    def walk(role, wanted):
        user = caller(role, name=f"walking-{role}")
        reader = Reader(app, user)
        ask = {"GET": reader.get, "POST": reader.post}
        return {
            (method, path): (
                user.request(method, "/" + path, query={}) if is_api(path) else ask[method](path)
            )
            for method, _, path in routes(app, names)
            if wanted(method) and not (PUBLIC.fullmatch(path) or OWN.fullmatch(path))
        }

    def statuses(answers):
        return {route: answer.status_code for route, answer in answers.items()}

    read = walk("auditor", "GET".__eq__)
    assert statuses(read) == statuses(walk("compliance", "GET".__eq__))
    assert (
        read["GET", "/api/v1/audit-log"].status_code == read["GET", "/reports"].status_code == 200
    )
    assert set(statuses(walk("auditor", "GET".__ne__)).values()) == {403}
    pages = "".join(answer.text for answer in read.values() if answer.mimetype == "text/html")
    assert set(re.findall('method="post" action="(.*?)"', pages)) == {"/language", "/sign-out"}


def test_no_form_is_taken_without_its_csrf_token(app, names, caller):
    everyone = Reader(app, caller(*ROLES))
    forms = [
        path for method, _, path in routes(app, names) if method == "POST" and not is_api(path)
    ]
    assert {path for path in forms if everyone.client.post(path).status_code != 403} == set()
    assert "/disputes" in forms


def test_every_page_forbids_inline_script_and_needs_none(app, names, caller):
    everyone = Reader(app, caller(*ROLES))
    for method, rule, path in routes(app, names):
        if method == "GET" and rule.endpoint.startswith("console."):
            answer = everyone.get(path)
            assert "script-src 'self';" in answer.headers["Content-Security-Policy"], path
            markup = answer.text if answer.mimetype == "text/html" else ""
            assert not re.search(r"<style|<script(?![^>]* src=)|\s(style|on\w+)=", markup), path


def places_that_show_the_hole_card(app, names, caller):
    showing = set()
    place = {"table": "BJ-1", "round": "2"}
    queries = [{}, place, {"table": "BJ-1"}, {"day": names["day"]}, {"format": "json"}]
    queries.append({"as_of": datetime.now(UTC).isoformat()})
    previews = [
        [{"op": "void"}],
        [{"op": "refund"}],
        [{"op": "replace", "event": "e-14", "with": {"face_down": False}}],
        [{"op": "insert", "after": "e-14", "with": {"type": "round_ended"}}],
    ]
    for role in ROLES:
        user = caller(role, name=f"walking-{role}")
        reader, answers = Reader(app, user, "fr" if role == "cashier" else "en"), []
        for method, rule, path in routes(app, names):
            if method == "POST" and not is_api(path) and "/rounds/2/" in path:
                answers += [(rule.rule, reader.post(path, remedy=r)) for r in ("void", "refund")]
            elif method == "GET" and not path.startswith(("/docs", "/assets")):
                get = (
                    (lambda p, user=user, **q: user.get("/" + p, **q))
                    if is_api(path)
                    else reader.get
                )
                # Compliance reads the most, so it also tries each route's filters.
                tried = queries if role == "compliance" else queries[:1]
                answers += [(rule.rule, get(path, **query)) for query in tried]
        for changes in previews:
            body = {**place, "reason": "To see", "changes": changes}
            answers.append(("dry run", user.post("/amendments", body, dry_run="true")))
        for where, answer in answers:
            # Evidence always holds the cards. Other packed bytes may spell one by chance.
            if answer.mimetype not in READABLE:
                showing |= {where} if "evidence" in where else set()
                continue
            # A CSRF token is random text, which may happen to spell a card.
            text = re.sub('"csrf_token" value=".*?"', "", answer.data.decode(errors="replace"))
            if HOLE_CARD.search(text):
                showing.add(where)
    return showing


def test_no_route_or_page_gives_away_a_face_down_card(app, names, caller):
    assert places_that_show_the_hole_card(app, names, caller) == set()


def test_nor_does_voiding_a_round_that_is_still_being_played(app, names, caller):
    second = caller("operator", name="second")
    assert second.post(f"/amendments/{names['amendment']}/approval").status_code == 200
    second.settle()
    assert places_that_show_the_hole_card(app, names, caller) == set()


def test_the_same_walk_finds_the_card_once_the_round_has_ended(app, names, caller, play):
    feed = Feed(start=(START + timedelta(minutes=1)).isoformat())
    feed.count = 100
    play(feed.finish("2", "5H QD 3C"))
    assert places_that_show_the_hole_card(app, names, caller) >= {
        "/api/v1/rounds",
        "/api/v1/tables/<table>/events",
        "/floor",
        "/rounds",
        "/tables/<table>/rounds/<round_id>",
        "/disputes/<dispute_id>",
        "dry run",
    }
