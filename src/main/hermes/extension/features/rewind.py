"""Takes turns back, in state.db and in the running agent at once: either alone would leave the two at odds."""

import asyncio
from typing import Any

from ..client import Json, Proceed
from ..feature import Feature
from ..probe import find, find_optional

COMMANDS = [
    {"name": "undo", "description": "Take back the last turns", "input": {"hint": "number of turns"}},
    {"name": "retry", "description": "Take back the last turn and send its prompt again"},
]

# How the rows begin that Hermes writes in the user's name, where it does not mark them.
NOTES = ("[CONTEXT ", "[Your active task list", "You've reached the maximum", "You just executed tool")


def is_prompt(message: Json) -> bool:
    text = message["content"].strip() if isinstance(message["content"], str) else ""
    # The user's own words may follow a note in brackets.
    is_note = text.startswith(NOTES) or (text.startswith("[System") and text.endswith("]"))
    return message["role"] == "user" and not message.get("display_kind") and not is_note


def outline(messages: list[Json]) -> list[tuple[str, str]]:
    return [
        (each["role"], str(each["content"] or "").strip() if each["role"] == "assistant" else "") for each in messages
    ]


def as_blocks(content: str | list[Json]) -> list[Json]:
    def block(part: Json) -> Json:
        if part["type"] != "image_url":
            return {"type": "text", "text": part.get("text", "")}
        head, _, data = part["image_url"]["url"].partition(";base64,")
        return {"type": "image", "mimeType": head.removeprefix("data:"), "data": data}

    return [{"type": "text", "text": content}] if isinstance(content, str) else [block(part) for part in content]


def install(feature: Feature) -> None:
    for name in ("rewind_to_message", "get_messages", "get_messages_as_conversation"):
        find(f"hermes_state:SessionDB.{name}", "session_id")
    find("acp_adapter.session:SessionManager._get_db")
    # These answer a second read with "as before", which the model no longer has.
    resets = [find("tools.file_tools:reset_file_dedup"), find_optional("tools.skills_tool:reset_skill_view_dedup")]
    sessions = feature.server.session_manager

    def at_rest(session_id: str) -> tuple[Any, list[Json]]:
        state = sessions.get_session(session_id)
        if state.is_running:
            raise RuntimeError("A turn is still running.")
        if getattr(state.agent, "api_mode", None) == "codex_app_server":
            raise RuntimeError("Codex keeps this conversation itself, where Hermes cannot take turns back.")
        # A compaction may have moved the agent on to another session.
        return state, sessions._get_db().get_messages(state.agent.session_id)

    def cut(state: Any, row: int | None) -> Json | None:
        """Gives the first message that it took from the agent, if the agent's messages match the rows."""
        database, agent = sessions._get_db(), state.agent
        if row is not None:
            database.rewind_to_message(agent.session_id, row)
        stored = database.get_messages_as_conversation(agent.session_id)
        kept, rest = state.history[: len(stored)], state.history[len(stored) :]
        # Only the agent's own messages still have their images.
        is_same = outline(kept) == outline(stored)
        # Hermes joins a prompt that got no reply to the next one, which is the one that goes now.
        is_joined = bool(stored) and stored[-1]["role"] == "user"
        state.history = (kept[:-1] + stored[-1:] if is_joined else kept) if is_same else stored
        state.interrupted_prompt_text = ""
        agent._last_flushed_db_idx = len(stored)
        for reset in filter(None, resets):
            reset(state.session_id)
        if memory := getattr(agent, "_memory_manager", None):
            feature.guarded(memory.on_session_switch)(agent.session_id, reset=False, rewound=True)
        return rest[0] if is_same and rest and not is_joined else None

    @feature.serve("rewind")
    def rewind(params: Json) -> Json:
        """With no row, it drops only what the agent has and the rows lack."""
        state, live = at_rest(params["sessionId"])
        row = params["row"]
        # Hermes would take a compacted row too, and switch off the whole live history with it.
        if row is not None and not any(message["id"] == row for message in live):
            raise RuntimeError("That prompt is no longer among the messages that the model has.")
        cut(state, row)
        return {}

    def take_back(session_id: str, turns: int) -> tuple[int, Any]:
        """Gives how many turns went, and the content of the first prompt among them."""
        state, live = at_rest(session_id)
        prompts = [message for message in live if is_prompt(message)][-turns:]
        if not prompts:
            return 0, None
        return len(prompts), (cut(state, prompts[0]["id"]) or prompts[0])["content"]

    @feature.intercept("session/prompt")
    async def run_command(params: Json, proceed: Proceed) -> Json:
        session_id, blocks = params["sessionId"], params["prompt"]
        name, _, argument = (blocks[0].get("text", "") if len(blocks) == 1 else "").strip().partition(" ")
        name, argument = name.lower(), argument.strip()
        if name not in ("/undo", "/retry"):
            return await proceed(params)
        turns = int(argument) if argument.isdecimal() else 0 if argument else 1
        if turns == 0 or (name == "/retry" and argument):
            return await reply(session_id, "Send /retry, /undo, or /undo and a number of turns.")
        try:
            count, content = await asyncio.to_thread(take_back, session_id, turns)
        except Exception as error:
            return await reply(session_id, f"Nothing was taken back. {error}")
        if count == 0:
            return await reply(session_id, "There is no turn to take back.")
        if name == "/retry":
            return await proceed(params | {"prompt": as_blocks(content)})
        return await reply(session_id, f"Took back {count} turn{'' if count == 1 else 's'}.")

    async def reply(session_id: str, text: str) -> Json:
        chunk = {"sessionUpdate": "agent_message_chunk", "content": {"type": "text", "text": text}}
        await asyncio.wrap_future(feature.client.update(session_id, chunk))
        return {"stopReason": "end_turn"}

    @feature.edit_outgoing("session/update")
    def advertise(params: Json) -> None:
        if params["update"].get("sessionUpdate") == "available_commands_update":
            params["update"]["availableCommands"] += COMMANDS
