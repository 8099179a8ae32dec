"""The sample casino's users."""

from pitbook.access.service import add_user, find_user, reset_user, user_of_token
from pitbook.access.users import User
from pitbook.demo.state import Login
from pitbook.log.book import Book
from pitbook.log.publishing import SHELL

# Two operators, since nobody approves their own amendment.
ROLES = {
    "operator": "operator",
    "supervisor": "operator",
    "cashier": "cashier",
    "compliance": "compliance",
    "admin": "admin",
    "feed": "feed",
}


def working_login(book: Book, name: str, noted: Login | None) -> Login:
    """The login that was noted or, if it no longer works, a new one."""
    if noted and user_of_token(book, noted.token):
        return noted
    with book.connection() as connection:
        is_known = find_user(connection, name) is not None
    if is_known:
        return Login(*reset_user(book, SHELL, name))
    return Login(*add_user(book, SHELL, name, [ROLES[name]]))


def user(book: Book, name: str) -> User:
    with book.connection() as connection:
        found = find_user(connection, name)
    assert found is not None, "the users are added before anything else"
    return found
