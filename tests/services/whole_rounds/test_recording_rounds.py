"""Whole rounds into a book, by `POST /rounds` and by `import`."""

import json
from concurrent.futures import ThreadPoolExecutor

import pytest

from pitbook.alerts import stretches
from pitbook.recording import checking, importing, whole_rounds
from tests.support.auditing import assert_sound
from tests.support.feed import Feed
from tests.support.histories import bet, box, game, participant, seat, stake, whole


@pytest.fixture
def feed(caller):
    return caller("feed")


@pytest.fixture
def rounds(caller):
    """Each round of the book, by its id, once all is settled."""

    def read():
        caller("operator").settle()
        return {shown["round"]: shown for shown in caller("operator").all("/rounds")}

    return read


def count(owner, type="%"):
    query = "SELECT count(*) FROM events WHERE stream ^@ 'table:' AND type LIKE %s"
    return owner.execute(query, (type,)).fetchone()[0]


def month(number, **more):
    return whole(round=f"m-{number}", at=f"2025-{number:02}-01T12:00:00Z", **more)


def standing(rounds):
    return {name: (shown["status"], shown["findings"]) for name, shown in rounds.items()}


def test_a_table_that_the_book_lacks_is_opened_as_shared_under_the_rules_given(
    feed, caller, rounds
):
    answer = feed.post("/rounds", whole(), format="rounds", rules="vegas")
    expected = {"rounds": 1, "recorded": 9, "duplicates": 0, "passed_over": 0, "left_out": []}
    assert answer.json == expected
    feed.post("/rounds", whole(round="8"), rules="european")
    feed.post("/rounds", game(), format="evolution")
    assert sorted(rounds()) == ["7", "8", "g-1"]
    assert caller("operator").all("/tables/T/events")[0]["shared"] is True
    tables = {table["table"]: table["rules"] for table in caller("operator").all("/tables")}
    assert (tables["T"]["hole_card"], tables["E"]["max_hands"]) == ("peek", 2)


def test_overlapping_histories_in_any_order_record_each_round_once(pitbook, saved, owner, rounds):
    def load(*numbers):
        rows = (month(number, dealer=f"d-{number}") for number in numbers)
        done = pitbook("import", saved(*rows), "--format", "rounds", "--json")
        assert done.returncode == 0, done.stderr
        return json.loads(done.stdout)["recorded"]

    assert [load(9, 5, 7, 5), load(7, 1, 12, 9), load(12, 9, 7, 5, 1)] == [1 + 3 * 8, 2 * 8, 0]
    assert (count(owner, "table_opened"), count(owner, "round_ended")) == (1, 5)
    assert list(standing(rounds()).values()) == [("settled", [])] * 5
    assert all(shown["dealer"] == f"d-{name[2:]}" for name, shown in rounds().items())
    assert pitbook("verify").returncode == 0


def test_a_game_is_the_same_however_it_is_spelt_listed_or_sent(feed, pitbook, saved):
    ann, bob = participant(), participant(stake("BetBehindPlaySeat3"), player="bob", currency="USD")
    assert feed.post("/rounds", game(ann, bob), format="evolution").json["recorded"] == 11
    ann["bets"][0]["stake"] = "10.000000"
    done = pitbook("import", saved(game(bob, ann)), "--format", "evolution", "--rules", "vegas")
    assert (done.returncode, done.stdout) == (0, "Recorded 0 events; 10 were duplicates.\n")
    assert '--rules does not change tables that the book has: "E".' in done.stderr


def test_senders_who_race_to_open_a_table_open_it_once(feed, owner, rounds):
    histories = [[month(n, currency="USD" if n % 2 else "EUR"), month(12)] for n in range(1, 7)]
    with ThreadPoolExecutor(6) as pool:
        answers = list(pool.map(lambda history: feed.post("/rounds", history), histories))
    assert [answer.status_code for answer in answers] == [200] * 6, [a.text for a in answers]
    assert (count(owner, "table_opened"), len(rounds())) == (1, 7)


def test_a_history_leaves_the_play_at_a_live_table_alone(feed, caller, rounds):
    live = Feed("T")
    opening = live.open(dealer="live", rules={"decks": 1}) + live.event("shoe_shuffled", shoe="s")
    feed.send(opening + live.deal("now", "KS QH"))
    later = whole(round="later", at="2026-03-14T21:00:00Z")
    assert feed.post("/rounds", [month(1), later]).status_code == 200
    assert rounds()["now"]["status"] == "open"
    feed.send(live.finish("now", paid="20") + live.round("next", "AS KD", "9C TC", paid="25"))
    assert list(standing(rounds()).values()) == [("settled", [])] * 4
    dealers = {name: (shown["dealer"], shown["shoe"]) for name, shown in rounds().items()}
    assert (dealers["later"], dealers["next"]) == (("d-1", None), ("live", "s"))


def test_the_shoe_alerts_count_no_rebuilt_card_against_the_shoe_in_play(feed, book):
    live = Feed("T")
    feed.send(live.open() + live.event("shoe_shuffled") + live.round("1", paid="25"))
    feed.post("/rounds", month(1))
    feed.settle()
    with book.connection() as connection:
        begun = stretches._read_rounds(connection, "table:T", 0, 100)
    assert [played.shuffle for _, played in begun] == [2, None]


def test_a_round_that_a_feed_has_sent_is_left_out(feed, pitbook, saved, rounds):
    live = Feed("T")
    feed.send(live.open() + live.round("7", paid="25"))
    answer = feed.post("/rounds", [whole(round="6"), whole()]).json
    cause = "The book already has it as events. The two have not been compared."
    assert answer["left_out"] == [{"row": 2, "table": "T", "round": "7", "cause": cause}]
    done = pitbook("import", saved(whole(), whole(round="8")), "--format", "rounds", "--json")
    assert (done.returncode, json.loads(done.stdout)["left_out"]) == (1, 1)
    assert cause in done.stderr
    assert standing(rounds()) == dict.fromkeys("678", ("settled", []))
    assert feed.post("/events", live.event("round_rebuilt", round="7")).status_code == 409


@pytest.mark.parametrize(
    "changed",
    [
        whole(box("KS QH", bets=[bet(paid="30")])),
        whole(box("KS QH", bets=[bet(), bet(player="q")])),
        whole(box("KS QH", bets=[bet(paid=None)])),
        whole(dealer="d-2"),
    ],
)
def test_a_known_round_with_other_content_is_a_conflict(feed, owner, changed):
    feed.post("/rounds", whole())
    answer = feed.post("/rounds", [whole(round="8"), changed])
    assert (answer.status_code, count(owner)) == (409, 9)
    (error,) = answer.json["errors"]
    assert (error["row"], error["field"]) == (2, "round")


def test_a_malformed_last_round_keeps_all_out(feed, pitbook, saved, owner, monkeypatch):
    monkeypatch.setattr(checking, "BATCH_ROWS", 10)
    rows = [*map(month, range(1, 6)), whole(box("KS XH"))]
    answer = feed.post("/rounds", rows)
    assert (answer.status_code, answer.json["errors"][0]["row"]) == (422, 6)
    assert answer.json["errors"][0]["field"] == "boxes[0].hands[0].cards[1]"
    assert pitbook("import", saved(*rows), "--format", "rounds").returncode == 2
    assert count(owner) == 0


@pytest.mark.parametrize(
    "body",
    [
        b"",
        b"7",
        b"[[]]",
        b"{",
        b"\xff",
        json.dumps(whole(table="\ud800")).encode(),
        b'{"\\ud800": 1}',
    ],
)
def test_a_body_that_holds_no_rounds_is_refused(feed, body):
    statuses = [
        feed.post("/rounds", data=body, format=f).status_code for f in ("rounds", "evolution")
    ]
    assert statuses == [422, 422]


def test_an_import_stores_no_round_in_part(pitbook, saved, owner, monkeypatch):
    sizes, record = [], importing.record_screened

    def watched(book, sender, batch):
        sizes.append(len(batch["table:T"]))
        return record(book, sender, batch)

    for module in (checking, importing):
        monkeypatch.setattr(module, "BATCH_ROWS", 5)
    monkeypatch.setattr(importing, "record_screened", watched)
    yen = box("KS QH", bets=[bet("0.0001", "0.0002", currency="BTC")])
    done = pitbook("import", saved(month(1), month(2), whole(yen)), "--format", "rounds")
    assert (done.returncode, sizes) == (0, [1, 8, 8, 8]), done.stderr


def test_only_a_feed_of_that_table_may_send_its_rounds(caller, owner):
    bound = caller("feed", name="bound", tables=("T",))
    assert [
        caller(role).post("/rounds", whole()).status_code for role in ("operator", "cashier")
    ] == [403, 403]
    refused = bound.post("/rounds", [whole(), whole(table="U")])
    assert (refused.status_code, refused.json["errors"][0]["row"], count(owner)) == (403, 2, 0)
    assert bound.post("/rounds", whole()).status_code == 200


def test_a_request_past_a_limit_is_refused(feed, owner, monkeypatch):
    assert feed.post("/rounds", [{}] * 10_001).status_code == 413
    assert feed.post("/rounds", {"rounds": [{}] * 10_001}).status_code == 413
    monkeypatch.setattr(whole_rounds, "MAX_DERIVED_EVENTS", 16)
    assert (feed.post("/rounds", [month(1), month(2)]).status_code, count(owner)) == (413, 0)


def test_a_key_gives_the_first_answer_again(feed):
    key = {"Idempotency-Key": "k"}
    first, again = (feed.post("/rounds", whole(), headers=key) for _ in range(2))
    assert (again.json, again.headers["Idempotent-Replayed"]) == (first.json, "true")


def test_the_replay_and_the_evidence_say_that_the_round_was_rebuilt(
    feed, caller, pitbook, tmp_path
):
    operator = caller("operator")
    feed.post("/rounds", whole())
    operator.settle()
    told = [operator.get("/tables/T/rounds/7/replay", lang=lang).json for lang in ("en", "fr")]
    assert "rebuilt from its final hands. The order of dealing" in told[0]["steps"][0]["text"]
    own = operator.get("/tables/T/rounds/7/replay", player="p").json
    assert own["steps"][0]["text"] == told[0]["steps"][0]["text"]
    assert "reconstitué" in told[1]["steps"][0]["text"]
    pack = tmp_path / "pack.json"
    pack.write_bytes(operator.get("/tables/T/rounds/7/evidence").data)
    assert "round_rebuilt" in pack.read_text()
    key = tmp_path / "key.pem"
    key.write_text(pitbook("key").stdout)
    assert pitbook("verify", pack, "--key", key).returncode == 0


def test_rules_given_by_mistake_are_amended_and_each_round_keeps_its_dealer(feed, caller, rounds):
    ana, ben = caller("operator", name="ana"), caller("operator", name="ben")
    feed.post("/rounds", whole(box("AS KD", bets=[bet(paid="22")])))
    assert [finding["code"] for finding in rounds()["7"]["findings"]] == ["mispaid"]
    rules = {"rules": {"blackjack_pays": "6:5"}}
    change = {"op": "replace", "event": "opened#for-whole-rounds", "with": rules}
    proposed = ana.post("/amendments", {"table": "T", "reason": "6:5.", "changes": [change]})
    assert ben.post(f"/amendments/{proposed.json['id']}/approval").status_code == 200
    assert (rounds()["7"]["findings"], rounds()["7"]["dealer"]) == ([], "d-1")


def test_other_operators_seats_are_no_fault_at_a_table_that_is_not_shared(book, play, feed, rounds):
    play(Feed("E").open())
    seats = {"Seat3": seat(), "Seat1": seat("2S 9H 9D", "Hit")}
    assert feed.post("/rounds", game(seats=seats), format="evolution").status_code == 200
    assert standing(rounds()) == {"g-1": ("settled", [])}
    assert_sound(book)
