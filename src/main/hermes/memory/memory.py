"""Reads and changes Hermes's two stores of memory, through the class that its own memory tool uses."""

import re
from contextlib import suppress
from typing import Any

from probe import find, find_optional
from side_script import Refusal

FILES = {"memory": "MEMORY.md", "user": "USER.md"}
SWITCHES = {"memory": "memory_enabled", "user": "user_profile_enabled"}


class WholeEntry(str):
    """An entry that contains nothing but itself.

    Hermes picks the entry to change by a part of its text. "Likes tea" could then never be changed beside "Likes tea
    with milk", and would name the longer one once the shorter was gone.
    """

    def __contains__(self, key: object) -> bool:
        return self == key


def open_store() -> Any:
    # Hermes takes a file that it cannot read for an empty one, and some releases would then write over it.
    for name in FILES.values():
        path = find("hermes_constants:get_hermes_home")() / "memories" / name
        try:
            with suppress(FileNotFoundError):
                path.read_text(encoding="utf-8")
        except UnicodeDecodeError as error:
            raise Refusal(f"{path} is not UTF-8 text.") from error
        except OSError as error:
            raise Refusal(f"{path} could not be read ({error.strerror}).") from error
    return find("tools.memory_tool:load_on_disk_store")()


def change(target: str, old: str | None, text: str | None) -> None:
    if text is not None and "§" in text.strip().split("\n"):
        raise Refusal("a line with only § on it separates entries, and cannot be part of one.")
    store = open_store()
    entries_for = find("tools.memory_tool:MemoryStore._entries_for")
    store._entries_for = lambda name: [WholeEntry(entry) for entry in entries_for(store, name)]
    if old is None:
        result = store.add(target, text or "")
    elif text is None:
        result = store.remove(target, old)
    else:
        result = store.replace(target, old, text)
    if result.get("success"):
        return
    if old is not None and old not in entries_for(store, target):
        raise Refusal("it has been changed or removed since it was shown.")
    # A sentence that refers to `current_entries` tells the model which call to make next.
    sentences = re.split(r"(?<=\.) ", result.get("error") or "it gave no reason.")
    raise Refusal(" ".join([sentence for sentence in sentences if "current_entries" not in sentence] or sentences))


def read() -> dict[str, Any]:
    store = open_store()
    config = find("hermes_cli.config:load_config")()
    settings = config.get("memory") or {}
    scan = find_optional("tools.memory_tool:_scan_memory_content") or (lambda _: None)
    soul_limit = find_optional("agent.prompt_builder:_get_context_file_max_chars")
    return {
        "stores": {
            target: {
                "entries": [{"text": text, "whyBlocked": scan(text)} for text in getattr(store, f"{target}_entries")],
                "limit": getattr(store, f"{target}_char_limit"),
                "isOn": bool(settings.get(switch, True)),
            }
            for target, switch in SWITCHES.items()
        },
        "provider": str(settings.get("provider") or "").strip() or None,
        "soulLimit": soul_limit and {"characters": soul_limit(), "isFixed": bool(config.get("context_file_max_chars"))},
        "whySoulBlocked": why_soul_blocked(),
    }


def why_soul_blocked() -> str | None:
    load_soul = find_optional("agent.prompt_builder:load_soul_md")
    loaded = (load_soul and load_soul()) or ""
    return loaded.strip("[]") if loaded.startswith("[BLOCKED:") else None


def answer(request: dict[str, Any] | None) -> object:
    return read() if request is None else change(request["store"], request["old"], request["text"])
