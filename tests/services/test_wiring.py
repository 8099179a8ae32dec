import subprocess
import sys
from importlib import import_module
from pathlib import Path

import pytest

from pitbook import wiring

KINDS = [
    ("api", "routes"),
    ("tasks", "JOBS"),
    ("projection", "PROJECTORS"),
    ("projection", "FOLLOWERS"),
]


@pytest.mark.parametrize(("file", "name"), KINDS)
def test_every_part_that_is_written_is_in_the_table(file, name):
    root = Path(wiring.__file__).parent.parent
    paths = (path.relative_to(root).with_suffix("") for path in root.glob(f"pitbook/**/{file}.py"))
    modules = [import_module(".".join(path.parts)) for path in paths]
    written = {id(getattr(module, name)) for module in modules if hasattr(module, name)}
    assert written == set(map(id, wiring.listed(f"{file}:{name}")))


def test_a_part_that_is_misspelt_in_its_file_stops_the_wiring(monkeypatch):
    monkeypatch.delattr("pitbook.disputes.projection.PROJECTORS")
    with pytest.raises(AttributeError, match=r"disputes\.projection.*PROJECTORS"):
        wiring.projectors()


def test_a_part_that_is_misspelt_when_asked_for_is_refused():
    with pytest.raises(LookupError, match=r"No capability offers tasks:JOB"):
        wiring.listed("tasks:JOB")


def test_a_program_still_finds_a_value_that_the_table_does_not_list():
    assert len(list(wiring.offered("schemas", "LedgerQuery"))) == 1
    assert list(wiring.offered("tasks", "CHORES")) == []


def test_every_projector_and_follower_has_a_name_that_outlasts_a_change_to_its_tables():
    followers = [one for some in wiring.offered("projection", "FOLLOWERS") for one in some]
    names = [each.name for each in (*wiring.projectors(), *followers)]
    assert "" not in names
    assert len(set(names)) == len(names)


def test_the_table_imports_no_capability_until_it_is_asked():
    code = "import sys, pitbook.wiring; print(*sys.modules)"
    loaded = subprocess.run(
        [sys.executable, "-c", code], capture_output=True, text=True, check=True
    )
    capabilities = {f"pitbook.{name}" for name in wiring.CAPABILITIES}
    assert capabilities & set(loaded.stdout.split()) == {"pitbook.log"}
