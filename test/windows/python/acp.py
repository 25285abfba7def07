"""Hands the connection to the stand-in, which is a Node program."""

import os
import subprocess
import sys


def run_agent(server: object) -> int:
    if "STAND_IN_PROBES" in os.environ:
        # As Hermes tries Git Bash: the program gets no standard input of its own, and waits for the one it inherits.
        subprocess.run([sys.executable, "-c", "import sys; sys.stdin.read()"], capture_output=True)
    extended = {"STAND_IN_EXTENDED": "1"} if "petasos.main" in sys.modules else {}
    command = [os.environ["STAND_IN_NODE"], os.environ["STAND_IN_SCRIPT"], *sys.argv[1:]]
    return subprocess.call(command, stdin=sys.stdin, stdout=sys.stdout, stderr=sys.stderr, env=os.environ | extended)
