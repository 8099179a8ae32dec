"""No release may break a program that was written against an earlier one's Python."""

import sys
from importlib import import_module, invalidate_caches
from shutil import rmtree

import pytest

from pitbook_domain.forwarding import Forwarder
from pitbook_domain.moved import MOVED
from tests.ops.offered import broken, find, snapshot
from tests.ops.release import snapshots


def test_every_released_name_still_takes_the_same_calls():
    assert snapshots("python")
    lines = [line for released in snapshots("python") for line in broken(released)]
    assert not lines, "\n".join(lines)


def test_every_row_of_the_moved_names_leads_somewhere():
    for old, new in MOVED.items():
        if ":" in old:
            assert find(old) is find(new if ":" in new else f"{new}:{old.split(':')[1]}")
        else:
            assert import_module(old).__name__ == old
            assert import_module(new).__name__ == new


@pytest.fixture
def release(tmp_path, monkeypatch):
    """`release(files, moved)` installs the package `till`, in place of the last."""
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setattr(sys, "dont_write_bytecode", True)
    monkeypatch.setattr(sys, "meta_path", list(sys.meta_path))

    def forget():
        rmtree(tmp_path / "till", ignore_errors=True)
        for name in [name for name in sys.modules if name.partition(".")[0] == "till"]:
            del sys.modules[name]

    def install(files, moved=None):
        forget()
        for name, source in {"__init__.py": "", **files}.items():
            (tmp_path / "till" / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / "till" / name).write_text(source)
        invalidate_caches()
        Forwarder(moved or {}).install()

    yield install
    forget()


CASH = """
import enum, typing, msgspec
from dataclasses import dataclass
LIMIT = 5
def pay(box, amount, tender="cash", *, note=None): ...
def total(*amounts): ...
class TillError(Exception): ...
class ShortError(TillError): ...
class Tender(enum.Enum):
    CASH = "cash"
class Pair(typing.NamedTuple):
    owed: int
    paid: int
class Slip(msgspec.Struct):
    number: int
    kind: str
class Answer(typing.TypedDict):
    due: str
@dataclass
class Chip:
    colour: str
    worth: int
class Drawer:
    def __init__(self):
        self.opener = 0
    def count(self, twice=False): ...
    @property
    def closer(self): ...
"""


def after_changing(release, old, new):
    release({"cash.py": CASH})
    before = snapshot(["till"], bool)
    assert old in CASH
    release({"cash.py": CASH.replace(old, new)})
    return broken(before)


@pytest.mark.parametrize(
    ("old", "new", "told"),
    [
        ("LIMIT", "CEILING", "LIMIT is gone"),
        ("def pay(", "def give(", "pay is gone"),
        ("def total(*amounts): ...", "total = 3", "total can no longer be called"),
        ("*amounts", "amounts=()", "no longer takes any number of amounts"),
        ("box, amount", "amount, box", "no longer takes box in place 1"),
        ("box, amount", "seat, amount", "no longer takes box"),
        ("box, amount,", "box, /, amount,", "no longer takes box"),
        ('tender="cash", *,', '*, tender="cash",', "no longer takes tender in place 3"),
        ('tender="cash"', "tender", "now requires tender"),
        ('tender="cash"', 'tender="card"', "defaults tender to 'card', not 'cash'"),
        ("note=None", "note=None, by", "now requires by"),
        ("ShortError(TillError)", "ShortError(Exception)", "is no longer a till.cash:TillError"),
        ('CASH = "cash"', 'CASH = "notes"', "Tender.CASH value 'notes', not 'cash'"),
        ("    paid: int", "    paid: int\n    due: int = 0", "Pair unpacks as"),
        ("number: int\n    kind: str", "kind: str\n    number: int", "number in place 1"),
        ("due: str", "owing: str", "Answer.due is gone"),
        ("Answer(typing.TypedDict)", "Answer(msgspec.Struct)", "is no longer a builtins:dict"),
        ("    worth: int", "    worth: int\n    mint: str", "Chip now requires mint"),
        ("self.opener", "self.first", "Drawer.opener is gone"),
        ("def count", "def tally", "Drawer.count is gone"),
        ("twice=False", "", "Drawer.count no longer takes twice"),
        ("    @property\n", "", "Drawer.closer has become a method"),
    ],
)
def test_a_break_is_named(release, old, new, told):
    assert any(told in line for line in after_changing(release, old, new))


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("LIMIT = 5", "LIMIT = FLOOR = 5"),
        ('"cash", *,', '"cash", by=None, *, day=None,'),
        ("box, amount,", "box, amount=0,"),
        ("*, note", "note"),
        ("    worth: int", "    worth: int\n    mint: str = ''"),
        ("        self.opener = 0", "        ...\n    @property\n    def opener(self): ..."),
    ],
)
def test_an_addition_breaks_nothing(release, old, new):
    assert after_changing(release, old, new) == []


def test_a_moved_module_breaks_only_without_its_row(release):
    release({"cash.py": CASH})
    before = snapshot(["till"], bool)
    release({"cage.py": CASH})
    assert len(broken(before)) == len(before) == 11
    release({"cage.py": CASH}, {"till.cash": "till.cage"})
    assert broken(before) == []


@pytest.mark.parametrize(
    ("old", "moved", "left"),
    [
        ("till.cash", {"till.cash:pay": "till.cage.desk"}, {"cash.py": "LIMIT = 5"}),
        ("till.cash", {"till.cash:pay": "till.cage.desk:give"}, {}),
        ("till.cash", {"till.cash": "till.cage.desk"}, {}),
        ("till.cash", {"till.cash": "till.cage", "till.cash:pay": "till.cage.desk"}, {}),
        ("till.cash.desk", {"till.cash": "till.cage"}, {}),
        ("till.cash.desk", {"till.cash": "till.cage"}, {"cash/__pycache__/desk.pyc": ""}),
        ("till.cash.desk", {"till.cash.desk:pay": "till.cage.desk"}, {}),
    ],
)
@pytest.mark.parametrize(
    "program",
    [
        "from {old} import pay",
        "from {old} import *",
        "import {old}; pay = {old}.pay",
        "from {package} import {module}; pay = {module}.pay",
    ],
)
def test_a_moved_name_is_the_same_object_however_it_is_imported(release, old, moved, left, program):
    release({"cage/__init__.py": "", "cage/desk.py": "def pay(): ...\ngive = pay", **left}, moved)
    package, _, module = old.rpartition(".")
    names = {}
    exec(program.format(old=old, package=package, module=module), names)
    assert names["pay"] is find("till.cage.desk:pay")


@pytest.mark.parametrize("program", ["from till.cash import nothing", "import till.cash.nothing"])
def test_what_never_existed_is_still_missing(release, program):
    release({"cage/__init__.py": ""}, {"till.cash": "till.cage"})
    with pytest.raises(ImportError, match="nothing"):
        exec(program, {})
