"""Lets a subagent ask for a risky command or an edit as the chat's own agent does, under its own name."""

import inspect
import os
from dataclasses import dataclass
from typing import Any

from ..client import Json
from ..feature import Feature
from ..probe import find
from ..waiting import Subagent, asking_subagent


@dataclass
class Asking:
    """How the latest turn asks. These outlast it, and go by the chat's mode as it is when they are called."""

    for_command: Any = None
    for_edit: Any = None


def install(feature: Feature) -> None:
    get_callback = find("tools.terminal_tool:_get_approval_callback")
    set_callback = find("tools.terminal_tool:set_approval_callback")
    get_requester = find("acp_adapter.edit_approval:get_edit_approval_requester")
    set_requester = find("acp_adapter.edit_approval:set_edit_approval_requester")
    deny = find("tools.delegate_tool:_subagent_auto_deny")
    asking = Asking()
    # Each running subagent, by the id of its session.
    children: dict[str, Any] = {}

    @feature.before_turn
    def note_how_to_ask(_agent: Any, _session_id: str) -> None:
        asking.for_command, asking.for_edit = get_callback(), get_requester()

    def let_ask(subagent: Subagent) -> None:
        asking_subagent.set(subagent)
        set_requester(lambda *args, **options: asking.for_edit(*args, **options))
        # With `delegation.subagent_auto_approve`, Hermes has put another callback here.
        if get_callback() is deny:
            set_callback(lambda *args, **options: asking.for_command(*args, **options))

    @feature.wrap("tools.delegate_tool:_run_single_child", "goal", "child")
    def run_child(original: Any, *args: Any, **options: Any) -> Any:
        given = inspect.signature(original).bind(*args, **options).arguments
        child = given["child"]
        subagent = Subagent(getattr(child, "session_id", ""), given["goal"])
        children[subagent.id] = child
        converse = child.run_conversation

        def on_its_thread(*args: Any, **options: Any) -> Any:
            feature.guarded(let_ask)(subagent)
            return converse(*args, **options)

        child.run_conversation = on_its_thread
        try:
            return original(*args, **options)
        finally:
            subagent.ended.set()
            children.pop(subagent.id, None)

    @feature.serve("steer_subagent")
    def steer(params: Json) -> Json:
        """Hermes adds the text to the result of the call that the subagent waits in."""
        child = children.get(params["id"])
        return {"isTaken": child is not None and bool(child.steer(params["text"]))}

    @feature.edit_outgoing("session/request_permission")
    def name_subagent(params: Json) -> None:
        """A request is sent in a copy of the context of the thread that made it."""
        if subagent := asking_subagent.get():
            meta = params.setdefault("_meta", {}).setdefault("petasos", {})
            meta.update(subagent=subagent.goal, subagentId=subagent.id)

    # Without it, 0.18 and 0.19 take a subagent's thread for a script that nobody watches, and allow everything.
    os.environ["HERMES_INTERACTIVE"] = "1"
