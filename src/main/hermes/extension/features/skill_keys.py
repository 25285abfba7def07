"""Asks the user for a key that a skill needs, and has Hermes save it in its `.env`. The model never sees it."""

from typing import Any

from ..client import Json
from ..feature import Feature
from ..probe import find
from ..questions import Questions


def install(feature: Feature) -> None:
    save = find("hermes_cli.config:save_env_value_secure")
    env_path = find("hermes_cli.config:get_env_path")
    set_callback = find("tools.skills_tool:set_secret_capture_callback")
    questions = Questions(feature)

    def capture(name: str, prompt: str, metadata: Json | None = None, **_: Any) -> Json:
        about = metadata or {}
        skill = about.get("skill_name")
        title = f'The skill "{skill}" needs a key' if skill else "A skill needs a key"
        lines = [prompt, about.get("help"), f"Hermes saves it in {env_path()}."]
        message = "\n".join(str(line) for line in lines if line)
        # A pasted key often brings a space with it.
        key = questions.ask_secret("secret", title=title, message=message, label=name, details=about).strip()
        return save(name, key) | {"skipped": False} if key else {"success": True, "skipped": True}

    set_callback(capture)
