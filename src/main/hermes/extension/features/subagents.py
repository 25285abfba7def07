"""Tells of each subagent as it starts, takes a step and ends, and ends one when the user asks."""

import inspect
from typing import Any

from ..client import Json
from ..feature import Feature
from ..probe import find

# More than fits on a subagent's row.
NEWS_CHARS = 300
STATES = {"completed": "done", "interrupted": "stopped"}


def install(feature: Feature) -> None:
    interrupt = find("tools.delegate_tool:interrupt_subagent", "subagent_id")
    # Hermes's id of each running subagent, by the id of its session.
    running: dict[str, str] = {}
    failed: set[str] = set()

    def tell(subagent: Json, state: str, **news: Any) -> None:
        feature.client.tell("subagent", **subagent, state=state, **news)

    def follow(subagent: Json, given: Json) -> None:
        child = given["child"]
        subagent.update(id=child.session_id, goal=given["goal"])
        running[child.session_id] = child._subagent_id
        relay = child.tool_progress_callback

        def tell_step(event: Any, tool: Any = None, preview: Any = None, *_args: Any, **_options: Any) -> None:
            # One that timed out may still take a step.
            if subagent["id"] not in running:
                return
            if event == "tool.started":
                tell(subagent, "running", step={"tool": str(tool), "preview": str(preview or "")[:NEWS_CHARS]})
            elif event == "tool.completed":
                tell(subagent, "running")

        def on_progress(*args: Any, **options: Any) -> Any:
            feature.guarded(tell_step)(*args, **options)
            return relay(*args, **options) if relay else None

        # Hermes looks for attributes on its callback.
        vars(on_progress).update(getattr(relay, "__dict__", {}))
        child.tool_progress_callback = on_progress
        converse = child.run_conversation

        def note_failure(*args: Any, **options: Any) -> Json:
            """Hermes takes a provider's error for the subagent's answer, and calls it completed."""
            result: Json = converse(*args, **options)
            if result.get("failed"):
                failed.add(subagent["id"])
            return result

        child.run_conversation = note_failure
        tell(subagent, "running")

    def tell_end(subagent: Json, entry: Json) -> None:
        del running[subagent["id"]]
        result = str(entry.get("error") or entry.get("summary") or "")
        state = "failed" if subagent["id"] in failed else STATES.get(entry.get("status", ""), "failed")
        tell(subagent, state, result=result[:NEWS_CHARS])

    @feature.wrap("tools.delegate_tool:_run_single_child", "goal", "child")
    def run_child(original: Any, *args: Any, **options: Any) -> Json:
        subagent: Json = {}
        entry: Json = {}
        feature.guarded(follow)(subagent, inspect.signature(original).bind(*args, **options).arguments)
        try:
            entry = original(*args, **options)
            return entry
        finally:
            feature.guarded(tell_end)(subagent, entry)

    @feature.wrap("acp_adapter.events:build_tool_start", "tool_call_id", "tool_name", "arguments")
    def start_card(original: Any, call_id: str, name: str, arguments: Any, *args: Any, **options: Any) -> Any:
        """Hermes's card cuts the goals short, and they are all that ties a subagent to its call."""
        card = original(call_id, name, arguments, *args, **options)
        if name == "delegate_task":
            feature.guarded(setattr)(card, "raw_input", arguments)
        return card

    @feature.serve("end_subagent")
    def end(params: Json) -> Json:
        subagent_id = running.get(params["id"])
        if subagent_id and not interrupt(subagent_id) and params["id"] in running:
            raise RuntimeError("This subagent is just starting or ending, and cannot be ended at this moment.")
        return {}
