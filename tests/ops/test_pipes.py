"""Commands as real processes in a shell's pipeline."""

import json
import os
import signal
import subprocess

from pitbook.settings import Settings
from tests.support.service import run_command, run_process


def test_a_command_in_this_process_does_what_a_real_one_does(tmp_path):
    settings = Settings(tmp_path)
    play = run_process(settings, "simulate", "--rounds", 30, "--error-rate", 0.2).stdout
    real, here = (
        run(settings, "audit", "-", "--json", input=play) for run in (run_process, run_command)
    )
    assert (here.returncode, here.stdout, here.stderr) == (1, real.stdout, real.stderr)
    assert (real.returncode, len([*map(json.loads, real.stdout.splitlines())])) == (1, 30)


def test_a_reader_that_has_had_enough_ends_the_command_quietly(tmp_path):
    reading, writing = os.pipe()
    os.close(reading)
    pipes = {"capture_output": False, "stdout": writing, "stderr": subprocess.PIPE}
    done = run_process(Settings(tmp_path), "simulate", **pipes)
    os.close(writing)
    assert (done.returncode, done.stderr) == (128 + signal.SIGPIPE, "")
