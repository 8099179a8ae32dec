"""A user's own password and token."""

from pitbook.access import attempts, second_factor
from pitbook.access.credentials import (
    MAX_PASSWORD_LENGTH,
    as_compared,
    hash_password,
    hash_token,
    is_password,
    new_token,
)
from pitbook.access.events import PasswordChanged, SignInFailed, TokenReplaced
from pitbook.access.service import end_sign_ins, locked_user
from pitbook.access.users import User, name_key
from pitbook.errors import ForbiddenError, InvalidError
from pitbook.log.book import Book
from pitbook.log.database import Connection
from pitbook.log.publishing import publish_event
from pitbook_domain.errors import Message

MIN_PASSWORD_LENGTH = 12
_MIN_DIFFERENT_CHARACTERS = 5


def change_password(
    book: Book, user: User, current: str, new: str, address: str, ticket: str = ""
) -> str | None:
    """Ends every sign-in but that of `ticket`.

    A token that an admin was shown ends too, and the one that replaces it is returned.
    """
    needs_code = user.has_second_factor or second_factor.is_required(book.settings, user)
    if user.is_provisional and needs_code and not ticket:
        # Or a reset would give an admin a full token, with no code asked for.
        raise ForbiddenError(
            Message("Change this password in the console, with your second factor.")
        )
    _check_new(user, as_compared(current), as_compared(new))
    checked = check_password(book, user, current, address)
    new_hash = hash_password(new)
    with book.transaction() as connection:
        user = _still_holding(connection, user, checked)
        query = "UPDATE secrets SET password_hash = %s WHERE name = %s"
        connection.execute(query, (new_hash, user.name))
        end_sign_ins(connection, user.name, ticket)
        token = _give_token(connection, user) if user.is_provisional else None
        publish_event(book, user.name, PasswordChanged(user.name))
    return token


def check_password(book: Book, user: User, password: str, address: str) -> str | None:
    """Gives the hash that it matched. A wrong guess counts as a failed sign-in."""
    attempts.count(book, attempts.at_password(user.name))
    with book.connection() as connection:
        password_hash = password_hash_of(connection, user)
    if not is_password(password, password_hash):
        publish_event(book, user.name, SignInFailed(user.name, address))
        raise _wrong_password()
    with book.connection() as connection:
        attempts.clear(connection, attempts.at_password(user.name))
    return password_hash


def replace_token(book: Book, user: User, checked: str | None) -> str:
    """`checked` is what `check_password` gave."""
    with book.transaction() as connection:
        token = _give_token(connection, _still_holding(connection, user, checked))
        publish_event(book, user.name, TokenReplaced(user.name))
    return token


def password_hash_of(connection: Connection, user: User | None) -> str | None:
    if user is None or not user.has_access:
        return None
    query = "SELECT password_hash FROM secrets WHERE name = %s"
    row = connection.execute(query, (user.name,)).fetchone()
    return row[0] if row else None


def _check_new(user: User, current: str, new: str) -> None:
    if not MIN_PASSWORD_LENGTH <= len(new) <= MAX_PASSWORD_LENGTH or not new.isprintable():
        cause = Message(
            "A password has {least} to {most:,} printable characters.",
            least=MIN_PASSWORD_LENGTH,
            most=MAX_PASSWORD_LENGTH,
        )
    elif new == current:
        cause = Message("The new password is the same as the current one.")
    elif len(set(name_key(new).replace(name_key(user.name), ""))) < _MIN_DIFFERENT_CHARACTERS:
        cause = Message("That password is too easy to guess. Try a few unrelated words.")
    else:
        return
    raise InvalidError(cause, "new")


def _still_holding(connection: Connection, user: User, checked: str | None) -> User:
    """Hashing is slow and holds no lock, so an admin may have reset the user meanwhile."""
    user = locked_user(connection, user.name)
    if password_hash_of(connection, user) != checked:
        raise _wrong_password()
    return user


def _give_token(connection: Connection, user: User) -> str:
    token = new_token()
    query = "UPDATE secrets SET token_hash = %s WHERE name = %s"
    connection.execute(query, (hash_token(token), user.name))
    return token


def _wrong_password() -> InvalidError:
    return InvalidError(Message("The current password is wrong."), "current")
