"""Blackjack and its money as pure functions: no I/O, clock, SQL or framework."""

from pitbook_domain.forwarding import Forwarder
from pitbook_domain.moved import MOVED

Forwarder(MOVED).install()
