"""Where a webhook may go. An admin's URL must not become a way into the casino's own network."""

import socket
from collections.abc import Callable, Sequence
from ipaddress import IPv4Address, IPv4Network, IPv6Address, IPv6Network, ip_address, ip_network
from typing import NamedTuple
from urllib.parse import urlsplit

from pitbook.errors import InvalidError
from pitbook.settings import Settings
from pitbook_domain.errors import Message, quoted

MAX_URL_LENGTH = 2000

Network = IPv4Network | IPv6Network
LookUp = Callable[[str], Sequence[str]]

_PORTS = {"http": 80, "https": 443}
# A gateway turns the last 32 bits of these into an IPv4 address.
_NAT64 = IPv6Network("64:ff9b::/96")
# Some versions of Python take it for public.
_PROTOCOL_USE = IPv4Network("192.0.0.0/24")


class Target(NamedTuple):
    is_tls: bool
    host: str
    port: int
    # With its query.
    path: str


def target_of(url: str) -> Target:
    try:
        parts = urlsplit(url)
        port = _PORTS[parts.scheme] if parts.port is None else parts.port
        is_plain = url.isascii() and url.isprintable() and " " not in url and "\\" not in url
        if parts.scheme in _PORTS and parts.hostname and port and is_plain:
            if "@" in parts.netloc:
                raise InvalidError(Message("Leave the user and password out of the URL."), "url")
            path = (parts.path or "/") + (f"?{parts.query}" if parts.query else "")
            if len(url) <= MAX_URL_LENGTH:
                return Target(parts.scheme == "https", parts.hostname, port, path)
    except (KeyError, ValueError):
        pass
    advice = Message("Give a URL such as https://wallet.example/pitbook, in ASCII with no spaces.")
    raise InvalidError(advice, "url")


def allowed_networks(settings: Settings) -> list[Network]:
    listed = settings.text("webhook_networks").replace(",", " ").split()
    try:
        return [ip_network(each) for each in listed]
    except ValueError:
        raise settings.refusal("webhook_networks", "Give networks such as 10.2.0.0/16.") from None


def look_up(host: str) -> list[str]:
    found = socket.getaddrinfo(host, None, type=socket.SOCK_STREAM)
    return list(dict.fromkeys(str(address[0]) for *_, address in found))


def checked_addresses(
    host: str, allowed: Sequence[Network], look_up: LookUp = look_up
) -> list[str]:
    """The host's addresses, if all may be used. Connect to these, and never to the name again."""
    try:
        addresses = list(look_up(host))
    except (OSError, UnicodeError):
        addresses = []
    if not addresses:
        raise InvalidError(Message("The host {host} was not found.", host=quoted(host)), "url")
    for address in addresses:
        meant = _meant_by(ip_address(address))
        if not _is_public(meant) and not any(meant in network for network in allowed):
            cause = Message(
                "{address} is not a public address. To allow it, list its network in "
                "PITBOOK_WEBHOOK_NETWORKS.",
                address=address,
            )
            raise InvalidError(cause, "url")
    return addresses


def _meant_by(address: IPv4Address | IPv6Address) -> IPv4Address | IPv6Address:
    if isinstance(address, IPv4Address):
        return address
    if address in _NAT64:
        return IPv4Address(address.packed[-4:])
    return address.ipv4_mapped or address.sixtofour or address


def _is_public(address: IPv4Address | IPv6Address) -> bool:
    if address.is_multicast or address.is_reserved or address in _PROTOCOL_USE:
        return False
    return address.is_global and not (isinstance(address, IPv6Address) and address.is_site_local)
