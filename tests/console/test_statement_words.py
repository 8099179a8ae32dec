import pytest
from flask import Flask

from pitbook.console.statements.words import say
from pitbook.files.errors import FileError
from pitbook.files.options import ReadOptions
from pitbook.files.reading import Reading
from pitbook.files.statement_rows import Scope, read_statement

HEADER = "table;round;amount;box;currency\n"


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("", "Le fichier est vide."),
        ("table;round;net\n", "Aucune de ces colonnes"),
        (HEADER + "T;1;\n", "Cette valeur manque."),
        (HEADER + "T;1;x\n", '"x" n’est pas un montant.'),
        (HEADER + "T;1;0,001\n", "trop de décimales pour la devise EUR"),
        (HEADER + "T;1;1E+03\n", "Le tableur a arrondi"),
        (HEADER + "T;1E+20;1\n", "Le tableur a arrondi"),
        (HEADER + "T;1;1;x\n", "nombre entier"),
        (HEADER + "T;1;1;1;x\n", "code de devise"),
    ],
)
def test_the_readers_usual_causes_are_put_in_french(tmp_path, text, said):
    path = tmp_path / "statement.csv"
    path.write_text(text)
    with pytest.raises(FileError) as refusal:
        list(read_statement(path, ReadOptions(), Scope(None, {"T": "EUR"}), Reading()))
    with Flask(__name__).test_request_context(headers={"Accept-Language": "fr"}):
        assert said in say(refusal.value)
