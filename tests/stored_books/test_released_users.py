"""`users` holds a backup that the first release made, and what it showed for `Zoé` and `ZOÉ`."""

import json
from pathlib import Path

from pitbook.integrity.restore import plan_restore, restore
from pitbook.integrity.verifying import verify
from tests.console.reader import Reader, words
from tests.support.clients import AppCaller

FOLDER = Path(__file__).parent / "users"


def test_released_tokens_and_passwords_work_even_for_namesakes(app, book):
    with (FOLDER / "backup.zip").open("rb") as file:
        restore(book, "test", file, plan_restore(book.settings, file, []))
    shown = [json.loads(line) for line in (FOLDER / "shown.jsonl").read_bytes().splitlines()]
    assert [one["name"] for one in shown] == ["Zoé", "ZOÉ"]
    for one in shown:
        user = AppCaller(app, one["name"], (one["token"], one["password"]))
        assert user.post("/disputes", {}).status_code == 422
        assert f"Your account {user.name} " in words(Reader(app, user).get("/account"))
    assert verify(book).problems == []
