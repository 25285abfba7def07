"""Asks the user for the sudo password. Hermes keeps it in memory, and forgets one that sudo turns down."""

from contextvars import ContextVar
from typing import Any

from ..feature import Feature
from ..probe import find
from ..questions import Questions


def install(feature: Feature) -> None:
    set_callback = find("tools.terminal_tool:set_sudo_password_callback")
    questions = Questions(feature)
    about_to_run: ContextVar[str] = ContextVar("about_to_run", default="")

    def ask() -> str:
        command = about_to_run.get()
        message = f"It is needed to run:\n{command}"
        return questions.ask_secret(
            "sudo", title="Your sudo password", message=message, label="Password", details={"command": command}
        )

    @feature.wrap("tools.terminal_tool:_transform_sudo_command", "command")
    def prepare(original: Any, command: str, *args: Any, **options: Any) -> Any:
        """The callback belongs to a thread, and this runs on that of every command, a subagent's too."""
        about_to_run.set(command)
        set_callback(ask)
        return original(command, *args, **options)
