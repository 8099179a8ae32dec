"""Runs a command, and prints the peak megabytes of its largest process.

A child starts with its parent's peak, so the parent must be as small as this script.
"""

import resource
import subprocess
import sys

if __name__ == "__main__":
    subprocess.run(sys.argv[1:], stdout=subprocess.DEVNULL, check=True)
    peak = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss
    print(peak // (2**20 if sys.platform == "darwin" else 2**10))
