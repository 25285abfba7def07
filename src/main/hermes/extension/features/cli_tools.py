"""Builds a chat's agent with the tools and limits that the user's config gives the CLI, in place of ACP's fixed set."""

import os
import threading
from typing import Any

from ..cli_options import CliOptions
from ..client import Json
from ..feature import Feature
from ..probe import find, find_optional
from . import clarify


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
        options.update(cli_options.read(folder))
        if not clarify.is_on():
            options["disabled_toolsets"].append("clarify")
        runtime = vars(resolved).get("runtime", {})
        # A pool brings its own addresses and keys, so it must be the one that this agent's came from.
        if runtime.get("credential_pool") and all(
            runtime.get(key) == options.get(key) for key in ("base_url", "api_key")
        ):
            options["credential_pool"] = runtime["credential_pool"]

    apply_terminal_settings()
    # Only with this does Hermes offer `cronjob`. A command prefix may have dropped it.
    os.environ["HERMES_INTERACTIVE"] = "1"


def apply_terminal_settings() -> None:
    """Under ACP, 0.18 passes over `terminal` in config.yaml, and so runs here what the CLI runs in a container."""
    apply = find_optional("hermes_cli.config:apply_terminal_config_to_env", "env")
    if apply and find("hermes_cli.config:read_raw_config")().get("terminal"):
        # The chat has a folder of its own.
        os.environ.update({name: value for name, value in apply(env={}).items() if name != "TERMINAL_CWD"})
