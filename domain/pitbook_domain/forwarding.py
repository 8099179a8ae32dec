"""Keeps a moved name importable from its old place, as the same object and with no warning.

Type checkers do not see these names, so Pitbook's own code cannot use them by mistake.
"""

import sys
from collections.abc import Mapping, Sequence
from functools import partial
from importlib import import_module
from importlib.abc import Loader, MetaPathFinder
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from types import ModuleType

_NOTHING = object()


class Forwarder(MetaPathFinder, Loader):
    def __init__(self, moved: Mapping[str, str]) -> None:
        self._modules = {old: new for old, new in moved.items() if ":" not in old}
        self._names: dict[str, dict[str, str]] = {}
        for old in moved.keys() - self._modules.keys():
            module, name = old.split(":")
            self._names.setdefault(module, {})[name] = moved[old]

    def install(self) -> None:
        sys.meta_path.insert(0, self)

    def find_spec(
        self, fullname: str, path: Sequence[str] | None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        if not self._has_rows(fullname):
            return None
        spec = PathFinder.find_spec(fullname, path)
        # A folder that holds only a stale __pycache__ is found too, with no origin.
        if spec is not None and spec.origin is not None:
            if fullname in self._names:
                spec.loader = _WithOldNames(fullname, spec.origin, self)
            return spec
        if (new := self._new_module(fullname)) and fullname not in self._names:
            import_module(new)  # What a moved package never held fails here.
        return ModuleSpec(fullname, self, is_package=True)

    def exec_module(self, module: ModuleType) -> None:
        vars(module)["__getattr__"] = partial(self._look_up, module)

    def _has_rows(self, module: str) -> bool:
        is_above_one = any(old.startswith(f"{module}.") for old in (*self._names, *self._modules))
        return module in self._names or is_above_one or self._new_module(module) is not None

    def _new_module(self, module: str) -> str | None:
        old = module
        while old and old not in self._modules:
            old = old.rpartition(".")[0]
        return self._modules[old] + module.removeprefix(old) if old else None

    def _look_up(self, module: ModuleType, name: str) -> object:
        names, new = self._names.get(module.__name__, {}), self._new_module(module.__name__)
        if name in names:
            home, _, new_name = names[name].partition(":")
            return getattr(import_module(home), new_name or name)
        if name == "__all__" and (names or new):  # For `from old import *`.
            held = vars(import_module(new) if new else module)
            own = [each for each in held if not isinstance(held[each], ModuleType)]
            return [each for each in (*own, *names) if not each.startswith("_")]
        if new and not name.startswith("__"):
            found = getattr(import_module(new), name, _NOTHING)
            # A package's own modules have old names too, and are imported by those.
            if found is not _NOTHING and not isinstance(found, ModuleType):
                return found
        raise AttributeError(f"module {module.__name__!r} has no attribute {name!r}")


class _WithOldNames(SourceFileLoader):
    """Loads a module that is still there, though some of its names have left."""

    def __init__(self, fullname: str, path: str, forwarder: Forwarder) -> None:
        super().__init__(fullname, path)
        self._forwarder = forwarder

    def exec_module(self, module: ModuleType) -> None:
        super().exec_module(module)
        self._forwarder.exec_module(module)
