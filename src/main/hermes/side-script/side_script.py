"""Runs one script of ours in Hermes's Python, and writes its outcome as the last line of standard output.

Only this file is on the command line. The script and its request, which may hold a key, arrive on standard input.
"""

import json
import os
import sys
import traceback
from types import ModuleType
from typing import Any


class Refusal(Exception):
    """Hermes declined to do what was asked. The message is its reason, and is shown to the user."""


def load(name: str, source: str) -> ModuleType:
    module = sys.modules[name] = ModuleType(name)
    exec(compile(source, f"<{name}>", "exec"), vars(module))
    return module


def outcome_of(task: dict[str, Any]) -> dict[str, Any]:
    probe = load("probe", task["probe"])
    try:
        return {"type": "answer", "answer": load("petasos_script", task["script"]).answer(task["request"])}
    except Refusal as refusal:
        return {"type": "refused", "reason": str(refusal)}
    except probe.Missing as missing:
        return {"type": "missing", "reason": str(missing)}
    except Exception as error:
        traceback.print_exc()
        return {"type": "failed", "reason": str(error) or type(error).__name__}


def main() -> None:
    task = json.loads(sys.stdin.buffer.read())
    # From here on, what Hermes or a program that it starts prints goes to standard error.
    with os.fdopen(os.dup(1), "w") as output:
        os.dup2(2, 1)
        sys.modules["side_script"] = sys.modules[__name__]
        output.write(f"\n{json.dumps(outcome_of(task), default=str)}\n")


if __name__ == "__main__":
    main()
