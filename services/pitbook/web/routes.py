"""How a capability declares its routes: marshmallow reads requests, and types describe answers."""

from collections.abc import Callable, Iterable
from functools import wraps
from typing import Any, NamedTuple, Protocol, cast

from flask import Request, current_app
from flask_smorest import Blueprint
from marshmallow import RAISE, Schema, ValidationError
from webargs.flaskparser import FlaskParser

from pitbook.errors import InvalidError
from pitbook.log.book import Book
from pitbook.web.bodies import View, read_body
from pitbook_domain.admission.body import read_json
from pitbook_domain.admission.shape import check_text
from pitbook_domain.errors import Fault, FieldError, quoted

API_PREFIX = "/api/v1"
MAX_DEPTH = 12
READING = ("GET", "HEAD")


class Decorator(Protocol):
    def __call__(self, view: View, /) -> View: ...


class Answer(NamedTuple):
    status: int
    shape: object
    files: tuple[str, ...]
    about: str


def current_book() -> Book:
    book: Book = current_app.extensions["book"]
    return book


def roles_for(method: str, named: Iterable[str]) -> tuple[str, ...]:
    """Who may use a route or a page: those that it names, and an auditor where compliance reads."""
    roles = tuple(named)
    is_audited = method.upper() in READING and "compliance" in roles and "auditor" not in roles
    return (*roles, "auditor") if is_audited else roles


def read_json_object() -> dict[str, Any]:
    """The body, whatever its Content-Type says. Fractions are `Decimal`; no body is `{}`."""
    body = read_body()
    value = read_json(body) if body.strip() else {}
    if not isinstance(value, dict):
        raise FieldError("The body must be a JSON object.")
    for field, item in value.items():
        check_text(field, None)
        check_text(item, quoted(field)[1:-1], MAX_DEPTH)
    return value


def faults_of(messages: Any, path: str = "", row: int | None = None) -> list[Fault]:
    """Marshmallow's nested messages as a flat list. An item of a list is a row, counted from 1."""
    if isinstance(messages, list):
        return [fault for message in messages for fault in faults_of(message, path, row)]
    if not isinstance(messages, dict):
        return [Fault(row, path or None, messages)]
    faults = []
    for key, inner in messages.items():
        if isinstance(key, int):
            faults += faults_of(inner, path, row or key + 1)
        else:
            name = "" if key == "_schema" else quoted(key)[1:-1]
            faults += faults_of(inner, ".".join(filter(None, (path, name))), row)
    return faults


class _Parser(FlaskParser):
    def load_json(self, req: Request, schema: Schema) -> Any:
        return read_json_object()

    def load_querystring(self, req: Request, schema: Schema) -> Any:
        query = super().load_querystring(req, schema)
        for name, values in req.args.lists():
            if len(set(values)) > 1 and name not in query.multiple_keys:
                raise FieldError("It is given more than once.", quoted(name)[1:-1])
        return query

    def handle_error(
        self, error: ValidationError, req: Request, schema: Schema, **_options: Any
    ) -> Any:
        faults = [f for messages in error.messages_dict.values() for f in faults_of(messages)]
        raise InvalidError(faults[0].with_place(), faults=faults)


class Routes:
    """One group of routes. Each view also needs `access.guard.allow`, or the app will not start."""

    def __init__(self, name: str, description: str, prefix: str = API_PREFIX) -> None:
        self.blueprint = Blueprint(name, __name__, url_prefix=prefix, description=description)
        self.blueprint.ARGUMENTS_PARSER = _Parser()
        # Gives JSON Schemas, by name, that the routes refer to and marshmallow does not know.
        self.components: Callable[[], dict[str, Any]] = dict

    def get(self, rule: str) -> Decorator:
        return cast(Decorator, self.blueprint.route(rule, methods=["GET"]))

    def post(self, rule: str) -> Decorator:
        return cast(Decorator, self.blueprint.route(rule, methods=["POST"]))

    def delete(self, rule: str) -> Decorator:
        return cast(Decorator, self.blueprint.route(rule, methods=["DELETE"]))

    def query(self, schema: type[Schema]) -> Decorator:
        """Pass the query's fields as keywords. A misspelt filter is refused, never ignored."""
        options = {"location": "query", "as_kwargs": True, "unknown": RAISE}
        return cast(Decorator, self.blueprint.arguments(schema(), **options))

    def body(self, schema: type[Schema]) -> Decorator:
        """Pass the JSON body's fields as keywords."""
        return cast(Decorator, self.blueprint.arguments(schema, as_kwargs=True))

    def answers(
        self, shape: object, status: int = 200, *, files: Iterable[str] = (), about: str = ""
    ) -> Decorator:
        """Describe one status's answer: its JSON's type, or None, and the media types of files.

        The view returns that type or a `Response`. With several statuses, `(answer, status)`.
        """
        declared = Answer(status, shape, tuple(files), about)

        def decorate(view: View) -> View:
            @wraps(view)
            def answer(*args: Any, **keywords: Any) -> Any:
                result = view(*args, **keywords)
                return (result, status) if isinstance(result, dict | list) else result

            vars(answer)["answers"] = (declared, *getattr(view, "answers", ()))
            return cast(View, answer)

        return decorate

    def doc(self, **openapi: Any) -> Decorator:
        """Add to the operation's OpenAPI object by hand."""
        return cast(Decorator, self.blueprint.doc(**openapi))
