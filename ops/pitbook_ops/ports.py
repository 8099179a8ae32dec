"""Checks a TCP port before anything is started on it."""

import errno
import socket

from pitbook_ops.errors import OpsError


def free_port(host: str, port: int = 0) -> int:
    """That port if it can be listened on; for 0, one that can."""
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    with socket.socket(family) as probe:
        probe.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        try:
            probe.bind((host, port))
        except OSError as error:
            if error.errno == errno.EADDRINUSE:
                raise OpsError(f"Port {port} is in use. Choose another with --port.") from error
            raise OpsError(f"Cannot listen on {host}, port {port}: {error.strerror}.") from error
        return int(probe.getsockname()[1])


def local_url(host: str, port: int) -> str:
    """Where this machine reaches a server that listens on `host`."""
    host = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(host, host)
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"
