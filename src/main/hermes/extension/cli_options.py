"""Reads from the user's config what Hermes's CLI hands to its agent, and `hermes acp` does not."""

import os
from typing import Any

from .client import Json
from .probe import find, find_optional, takes

# The agent's options, by their keys under `provider_routing` and `checkpoints`.
ROUTING = {
    "only": "providers_allowed",
    "ignore": "providers_ignored",
    "order": "providers_order",
    "sort": "provider_sort",
    "require_parameters": "provider_require_parameters",
    "data_collection": "provider_data_collection",
}
CHECKPOINTS = {
    "enabled": "checkpoints_enabled",
    "max_snapshots": "checkpoint_max_snapshots",
    "max_total_size_mb": "checkpoint_max_total_size_mb",
    "max_file_size_mb": "checkpoint_max_file_size_mb",
}
NEEDED = ("enabled_toolsets", "disabled_toolsets", "max_iterations", "fallback_model")


def renamed(section: Any, names: dict[str, str]) -> Json:
    return {names[key]: section[key] for key in names if key in section} if isinstance(section, dict) else {}


class CliOptions:
    def __init__(self) -> None:
        self._build = find("run_agent:AIAgent.__init__", *NEEDED)
        self._load_config = find("hermes_cli.config:load_config")
        self._platform_tools = find("hermes_cli.tools_config:_get_platform_tools", "config", "platform")
        self._fallbacks = find("hermes_cli.fallback_config:get_fallback_chain")
        self._coding_tools = find_optional("agent.coding_context:coding_selection", "platform", "cwd", "config")

    def read(self, folder: str) -> Json:
        config = self._load_config()
        agent = config.get("agent") or {}
        checkpoints = config.get("checkpoints")
        max_turns = str(agent.get("max_turns"))
        options = {
            "enabled_toolsets": self._toolsets(config, folder),
            "disabled_toolsets": list(agent.get("disabled_toolsets") or []),
            "max_iterations": (int(max_turns) or None) if max_turns.isdecimal() else None,
            "fallback_model": self._fallbacks(config),
            "ephemeral_system_prompt": os.getenv("HERMES_EPHEMERAL_SYSTEM_PROMPT")
            or agent.get("system_prompt")
            or None,
            **renamed(config.get("provider_routing"), ROUTING),
            **renamed({"enabled": checkpoints} if isinstance(checkpoints, bool) else checkpoints, CHECKPOINTS),
        }
        return {name: value for name, value in options.items() if value is not None and takes(self._build, name)}

    def _toolsets(self, config: Json, folder: str) -> list[str]:
        # With `agent.coding_context: focus`, the CLI has fewer tools inside a project.
        focused = self._coding_tools(platform="cli", cwd=folder, config=config) if self._coding_tools else None
        return sorted(self._platform_tools(config, "cli")) if focused is None else focused
