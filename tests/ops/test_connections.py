"""Lasting connections, and the API's processes that hold them."""

import socket
import time
from contextlib import ExitStack

import psutil
import pytest

from tests.support.service import until

REQUEST = b"GET /healthz HTTP/1.1\r\nHost: pitbook\r\n\r\n"


@pytest.fixture
def book_settings():
    return {"api_processes": "2"}


@pytest.fixture
def processes(service):
    """Both of them, once each has answered while the other was stopped."""
    api = psutil.Process(service.start("api").pid("api"))
    until(lambda: len(api.children()) == 2)
    for stopped in api.children():
        stopped.suspend()
        with ExitStack() as stack:
            connect(stack, service)
        stopped.resume()
    return api.children()


def connect(stack, service):
    connection = stack.enter_context(socket.create_connection(("127.0.0.1", service.port), 60))
    connection.sendall(REQUEST)
    assert connection.recv(4096).startswith(b"HTTP/1.1 200")


def held_by(process):
    return sum(each.status == psutil.CONN_ESTABLISHED for each in process.net_connections("tcp"))


def test_a_stuck_process_keeps_nobody_waiting_and_later_takes_up_its_share(service, processes):
    stuck, other = processes
    with ExitStack() as stack:
        stuck.suspend()
        for _ in range(150):
            connect(stack, service)
        assert held_by(other) == 150
        stuck.resume()
        time.sleep(0.5)  # The other has stopped giving way for a moment.
        for _ in range(100):
            connect(stack, service)
        # By chance alone it would get about half.
        assert held_by(stuck) >= 75
