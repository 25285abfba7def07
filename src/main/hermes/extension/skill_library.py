"""What a slash and a name mean to Hermes's CLI: a command of its own, or else a bundle, or else a skill."""

import threading
from dataclasses import dataclass
from typing import Any, Literal

from .probe import find, find_optional


@dataclass(frozen=True)
class Command:
    kind: Literal["terminal", "bundle", "skill"]
    description: str
    hint: str = ""


@dataclass(frozen=True)
class Expansion:
    """`message` is None if nothing could be loaded. `skipped` names the skills that were asked for and are missing."""

    message: str | None
    skipped: list[str]


class SkillLibrary:
    def __init__(self) -> None:
        skills, bundles = "agent.skill_commands:", "agent.skill_bundles:"
        self._scan_skills = find(skills + "scan_skill_commands")
        self._build_skill = find(skills + "build_skill_invocation_message", "task_id")
        self._split_stack = find(skills + "split_stacked_skill_commands")
        self._build_stack = find(skills + "build_stacked_skill_invocation_message", "task_id")
        self._scan_bundles = find(bundles + "scan_bundles")
        self._build_bundle = find(bundles + "build_bundle_invocation_message", "task_id")
        self._plugin_commands = find_optional("hermes_cli.plugins:get_plugin_commands") or dict
        self._built_in = {
            name: Command("terminal", command.description, command.args_hint)
            for command in find("hermes_cli.commands:COMMAND_REGISTRY")
            if not command.gateway_only
            for name in (command.name, *command.aliases)
        }
        # A scan empties the table from which Hermes builds a skill's message.
        self._lock = threading.RLock()
        self.commands = self._built_in

    def scan(self) -> None:
        """Reads the names and descriptions from disk. No skill is loaded, so none counts as used."""
        with self._lock:
            plugins = {name: Command("terminal", describe(info)) for name, info in self._plugin_commands().items()}
            bundles = {key[1:]: Command("bundle", describe(info)) for key, info in self._scan_bundles().items()}
            skills = {key[1:]: Command("skill", describe(info)) for key, info in self._scan_skills().items()}
            self.commands = skills | bundles | plugins | self._built_in

    def expand(self, typed: str, session_id: str) -> Expansion | None:
        """None for text that names no skill or bundle. It may ask for a skill's key, and run its inline shell."""
        word, *rest = typed.strip().split(maxsplit=1) or [""]
        key, instruction = word.lower(), "".join(rest)
        with self._lock:
            command = self.commands.get(key[1:]) if key.startswith("/") else None
            if command is None or command.kind == "terminal":
                return None
            if command.kind == "bundle":
                built = self._build_bundle(key, instruction, task_id=session_id)
            else:
                stacked, after_stack = self._split_stack(instruction)
                if not stacked:
                    return Expansion(self._build_skill(key, instruction, task_id=session_id), [])
                built = self._build_stack([key, *stacked], after_stack, task_id=session_id)
        return Expansion(built[0], built[2]) if built else Expansion(None, [])


def describe(info: dict[str, Any]) -> str:
    return " ".join(str(info.get("description") or "").split())
