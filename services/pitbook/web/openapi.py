"""The OpenAPI document, and a page to read and try it that needs no network."""

from collections.abc import Sequence
from functools import cache
from http import HTTPStatus
from importlib.metadata import version
from importlib.resources import files

from flask import Flask, Response, jsonify, request, send_from_directory
from flask_smorest import Api

from pitbook.web.idempotency import HEADER, MAX_KEY_LENGTH
from pitbook.web.json_schemas import FILE, JsonSchema, describe
from pitbook.web.problems import PROBLEM_TYPE, Problem
from pitbook.web.routes import API_PREFIX, Answer, Routes, roles_for

_ABOUT = "A casino's book of record for blackjack. Amounts are decimal text in the major unit."
# Every address is relative, since a proxy may strip a prefix of the path and not say so.
_PAGE = """<!doctype html>
<html lang="en"><meta charset="utf-8"><title>Pitbook API</title>
<meta name="viewport" content="width=device-width, initial-scale=1">
<link rel="icon" href="data:,"><link rel="stylesheet" href="{folder}swagger-ui.css">
<div id="api"></div>
<script src="{folder}swagger-ui-bundle.js"></script><script src="{folder}start.js"></script></html>
"""
_START = """const root = new URL("..", document.currentScript.src).href;
fetch(root + "openapi.json").then(answer => answer.json()).then(spec => SwaggerUIBundle({
  spec: {...spec, servers: [{url: root.slice(0, -1)}]},
  dom_id: "#api", validatorUrl: null, defaultModelsExpandDepth: 0,
}));"""
_PAGE_POLICY = "default-src 'self'; img-src 'self' data:; style-src 'self' 'unsafe-inline'"
_PROBLEM = {
    "description": "The request is refused. `errors` names each row and field.",
    "content": {PROBLEM_TYPE: {"schema": {"$ref": "#/components/schemas/Problem"}}},
}
_KEY = {
    "name": HEADER,
    "in": "header",
    "description": "A repeat of the same request with the same key gets the first answer.",
    "schema": {"type": "string", "minLength": 1, "maxLength": MAX_KEY_LENGTH},
}


def install(app: Flask, groups: Sequence[Routes]) -> None:
    """Register the routes, `/openapi.json` and `/docs`."""
    app.config.update(API_TITLE="Pitbook", API_VERSION=version("pitbook"), OPENAPI_VERSION="3.1.0")
    api = Api(app, spec_kwargs={"info": {"description": _ABOUT}})
    api.spec.components.security_scheme("token", {"type": "http", "scheme": "bearer"})
    for routes in groups:
        api.register_blueprint(routes.blueprint)
    # Errors are problems, not flask-smorest's own kind.
    app.error_handler_spec.clear()
    document = cache(lambda: _document(app, api, groups))
    app.add_url_rule("/openapi.json", "openapi", lambda: jsonify(document() | _servers()))
    app.add_url_rule("/docs", "docs", _docs_page, strict_slashes=False)
    app.add_url_rule("/docs/<name>", "docs_asset", _docs_asset)


def _document(app: Flask, api: Api, groups: Sequence[Routes]) -> JsonSchema:
    document: JsonSchema = api.spec.to_dict()
    components = document["components"]
    components["responses"] = {"Problem": _PROBLEM}
    components["schemas"].pop("Error", None)
    components["schemas"].pop("PaginationMetadata", None)
    for routes in groups:
        components["schemas"].update(routes.components())
    answers = [a for view in app.view_functions.values() for a in getattr(view, "answers", ())]
    shapes = [Problem, *(answer.shape for answer in answers if answer.shape)]
    schemas, named = describe(shapes)
    if taken := named.keys() & components["schemas"].keys():
        raise TypeError(f"A request and an answer are both called {min(taken)}. Rename one.")
    components["schemas"].update(named)
    schema_of = dict(zip(shapes, schemas, strict=True))
    for rule in app.url_map.iter_rules():
        path = document["paths"].get(api.flask_plugin.flaskpath2openapi(rule.rule), {})
        view = app.view_functions[rule.endpoint]
        for method in {name.lower() for name in rule.methods or ()} & path.keys():
            operation = path[method]
            operation["operationId"] = view.__name__
            operation["responses"] = {
                str(answer.status): _response(answer, schema_of.get(answer.shape))
                for answer in getattr(view, "answers", ())
            } | {"default": {"$ref": "#/components/responses/Problem"}}
            _wrap_array_body(operation.get("requestBody", {}).get("content", {}))
            if rule.rule.startswith(API_PREFIX):
                _add_access(operation, method, roles_for(method, getattr(view, "roles", ())))
    return document


def _response(answer: Answer, schema: JsonSchema | None) -> JsonSchema:
    content = {"application/json": {"schema": schema}} if schema else {}
    for media_type in answer.files:
        is_text = media_type == "text/plain"
        content.setdefault(media_type, {"schema": {"type": "string"} if is_text else FILE})
    return {"description": answer.about or HTTPStatus(answer.status).phrase, "content": content}


def _wrap_array_body(content: JsonSchema) -> None:
    """It means the same, but from a bare array among several kinds of body openapi-python-client
    writes `isinstance(body, list[Row])`, which fails whichever kind is sent."""
    json = content.get("application/json", {})
    if len(content) > 1 and json.get("schema", {}).get("type") == "array":
        content["application/json"] = json | {"schema": {"allOf": [json["schema"]]}}


def _add_access(operation: JsonSchema, method: str, roles: Sequence[str]) -> None:
    operation["security"] = [{"token": []}]
    operation["x-roles"] = list(roles)
    told = operation.get("description", "")
    operation["description"] = f"{told}\n\nRoles: {', '.join(roles)}.".strip()
    if method == "post":
        operation.setdefault("parameters", []).append(_KEY)


def _servers() -> JsonSchema:
    return {"servers": [{"url": request.script_root}]} if request.script_root else {}


def _docs_page() -> Response:
    page = _PAGE.format(folder="" if request.path.endswith("/") else "docs/")
    return Response(page, headers={"Content-Security-Policy": _PAGE_POLICY})


def _docs_asset(name: str) -> Response:
    if name == "start.js":
        return Response(_START, mimetype="text/javascript")
    return send_from_directory(str(files("flask_swagger_ui") / "dist"), name)
