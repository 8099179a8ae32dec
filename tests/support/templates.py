"""Each test has an app of its own, and compiling the console's templates for each is slow."""

from jinja2 import BytecodeCache


class InMemory(BytecodeCache):
    def __init__(self):
        self._compiled = {}

    def load_bytecode(self, bucket):
        bucket.code = self._compiled.get((bucket.key, bucket.checksum))

    def dump_bytecode(self, bucket):
        self._compiled[bucket.key, bucket.checksum] = bucket.code


COMPILED_TEMPLATES = InMemory()
