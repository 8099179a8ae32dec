import pytest

from tests.services.compliance.conftest import amend, issue, officer  # noqa: F401


@pytest.fixture
def cashier(caller):
    return caller("cashier")
