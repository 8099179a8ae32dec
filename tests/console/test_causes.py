"""The catalogue of refusals keeps in step with the messages in the source."""

import ast
import re
from functools import cache
from itertools import product
from pathlib import Path
from string import Formatter

import pytest
from flask import Flask

import pitbook
import pitbook_domain
from pitbook.console.frame.causes import MESSAGES, holes, say_cause
from pitbook_domain.admission.shape import shape_event
from pitbook_domain.errors import FieldError
from tests.console.reader import Reader, words

SERVICES, DOMAIN = Path(pitbook.__file__).parent, Path(pitbook_domain.__file__).parent
PACKAGES = [DOMAIN] + [
    SERVICES / name
    for name in (
        *("access", "alerts", "amendments", "cashier", "compliance", "disputes", "evidence"),
        *("files", "ledger", "odds", "recording", "rounds", "web"),
    )
]
# What these refuse, they refuse to a program, a command or a programmer.
NOT_FOR_THE_CONSOLE = [
    *("api.py", "commands.py", "schemas.py", "access/guard.py", "admission/body.py"),
    *("files/dates.py", "files/event_rows.py", "files/writing.py", "recording/checking.py"),
    *("web/idempotency.py", "web/openapi.py", "web/routes.py"),
    "access/sign_ins.py",  # The sign-in page has its own words.
]
NO_REFUSALS = {
    # Parts of a report, of a statement's reading and of a command's advice.
    "Amendment {}: {}.",
    "Row {} gives a total of {}. The rows add up to {}.",
    "{} Give {}.",
    # What is wrong with Pitbook or its log, quoted as it is for whoever runs it.
    "A table's stream starts with table_opened, not {}.",
    "See the worker's log: {}.",
    "Table {} won {} by its rounds and count, but {} by the ledger. Run pitbook verify.",
    "{} has no column {}",
    "{}: among {}, some are not as sealed.",
    "{}: event {} is missing.",
}
HOLE = "{}"
FILL = {"id": "a", "type": "fill_received", "at": "2026-03-14T20:00:00Z", "table": "T", "amount": 1}
BET = FILL | {"type": "bet_placed", "round": "1"}
# msgspec words these, so they are checked by causing them.
OF_MSGSPEC = {
    "Expected text of length <= {limit:number}.": FILL | {"table": "T" * 65},
    "Expected text of length >= 1.": FILL | {"table": ""},
    "Expected a whole number <= {limit:number}.": BET | {"box": 1000},
    "Expected a whole number >= {limit:number}.": BET | {"box": 0},
    "Expected text, got `null`.": FILL | {"table": None},
    "There is no choice {choice}.": FILL | {"type": "chips_bought", "tender": "gold"},
}


def said(message, language="fr"):
    with Flask(__name__).test_request_context(headers={"Accept-Language": language}):
        return say_cause(message)


def spellings(node, scope):
    """Each text that an expression can give, with a hole for whatever is not written out."""
    match node:
        case ast.Constant(value=str(text)):
            return {text}
        case ast.JoinedStr(values=parts):
            texts = map("".join, product(*(spellings(part, scope) for part in parts)))
            return {re.sub(r"(\{\})+", HOLE, text) for text in texts}
        case ast.FormattedValue(value=value):
            return spellings(value, scope)
        case ast.IfExp(body=one, orelse=other):
            return spellings(one, scope) | spellings(other, scope)
        case ast.Name(id=name):
            if earlier := [
                value for value in scope.get(name, []) if value.end_lineno < node.lineno
            ]:
                return spellings(max(earlier, key=lambda value: value.lineno), scope)
    return {HOLE}


def variables(function):
    scope = {}
    for node in ast.walk(function):
        if isinstance(node, ast.Assign) and isinstance(node.targets[0], ast.Name):
            scope.setdefault(node.targets[0].id, []).append(node.value)
    return scope


def is_help(node):
    if isinstance(node, ast.Assign):
        return ast.unparse(node.targets[0]) == "HELP"
    return isinstance(node, ast.keyword) and node.arg in ("description", "metadata")


def texts_in(node, scope):
    """Every text but docstrings and help, each with whether it is what an error is given."""
    if is_help(node):
        return
    if isinstance(node, ast.FunctionDef):
        scope = variables(node)
    if isinstance(node, ast.Call) and re.search(r"(?<!Value)Error$", ast.unparse(node.func)):
        yield from ((text, True) for first in node.args[:1] for text in spellings(first, scope))
    if isinstance(node, ast.Constant | ast.JoinedStr):
        yield from ((text, False) for text in spellings(node, scope))
    elif not (isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)):
        for child in ast.iter_child_nodes(node):
            yield from texts_in(child, scope)


@cache
def sources():
    paths = (path for package in PACKAGES for path in package.rglob("*.py"))
    return [
        path.read_text("utf-8") for path in paths if not any(map(path.match, NOT_FOR_THE_CONSOLE))
    ]


def refusals_in(source):
    """In a module that refuses, any whole sentence may be a cause that is raised further on."""
    if not re.search(r"Error\(|Fault\(|_CAUSES|def why_not_", source):
        return set()
    texts = set(texts_in(ast.parse(source), {}))
    raised = {text for text, is_raised in texts if is_raised}
    sentences = {text for text, _ in texts if re.fullmatch(r"[A-Z{].* .*\.", text)}
    # One that stands inside another is a piece of it.
    whole = {text for text in sentences if not any(text in other for other in sentences - {text})}
    return {text for text in raised | whole if re.search("[a-z]{2}", text)}


def filled(template, values):
    return "".join(text + values.get(name, "") for text, name, *_ in Formatter().parse(template))


def outline(template):
    return filled(template, dict.fromkeys(holes(template), HOLE))


def test_every_refusal_has_its_french():
    refusals = {text for source in sources() for text in refusals_in(source)}
    assert sorted(refusals - set(map(outline, MESSAGES)) - NO_REFUSALS) == []


def test_every_entry_is_a_message_of_the_source():
    written = {text for source in sources() for text, _ in texts_in(ast.parse(source), {})}
    assert [t for t in MESSAGES if outline(t) not in written and t not in OF_MSGSPEC] == []


def test_a_refusal_is_found_however_it_is_put_together():
    source = """
def pay(bet):
    "Pays a bet."
    state = "held" if bet.is_held else "void"
    cause = f"Box {bet.box} is {state}."
    raise ConflictError(cause)
"""
    assert refusals_in(source) == {"Box {} is held.", "Box {} is void."}


def test_each_entry_answers_its_own_message_and_keeps_every_value():
    for template, french in MESSAGES.items():
        assert set(holes(french)) == set(holes(template)), template
        english = {name: str(70 + n) for n, name in enumerate(holes(template))}
        inner = [name for name, kind in holes(template).items() if kind == "message"]
        message = filled(template, english | dict.fromkeys(inner, "It is missing."))
        assert said(message) == french.format_map(
            english | dict.fromkeys(inner, "Cette valeur manque.")
        )


@pytest.mark.parametrize(("template", "event"), OF_MSGSPEC.items())
def test_the_complaints_of_msgspec_have_their_french(template, event):
    with pytest.raises(FieldError) as refusal:
        shape_event(event)
    assert said(refusal.value.message).startswith(MESSAGES[template].partition("{")[0])


@pytest.mark.parametrize(
    ("message", "french"),
    [
        ('There is no user "{name} %s or".', 'L’utilisateur "{name} %s or" n’existe pas.'),
        ('It could be column "box" or "or".', 'Il peut s’agir de la colonne "box" ou "or".'),
        ("A range has at most 1,000 days.", "Une période compte au plus 1\u202f000 journées."),
        (
            "dealer has already approved this amendment.",
            "Cette rectification a déjà été approuvée par dealer.",
        ),
        ('Change 2, amount: "-1" is negative.', 'Modification 2, montant\xa0: "-1" est négatif.'),
        (
            'Nothing was stored. row 1, chips: "-1" is negative.',
            'Rien n’a été enregistré. Ligne 1, jetons\xa0: "-1" est négatif.',
        ),
        (
            "Only 5.00 is due on box 1, not 7.50.",
            "Il ne reste dû que 5,00 sur la case 1, et non 7,50.",
        ),
        ("amount: Nobody foresaw this.", "amount: Nobody foresaw this."),
    ],
)
def test_values_are_carried_over_and_the_unknown_stays_english(message, french):
    assert said(message) == french
    assert said(message, "en") == message


def test_a_french_page_shows_a_refusal_in_french_and_markup_as_text(app, caller):
    operator = Reader(app, caller("operator"), language="fr")
    answer = operator.post("/disputes", table="<b>BJ</b>", round="1", claim="Mal payé")
    assert 400 <= answer.status_code < 500
    assert 'Le registre ne contient pas la table "<b>BJ</b>".' in words(answer)
    assert "The book" not in words(answer)
    assert "<b>BJ" not in answer.text
