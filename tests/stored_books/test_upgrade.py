"""A data folder of the first release, and its backup, under today's code."""

import gzip
import json
import shutil
from contextlib import closing
from decimal import Decimal
from hashlib import sha256
from itertools import islice
from pathlib import Path

import pytest
from alembic import command
from alembic.config import Config

from pitbook import wiring
from pitbook.app import make_app
from pitbook.integrity.file_check import check_file
from pitbook.integrity.keyring import read_public_keys
from pitbook.integrity.restore import plan_restore, restore
from pitbook.integrity.verifying import verify
from pitbook.log.book import Book
from pitbook.log.database import connect
from pitbook.log.migrating import migrate
from pitbook.settings import Settings
from tests.stored_books.make import DAY, user
from tests.support.clients import AppCaller
from tests.support.feed import Feed

FOLDERS = sorted(Path(__file__).parent.glob("420ac18-*"))
RELEASED_SCHEMA = "0011"

pytestmark = pytest.mark.parametrize("folder", FOLDERS, ids=lambda folder: folder.name)


def unzipped(path):
    return gzip.decompress(path.read_bytes()).decode()


def keys_of(folder):
    return read_public_keys((folder / "key.pem").read_text())


def load_as_released(folder, url):
    with connect(url) as owner:
        owner.execute("DROP OWNED BY pitbook_service; DROP SCHEMA public CASCADE")
        owner.execute("CREATE SCHEMA public; GRANT USAGE ON SCHEMA public TO PUBLIC")
        config = Config()
        config.set_main_option("script_location", "pitbook_migrations:")
        config.attributes["connection"] = connect(url)  # Alembic closes it.
        command.upgrade(config, RELEASED_SCHEMA)
        owner.execute("DELETE FROM cookie_secret")
        owner.execute(unzipped(folder / "rows.sql.gz"))


@pytest.fixture(params=["data folder", "backup"])
def upgraded(request, folder, book, tmp_path):
    """The released book in this test's database, with nothing done but what `up` does."""
    data, url = tmp_path / "released", book.settings.database_url
    shutil.copytree(folder / "data", data)
    settings = Settings.load(data).but(database_url=url)
    with closing(Book(settings, wiring.projectors)) as released:
        if request.param == "backup":
            with (folder / "book.zip").open("rb") as file:
                restore(released, "test", file, plan_restore(settings, file, keys_of(folder)))
        else:
            load_as_released(folder, url)
            migrate(url)
        yield released


def reader_of(folder, book):
    """A user of the released book, with the token that it gave them."""
    token = json.loads(unzipped(folder / "answers.json.gz"))["token"]
    reader = AppCaller(make_app(book), "reader", (token, None))
    reader.settle()
    return reader


def differences(was, now, place):
    """An object may gain members. Nothing else may change."""
    if isinstance(was, dict) and isinstance(now, dict):
        for name, value in was.items():
            yield from differences(value, now.get(name, "(missing)"), f"{place} {name}")
    elif isinstance(was, list) and isinstance(now, list) and len(was) == len(now):
        for number, pair in enumerate(zip(was, now, strict=True)):
            yield from differences(*pair, f"{place} {number}")
    elif was != now or type(was) is not type(now):
        yield f"{place}: {str(was)[:200]!r} became {str(now)[:200]!r}"


def answer_like(released, answer):
    if isinstance(released, str):
        return answer.text
    if list(released) == ["sha256"]:
        return {"sha256": sha256(answer.data).hexdigest()}
    return json.loads(answer.data)


def as_corrected(path, released, now):
    """The first release took a refund for a run of luck. A band is now moved by just that much."""
    if path.startswith("/wins"):
        for was, win in zip(released["items"], now["items"], strict=True):
            if "remedies" in win:
                del was["deviations"]
                for end in ("band_low", "band_high"):
                    was[end] = str(Decimal(was[end]) + Decimal(win["remedies"]))
    return released


def test_it_verifies_and_gives_the_same_answers(folder, upgraded):
    reader = reader_of(folder, upgraded)
    found = verify(upgraded)
    assert (found.problems, found.divergences, found.unprojected) == ([], [], 0)
    answers = json.loads(unzipped(folder / "answers.json.gz"))["answers"]
    assert len(answers) > 150
    changed = []
    # The audit log first, since a download adds to it.
    for path, released in reversed(answers.items()):
        now = answer_like(released, reader.get(path))
        changed += islice(differences(as_corrected(path, released, now), now, path), 1)
    assert not changed, "\n".join(changed)


def test_play_goes_on_at_the_scale_that_each_table_was_stored_with(folder, upgraded):
    reader, cashier = reader_of(folder, upgraded), user(upgraded, "carl", "cashier")
    for table, currency in (("HUF-1", "HUF"), ("RSD-1", "RSD")):
        before = reader.get(f"/tables/{table}/rounds/paid").json
        cents = before["bets"][0]["staked"].removeprefix("1000")
        assert cents == (".00" if (currency == "HUF") == folder.name.endswith("2.18") else "")
        feed = Feed(table, "2026-03-15T20:00:00Z")
        feed.count = 1000
        reader.send(feed.open(currency) + feed.round("new", bet="1000.00", paid="2000"))
        # The end of a round that the released version held and refunded.
        reader.send(feed.finish("unended", "7D 9C 5H"))
        reader.settle()
        for round, amount in (("new", "500"), ("short", "200")):
            asked = {"table": table, "round": round, "box": 1, "amount": amount}
            paid = cashier.post("/payouts", asked | {"reference": f"{table}-{round}"})
            assert (paid.status_code, paid.json.get("due")) == (201, f"0{cents}"), paid.text
        reader.settle()
        (bet,) = reader.get(f"/tables/{table}/rounds/new").json["bets"]
        assert (bet["staked"], bet["owed"]) == (f"1000{cents}", f"2500{cents}")
        assert reader.get(f"/tables/{table}/rounds/paid").json == before

    # A new table has the currency's own decimals, whatever the old ones have.
    reader.send((feed := Feed("HUF-3")).open("HUF") + feed.round("1", bet="0.50"))
    reader.settle()
    assert reader.get("/tables/HUF-3/rounds/1").json["bets"][0]["owed"] == "1.25"
    assert reader.post(f"/reports/daily/{DAY}").status_code < 300
    found = verify(upgraded)
    assert (found.problems, found.divergences) == ([], [])


def test_its_packs_still_check_and_a_new_pack_says_the_same(folder, upgraded, tmp_path):
    reader = reader_of(folder, upgraded)
    for path in sorted(folder.glob("evidence-*")):
        dispute = path.stem.removeprefix("evidence-")
        new = tmp_path / path.name
        new.write_bytes(reader.get(f"/disputes/{dispute}/evidence", format=path.suffix[1:]).data)
        released, today = (check_file(each, keys_of(folder))[1:] for each in (path, new))
        assert "comes out the same" in released[0]
        assert today == released
    new.write_bytes(reader.get("/tables/RSD-2/rounds/1/evidence").data)
    assert "is owed 2500" in check_file(new, keys_of(folder))[1].replace(",", "")
