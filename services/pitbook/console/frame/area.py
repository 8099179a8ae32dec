"""An area of the console: its pages, who may open each, and its entries in the menu."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from importlib import import_module
from pathlib import Path
from typing import Literal, TypeVar

from flask import Blueprint
from flask.typing import ResponseReturnValue

from pitbook.console.frame.confirming import after_buttons_question, asking_first
from pitbook.console.frame.once import acting_once
from pitbook.web.routes import roles_for

CONSOLE = Path(__file__).parent.parent
AREAS = (
    *("alerts", "amendments", "audit", "counts", "disputes", "entry", "floor", "months", "odds"),
    *("payouts", "players", "register", "remedies", "reports", "round", "search", "setup"),
    *("sign_in", "statements", "tables", "users", "webhooks"),
)

Section = Literal["pit", "cage", "oversight", "admin"]
View = Callable[..., ResponseReturnValue]
V = TypeVar("V", bound=View)


@dataclass(frozen=True)
class Page:
    # None where no sign-in is needed.
    roles: frozenset[str] | None
    # The page to show again, with the reason and what was typed, when this one is refused.
    back: View | None = None


@dataclass(frozen=True)
class MenuEntry:
    label: str
    endpoint: str
    icon: str
    section: Section
    order: int


class Area:
    def __init__(self, module: str) -> None:
        """`module` is the `__name__` of the area's `pages.py`; its folder names the area."""
        self.name = module.split(".")[-2]
        self.blueprint = Blueprint(self.name, module)
        self.pages: dict[str, Page] = {}
        self.entries: list[MenuEntry] = []

    def page(
        self, rule: str, *, roles: Iterable[str] | None, back: View | None = None
    ) -> Callable[[V], V]:
        """A page that is read. With `roles=None` anyone may open it."""
        return self._route("GET", rule, roles, back)

    def action(
        self, rule: str, *, roles: Iterable[str] | None, back: View | None = None, once: bool = True
    ) -> Callable[[V], V]:
        """A form's target. `back` is given those of the URL's parts that it has arguments for.

        It runs in one transaction, and once however often its form is sent. One whose refusal must
        leave a trace, as a wrong password does, says `once=False`.
        """
        return self._route("POST", rule, roles, back, once and roles is not None)

    def menu(self, label: str, view: View, *, icon: str, section: Section, order: int = 50) -> None:
        """Lists a page in the menu of those who may open it."""
        self.entries.append(MenuEntry(label, self._endpoint(view), icon, section, order))

    def _route(
        self,
        method: str,
        rule: str,
        roles: Iterable[str] | None,
        back: View | None,
        once: bool = False,
    ) -> Callable[[V], V]:
        def register(view: V) -> V:
            answer: View = view
            if method == "POST":
                answer = after_buttons_question(view)
                answer = asking_first(acting_once(answer) if once else answer)
            self.blueprint.add_url_rule(rule, view_func=answer, methods=[method])
            allowed = None if roles is None else frozenset(roles_for(method, roles))
            self.pages[self._endpoint(view)] = Page(allowed, back)
            return view

        return register

    def _endpoint(self, view: View) -> str:
        return f"console.{self.name}.{view.__name__}"


def load_areas() -> list[Area]:
    return [import_module(f"pitbook.console.{folder}.pages").area for folder in AREAS]
