"""Copies a session of any source into a new one that ACP can load. The original's rows are only read."""

import json
import uuid
from contextlib import suppress

from ..client import Json
from ..feature import Feature
from ..probe import find

ROLES = ("user", "assistant", "tool")


def install(feature: Feature) -> None:
    for name in ("get_compression_tip", "get_messages", "has_archived_messages", "create_session", "replace_messages"):
        find(f"hermes_state:SessionDB.{name}", "session_id")
    find("hermes_state:SessionDB.get_next_title_in_lineage")
    find("acp_adapter.session:SessionManager._get_db")

    @feature.serve("copy")
    def copy(params: Json) -> Json:
        """`beforeRow` cuts the copy short. `isPartial` says that the original has older rows than the model gets."""
        database = feature.server.session_manager._get_db()
        tip = database.get_compression_tip(params["from"])
        original = database.get_session(tip)
        if not original:
            raise RuntimeError("Hermes no longer has that chat.")
        messages = database.get_messages_as_conversation(tip)
        if (row := params.get("beforeRow")) is not None:
            live = database.get_messages(tip)
            if not any(each["id"] == row for each in live):
                raise RuntimeError("That prompt is no longer among the messages that the model has.")
            messages = opening_of(messages, [each["timestamp"] for each in live if each["id"] < row])

        # A chat of another surface takes the configured model. With a parent, Hermes would resume the copy in the
        # original's place, and a stored system prompt would bring that surface's hints along.
        is_own = original["source"] == "acp"
        settings = json.loads(original["model_config"] or "{}") if is_own else {}
        session_id = str(uuid.uuid4())
        model = original["model"] if is_own else None
        database.create_session(session_id, "acp", model=model, model_config=settings | {"cwd": params["cwd"]})
        database.replace_messages(session_id, [without_platform_id(each) for each in messages if each["role"] in ROLES])
        # Titles are unique, and one that cannot be had is no reason to fail.
        with suppress(ValueError):
            if original["title"]:
                database.set_session_title(session_id, database.get_next_title_in_lineage(original["title"]))
        return {"sessionId": session_id, "isPartial": tip != params["from"] or database.has_archived_messages(tip)}


def opening_of(messages: list[Json], times: list[float]) -> list[Json]:
    """The messages of the rows with these times. A conversation has no ids, and leaves some rows out."""
    rows = iter(times)
    kept: list[Json] = []
    for message in messages:
        if not any(time == message.get("timestamp") for time in rows):
            break
        kept.append(message)
    return kept


def without_platform_id(message: Json) -> Json:
    return {name: value for name, value in message.items() if name != "message_id"}
