"""Runs Hermes's own `main()`, and adds the features at the moment that its ACP server gets a connection."""

import os
import sys
from contextlib import suppress
from importlib import import_module
from typing import Any

from .client import Client, Json, Proceed
from .feature import Feature
from .probe import Missing, find, locate


def run(features: list[str]) -> int | None:
    sys.argv[0] = "hermes"
    # First, because it applies `-p` before anything reads HERMES_HOME.
    hermes_main = find("hermes_cli.main:main")
    acp: Any = import_module("acp")
    serve = acp.run_agent

    def serve_extended(server: Any, *args: Any, **options: Any) -> Any:
        """By now Hermes has loaded `.env` and its plugins."""
        on_connect = server.on_connect

        def connected(connection: Any) -> None:
            on_connect(connection)
            extend(server, Client(connection), features)

        # A viewer of the gateway still has the old classes, so every probe would pass and no patch would count.
        if type(server).__name__ == "HermesACPAgent":
            server.on_connect = connected
        keep_input_private()
        return serve(server, *args, **options)

    acp.run_agent = serve_extended
    return hermes_main()


def keep_input_private() -> None:
    """Leaves ACP's input to `sys.stdin`, and gives the programs that Hermes starts an empty one to inherit.

    Hermes starts some with no input of their own, and they could take our messages. On Windows, Git Bash waits for
    ever on a pipe that another process is reading, and Hermes's first command or file tool with it.
    """
    sys.stdin = os.fdopen(os.dup(0), encoding="utf-8", errors="replace")
    with open(os.devnull, "rb") as empty:
        os.dup2(empty.fileno(), 0)


def extend(server: Any, client: Client, modules: list[str]) -> None:
    import_registry_without_writing()
    features = [install(Feature(module.rpartition(".")[2], server, client), module) for module in modules]

    async def greet(params: Json, proceed: Proceed) -> Json:
        answer = await proceed(params)
        listed = {feature.name: feature.why_off for feature in features}
        return answer | {"_meta": answer.get("_meta", {}) | {"petasos": {"features": listed}}}

    client.intercept("initialize", greet)


def import_registry_without_writing() -> None:
    """From 0.19, importing Hermes's tools settles the abandoned subagents of every chat in state.db. A spare agent
    must change no rows, and `reports` has that done when a chat is loaded.
    """
    with suppress(Exception):
        module, name = locate("tools.async_delegation:restore_undelivered_completions")
        restore = getattr(module, name)
        setattr(module, name, lambda *_args, **_options: 0)
        try:
            import_module("tools.process_registry")
        finally:
            setattr(module, name, restore)


def install(feature: Feature, module: str) -> Feature:
    try:
        import_module(module).install(feature)
    except Missing as missing:
        feature.why_off = str(missing)
    except Exception as error:
        feature.why_off = f"It could not be set up: {error!r}"
    return feature
