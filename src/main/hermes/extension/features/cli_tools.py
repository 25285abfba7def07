"""Builds a chat's agent with the tools and limits that the user's config gives the CLI, in place of ACP's fixed set."""

import threading
from copy import copy
from typing import Any

from ..cli_options import CliOptions
from ..client import Json
from ..feature import Feature
from ..probe import find, find_optional
from . import clarify


class BeforeFallback:
    """An agent that has fallen back, with the provider and the address that it was built with."""

    def __init__(self, agent: Any) -> None:
        self._agent = agent
        vars(self).update({name: agent._primary_runtime[name] for name in ("provider", "base_url", "api_mode")})

    def __getattr__(self, name: str) -> Any:
        return getattr(self._agent, name)


def install(feature: Feature) -> None:
    cli_options = CliOptions()
    # Subagents and Hermes's reviewers are agents too, and get what their makers give them.
    building = threading.local()
    resolved = threading.local()

    @feature.wrap("acp_adapter.session:SessionManager._make_agent", "cwd")
    def make_agent(original: Any, *args: Any, **options: Any) -> Any:
        building.folder = options["cwd"]
        try:
            return original(*args, **options)
        finally:
            vars(building).clear()

    @feature.wrap("hermes_cli.runtime_provider:resolve_runtime_provider")
    def resolve(original: Any, *args: Any, **options: Any) -> Json:
        runtime: Json = original(*args, **options)
        resolved.runtime = runtime
        return runtime

    @feature.wrap("run_agent:AIAgent.__init__")
    def build(original: Any, *args: Any, **options: Any) -> None:
        if (folder := vars(building).pop("folder", None)) is not None:
            feature.guarded(add_cli_options)(options, folder)
        original(*args, **options)

    def add_cli_options(options: Json, folder: str) -> None:
        options.update(options_in(folder, cli_options))
        runtime = vars(resolved).get("runtime", {})
        # A pool brings its own addresses and keys, so it must be the one that this agent's came from.
        if runtime.get("credential_pool") and all(
            runtime.get(key) == options.get(key) for key in ("base_url", "api_key")
        ):
            options["credential_pool"] = runtime["credential_pool"]

    @feature.wrap("acp_adapter.session:SessionManager._persist", "state")
    def persist(original: Any, manager: Any, state: Any, *args: Any, **options: Any) -> Any:
        """Hermes would store the fallback's address with the chat's own model, and load the chat so for good."""
        if getattr(state.agent, "_fallback_activated", False):
            state = copy(state)
            feature.guarded(lambda: setattr(state, "agent", BeforeFallback(state.agent)))()
        return original(manager, state, *args, **options)

    apply_terminal_settings()


def options_in(folder: str, cli_options: CliOptions) -> Json:
    options = cli_options.read(folder)
    # Only the CLI can ask before each click and key press. Anywhere else Hermes allows them all.
    options["disabled_toolsets"].append("computer_use")
    if not clarify.is_on():
        options["disabled_toolsets"].append("clarify")
    return options


def apply_terminal_settings() -> None:
    """Under ACP, 0.18 passes over `terminal` in config.yaml, and so runs here what the CLI runs in a container."""
    apply = find_optional("hermes_cli.config:apply_terminal_config_to_env", "config", "override")
    written = find("hermes_cli.config:read_raw_config")().get("terminal")
    if apply and isinstance(written, dict):
        # A default must not replace what `.env` says, such as its container. The chat has a folder of its own.
        loaded = find("hermes_cli.config:load_config")()["terminal"]
        apply(config={"terminal": {key: loaded.get(key) for key in written if key != "cwd"}}, override=True)
