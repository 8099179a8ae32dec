"""A table is queried only in its owner's folder. Other folders call that folder's functions.

Backup, restore and the shadow replay take tables by variable, whatever they hold, and so pass.
"""

import ast
import re
from pathlib import Path

import pytest

import pitbook
from pitbook_migrations.tables import TABLES_OF

SOURCE = Path(pitbook.__file__).parent
OWNERS = {table: folder for folder, tables in TABLES_OF.items() for table in tables.split()}

_NAME = r'(?:public\.)?"?(\w+)"?'
_AFTER_KEYWORD = re.compile(
    r"\b(?:FROM|JOIN|INTO|UPDATE|USING|TABLE|LOCK|COPY|TRUNCATE|ANALYZE|VACUUM)\s+(?:ONLY\s+)?"
    rf"(?=({_NAME}(?:\s+(?:AS\s+)?[a-z_]+)?(?:,\s*{_NAME}(?:\s+(?:AS\s+)?[a-z_]+)?)*))"
)
_TAKE_A_TABLE = {"copy_rows", "sync_rows", "Identifier"}


def tables_named(source):
    """Each line that names a table, in SQL or to a function that writes SQL for it."""
    if "\nimport sqlite3\n" in source:
        return  # `audit` keeps tables of its own in a scratch file.
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.Constant) and isinstance(node.value, str):
            listed = [each for m in _AFTER_KEYWORD.finditer(node.value) for each in m[1].split(",")]
            names = [re.search(_NAME, each)[1] for each in listed]
        elif isinstance(node, ast.Call) and ast.unparse(node.func).split(".")[-1] in _TAKE_A_TABLE:
            names = [each.value for each in node.args if isinstance(each, ast.Constant)]
        else:
            continue
        yield from ((node.lineno, name) for name in names if name in OWNERS)


def test_only_its_owner_queries_a_table():
    strays = {
        f"{file.relative_to(SOURCE)}:{line} queries {table}, which is {OWNERS[table]}'s"
        for file in SOURCE.rglob("*.py")
        for line, table in tables_named(file.read_text())
        if not file.is_relative_to(SOURCE / OWNERS[table])
    }
    assert not strays, "\n".join(["", *sorted(strays)])


def test_every_table_of_the_schema_has_one_owner(owner):
    query = "SELECT table_name FROM information_schema.tables WHERE table_schema = 'public'"
    listed = " ".join(TABLES_OF.values()).split()
    assert sorted(listed) == sorted(name for (name,) in owner.execute(query))
    assert all((SOURCE / folder).is_dir() for folder in TABLES_OF)


@pytest.mark.parametrize(
    ("source", "tables"),
    [
        ('"SELECT 1 FROM events e JOIN\\n rounds USING (stream)"', {"events", "rounds"}),
        ('"SELECT 1 FROM bets AS b, rounds r, public.tables"', {"bets", "rounds", "tables"}),
        ('f"SELECT {columns} FROM (SELECT * FROM seals) s WHERE {where}"', {"seals"}),
        ('"INSERT INTO users VALUES (1); UPDATE secrets SET a = 1"', {"users", "secrets"}),
        ('"LOCK TABLE streams"', {"streams"}),
        ('copy_rows(connection, "transfers", columns, rows)', {"transfers"}),
        ('sql.Identifier("alerts")', {"alerts"}),
        ('"SELECT rounds, events FROM sums WHERE bets > 0"', set()),
        ('"It is made from events."', set()),
    ],
)
def test_a_table_is_found_however_it_is_named(source, tables):
    assert {table for _, table in tables_named(source)} == tables
