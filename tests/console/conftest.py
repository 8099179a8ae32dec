"""Each test has an app of its own. Sharing compiled templates saves compiling them each time."""

import pytest
from jinja2 import FileSystemBytecodeCache


@pytest.fixture
def app(app, tmp_path_factory):
    app.jinja_env.bytecode_cache = FileSystemBytecodeCache(str(tmp_path_factory.getbasetemp()))
    return app
