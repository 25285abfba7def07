"""Lists skills as `hermes skills list` does. No skill is loaded, so none counts as used or runs its inline shell."""

from contextlib import suppress
from pathlib import Path
from typing import Any

from probe import find, find_optional
from side_script import Refusal


def skill_folders() -> dict[str, Path]:
    """By name. Hermes's own list has no paths. Of two skills with one name it takes the first, as this does."""
    parse = find("agent.skill_utils:parse_frontmatter")
    suits_system = find("agent.skill_utils:skill_matches_platform")
    longest_name = find("tools.skills_tool:MAX_NAME_LENGTH")
    folders: dict[str, Path] = {}
    for root in find("agent.skill_utils:get_all_skills_dirs")():
        for path in find("agent.skill_utils:iter_skill_index_files")(root, "SKILL.md"):
            # Hermes does not list a skill that it cannot read.
            with suppress(OSError, UnicodeDecodeError):
                fields, _ = parse(path.read_text(encoding="utf-8"))
                if suits_system(fields):
                    folders.setdefault(str(fields.get("name", path.parent.name))[:longest_name], path.parent)
    return folders


def list_skills() -> list[dict[str, Any]]:
    folders = skill_folders()
    disabled = find("agent.skill_utils:get_disabled_skill_names")()
    own_command = find("hermes_cli.commands:resolve_command")
    commands = {
        skill["name"]: command
        for command, skill in find("agent.skill_commands:scan_skill_commands")().items()
        if not own_command(command[1:])
    }
    return [
        {
            "name": skill["name"],
            "description": " ".join(str(skill["description"]).split()),
            "category": skill["category"] or None,
            "isOn": skill["name"] not in disabled,
            "command": commands.get(skill["name"]),
            "folder": folders.get(skill["name"]),
        }
        for skill in find("tools.skills_tool:_find_all_skills", "skip_disabled")(skip_disabled=True)
    ]


def check_switchable() -> None:
    """Refuses where Hermes's own `save_config` would leave the list of disabled skills as it is."""
    is_managed = find_optional("hermes_cli.config:is_managed")
    if is_managed and is_managed():
        raise Refusal(find("hermes_cli.config:format_managed_message")("change config.yaml"))
    is_pinned = find_optional("hermes_cli.managed_scope:is_key_managed")
    if is_pinned and is_pinned("skills.disabled"):
        raise Refusal("an administrator has set skills.disabled for this computer.")


def answer(request: str) -> object:
    return list_skills() if request == "list" else check_switchable()
