"""The Python that a release offers to programs, and which of it today's code would break.

Griffe lists what the release's modules define. Both sides are then described by real import, so a
name that was moved through `pitbook_domain.moved` counts as there.
"""

import dataclasses
import dis
import enum
import inspect
import json
import re
import sys
import typing
from importlib import import_module
from inspect import Parameter

OFFERED = re.compile(
    r"pitbook_domain(\..+)?"
    r"|pitbook\.(app|cli|errors|settings|wiring|log|files)(\..+)?"
    r"|pitbook\..+\.(service|queries)"
)
# A program that catches, unpacks or compares a value relies on these.
PLAIN_BASES = (dict, tuple, str, int, enum.Enum, Exception, ValueError, LookupError)
BY_PLACE = ("POSITIONAL_ONLY", "POSITIONAL_OR_KEYWORD")
BY_NAME = ("POSITIONAL_OR_KEYWORD", "KEYWORD_ONLY")
REQUIRED, SOME_DEFAULT = "required", "..."


def snapshot(packages=("pitbook_domain", "pitbook"), is_offered=OFFERED.fullmatch):
    """A description of each offered name, by "module:name"."""
    found = {path: find(path) for package in packages for path in _paths(package, is_offered)}
    found = {path: each for path, each in found.items() if not isinstance(each, typing.TypeVar)}
    classes = {path: each for path, each in found.items() if _is_class(each)}
    described = {path: describe(each) for path, each in found.items()}
    for path, each in classes.items():
        bases = [other for other, base in classes.items() if base in each.__mro__[1:]]
        plain = [base for base in PLAIN_BASES if base in each.__mro__]
        described[path]["bases"] = bases + [f"{b.__module__}:{b.__name__}" for b in plain]
    return json.loads(json.dumps(described))


def _paths(package, is_offered):
    import griffe

    modules = [griffe.load(package, allow_inspection=False)]
    for module in modules:
        for name, member in module.members.items():
            if member.is_alias:
                is_own = module.is_init_module and member.target_path.startswith(f"{module.path}.")
            elif member.is_module:
                modules.append(member)
                continue
            else:
                is_own = True
            if is_own and is_offered(module.path) and not name.startswith("_"):
                yield f"{module.path}:{name}"


def find(path):
    module, name = path.split(":")
    return getattr(import_module(module), name)


def _is_class(value):
    return inspect.isclass(value) and typing.get_origin(value) is None


def describe(value):
    if _is_class(value):
        return _describe_class(value)
    if inspect.isroutine(value) or hasattr(value, "__wrapped__"):
        return {"parameters": _parameters(value)}
    return {}


def _describe_class(cls):
    if issubclass(cls, enum.Enum):
        members = {name: {"value": repr(each.value)} for name, each in cls.__members__.items()}
        return {"members": _members(cls) | members}
    described = {"members": _members(cls), "parameters": _parameters(cls)}
    if hasattr(cls, "_fields"):
        described["unpacks as"] = list(cls._fields)
    return described


def _members(cls):
    """Methods and attributes, those that only `__init__` sets too."""
    members = {}
    for base in reversed(cls.__mro__):
        if base.__module__.partition(".")[0] in (*sys.stdlib_module_names, "msgspec"):
            continue
        members |= {name: {} for name in (*inspect.get_annotations(base), *_set_by_init(base))}
        for name, member in vars(base).items():
            is_method = inspect.isfunction(member) or isinstance(member, classmethod | staticmethod)
            if not is_method:
                members[name] = {}
            elif parameters := _parameters(getattr(cls, name)):
                # `self` is not the caller's to give.
                members[name] = {"parameters": parameters[inspect.isfunction(member) :]}
            else:
                members[name] = {"parameters": []}
    protocols = ("__call__", "__iter__", "__len__", "__getitem__", "__contains__", "__enter__")
    return {name: each for name, each in members.items() if name[0] != "_" or name in protocols}


def _set_by_init(cls):
    init = vars(cls).get("__init__")
    if dataclasses.is_dataclass(cls) or not inspect.isfunction(init):
        return []
    return [step.argval for step in dis.get_instructions(init) if step.opname == "STORE_ATTR"]


def _parameters(function):
    """Each as [name, kind, default]; None where Python cannot tell, as for an exception."""
    try:
        parameters = inspect.signature(function).parameters.values()
    except ValueError:
        return None
    made = _made_defaults(function)
    return [[each.name, each.kind.name, _default(each, made)] for each in parameters]


def _made_defaults(function):
    """A struct's signature does not show a default that a factory makes."""
    names, defaults = (
        getattr(function, f"__struct_{part}__", ()) for part in ("fields", "defaults")
    )
    given = zip(reversed(names), reversed(defaults), strict=False)
    return {name: default.factory() for name, default in given if hasattr(default, "factory")}


def _default(parameter, made):
    value = made.get(parameter.name, parameter.default)
    if value is Parameter.empty:
        return SOME_DEFAULT if parameter.kind.name.startswith("VAR_") else REQUIRED
    return repr(value) if type(value) in (str, int, float, bool) else SOME_DEFAULT


def broken(released):
    """A line for each use of the snapshot's names that no longer works."""
    lines = []
    for path, before in released.items():
        try:
            value = find(path)
        except (ImportError, AttributeError) as error:
            lines.append(f"{path} is gone ({error})")
            continue
        lines += [f"{path}{change}" for change in _changes(before, describe(value))]
        lines += [
            f"{path} is no longer a {base}"
            for base in before.get("bases", ())
            if not _descends(value, base)
        ]
    return lines


def _descends(value, base):
    try:
        return find(base) in getattr(value, "__mro__", ())
    except (ImportError, AttributeError):
        return True  # The base has a line of its own.


def _changes(before, after):
    if "members" in before and "members" not in after:
        yield " is no longer a class"
        return
    for fact in ("value", "unpacks as"):
        if fact in before and before[fact] != after.get(fact):
            yield f" {fact} {after.get(fact)}, not {before[fact]}"
    if "parameters" in before and "parameters" not in after:
        yield " can no longer be called"
    elif before.get("parameters") is not None and after["parameters"] is not None:
        yield from _changed_parameters(before["parameters"], after["parameters"])
    for name, member in before.get("members", {}).items():
        if name not in after["members"]:
            yield f".{name} is gone"
        elif "parameters" in after["members"][name] and "parameters" not in member:
            yield f".{name} has become a method"
        else:
            yield from (f".{name}{change}" for change in _changes(member, after["members"][name]))


def _changed_parameters(before, after):
    places = [each for each in after if each[1] in BY_PLACE]
    names = {each[0]: each for each in after if each[1] in BY_NAME}
    kinds = {each[1] for each in after}
    given = []
    for place, (name, kind, default) in enumerate(before):
        if kind.startswith("VAR_"):
            if kind not in kinds:
                yield f" no longer takes any number of {name}"
            continue
        now = names.get(name) if kind in BY_NAME else next(iter(places[place:]), None)
        given.append(now)
        if now is None:
            yield f" no longer takes {name}"
        elif kind in BY_PLACE and places[place : place + 1] != [now]:
            yield f" no longer takes {name} in place {place + 1}"
        elif default != REQUIRED and now[2] == REQUIRED:
            yield f" now requires {name}"
        elif default not in (REQUIRED, SOME_DEFAULT, now[2]):
            yield f" defaults {name} to {now[2]}, not {default}"
    yield from (f" now requires {e[0]}" for e in after if e[2] == REQUIRED and e not in given)
