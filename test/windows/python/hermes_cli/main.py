from types import SimpleNamespace

import acp


def main() -> int:
    return acp.run_agent(SimpleNamespace(on_connect=None))
