"""Which processes are alive."""

import psutil


def is_alive(pid):
    try:
        return psutil.Process(pid).status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


def family(pid):
    return [pid, *(child.pid for child in psutil.Process(pid).children(recursive=True))]


def survivors(pids):
    return [pid for pid in pids if is_alive(pid)]
