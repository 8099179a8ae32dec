"""Lasting connections, and the API's processes that hold them."""

import socket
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


def test_a_process_with_less_of_the_machine_still_gets_its_share(service, processes):
    processes[0].nice(5)
    with ExitStack() as stack:
        for _ in range(60):
            connect(stack, service)
        assert min(map(held_by, processes)) >= 20


def test_a_stuck_process_keeps_nobody_waiting(service, processes):
    processes[0].suspend()
    with ExitStack() as stack:
        for _ in range(20):
            connect(stack, service)
        assert held_by(processes[1]) == 20
