"""The one error of this package."""


class OpsError(Exception):
    """Something could not be found, started or stopped. The message is one line for a person."""
