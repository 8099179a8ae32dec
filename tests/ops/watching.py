"""Waiting for processes to come and go."""

import time

import psutil


def eventually(condition, seconds=90):
    """The first true value of `condition`; the deadline only turns a hang into a failure."""
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, f"still not so after {seconds} s: {condition}"
        time.sleep(0.05)
    return value


def is_alive(pid):
    try:
        return psutil.Process(pid).status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


def family(pid):
    return [pid, *(child.pid for child in psutil.Process(pid).children(recursive=True))]


def survivors(pids):
    return [pid for pid in pids if is_alive(pid)]
