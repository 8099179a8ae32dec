"""What an OpenAPI document and a set of commands promise, and which promises a change breaks.

Both are flattened to facts, each a path of words. Callers rely on everything that is *offered*,
so none of it may go; they know nothing of new *demands*, so none may appear in an old place.
"""

from dataclasses import dataclass, field

METHODS = ("get", "post", "put", "patch", "delete")
CEILINGS = ("maximum", "exclusiveMaximum", "maxLength", "maxItems", "maxProperties")
FLOORS = ("minimum", "exclusiveMinimum", "minLength", "minItems", "minProperties")


@dataclass
class Promises:
    offers: set = field(default_factory=set)
    demands: dict = field(default_factory=dict)
    # The one type of value that a demand is about.
    about: dict = field(default_factory=dict)


def broken(old, new):
    """A line for each thing that worked with `old` and may not with `new`."""
    before, after = promises(old), promises(new)
    gone = before.offers - after.offers
    lines = [f"gone: {' '.join(fact)}" for fact in gone if fact[:-1] not in gone]
    for (*place, rule), value in after.demands.items():
        if is_of_a_new_type(before, place, after.about.get((*place, rule))):
            continue
        if tuple(place) in before.offers and stricter(
            rule, before.demands.get((*place, rule)), value
        ):
            lines.append(f"new: {' '.join(place)} {rule} {value}")
    return sorted(lines)


def is_of_a_new_type(before, place, kind):
    """Where only numbers were taken, a demand on text breaks no caller."""
    taken = [each for each in ("integer", "string") if (*place, f"as {each}") in before.offers]
    return kind == "string" and taken == ["integer"]


def stricter(rule, before, after):
    if before is None:
        return True
    if rule in CEILINGS:
        return after < before
    if rule in FLOORS:
        return after > before
    return not set(after) >= set(before) if rule == "enum" else after != before


def promises(interface):
    found = Promises()
    document = interface["openapi"]
    for path, item in document["paths"].items():
        for method in set(METHODS) & set(item):
            read_operation(found, document, (f"{method.upper()} {path}",), item, item[method])
    for name, command in interface["commands"].items():
        read_command(found, (f"pitbook {name}",), command)
    return found


def read_command(found, place, command):
    found.offers.add(place)
    for name, parameter in command.items():
        found.offers |= {(*place, name), *((*place, name, word) for word in parameter["words"])}
        if parameter["required"]:
            found.demands[*place, f"requires {name}"] = True


def read_operation(found, document, place, item, operation):
    found.offers.add(place)
    found.offers |= {(*place, f"for the role {role}") for role in operation.get("x-roles", ())}
    if "operationId" in operation:  # A generated client's function is named by it.
        found.offers.add((*place, f"called {operation['operationId']}"))
    for each in item.get("parameters", []) + operation.get("parameters", []):
        parameter = resolved(document, each)
        name = f"{parameter['in']}:{parameter['name']}"
        if parameter.get("required"):
            found.demands[*place, f"requires {name}"] = True
        Schemas(found, document, sent=True).read((*place, name), parameter.get("schema", {}))
    bodies = {"body": operation.get("requestBody", {}), **operation.get("responses", {})}
    for name, body in bodies.items():
        if body:
            found.offers.add((*place, name))
        for kind, content in resolved(document, body).get("content", {}).items():
            schemas = Schemas(found, document, sent=name == "body")
            schemas.read((*place, name, kind), content.get("schema", {}))


@dataclass
class Schemas:
    found: Promises
    document: dict
    sent: bool  # By the caller; otherwise it is answered.

    def read(self, place, schema, within=()):
        self.found.offers.add(place)
        if not isinstance(schema, dict) or schema.get("$ref") in within:
            return
        within += (schema["$ref"],) if "$ref" in schema else ()
        schema = resolved(self.document, schema)
        self.read_rules(place, schema)
        for name, inner in schema.get("properties", {}).items():
            self.read((*place, f".{name}"), inner, within)
        if "items" in schema:
            self.read((*place, "[]"), schema["items"], within)
        for inner in schema.get("allOf", []):
            self.read(place, inner, within)
        for inner in schema.get("anyOf", []) + schema.get("oneOf", []):
            self.read((*place, *self.label(inner)), inner, within)

    def label(self, choice):
        """An event is known by its `type` and `cage`, whatever its schema is called."""
        fields = resolved(self.document, choice).get("properties", {})
        tag = fields.get("type", fields.get("op", {})).get("enum", [])
        return [f"<{name}{' at a cage' * ('cage' in fields)}>" for name in tag]

    def read_rules(self, place, schema):
        kinds = schema.get("type", [])
        for kind in [kinds] if isinstance(kinds, str) else kinds:
            if self.sent or kind != "null":
                self.found.offers.add((*place, f"as {kind}"))
            else:
                self.found.demands[*place, "may be null"] = True
        for name in schema.get("required", []):
            if self.sent:
                self.found.demands[*place, f"requires {name}"] = True
            else:
                self.found.offers.add((*place, f".{name}", "always"))
        for rule in (*CEILINGS, *FLOORS, "enum", "pattern"):
            if self.sent and rule in schema:
                self.found.demands[*place, rule] = schema[rule]
        if self.sent and "enum" in schema and all(type(each) is str for each in schema["enum"]):
            self.found.about[*place, "enum"] = "string"


def resolved(document, node):
    while "$ref" in node:
        steps, node = node["$ref"].split("/")[1:], document
        for step in steps:
            node = node[step]
    return node
