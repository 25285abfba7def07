"""Makes Stop end the turn that it was meant for, and leave nothing behind that would spoil the next one."""

import asyncio
from dataclasses import fields
from typing import Any

from ..client import Json, Proceed
from ..feature import Feature
from ..probe import Missing, find

STATE = {"agent", "is_running", "interrupted_prompt_text"}
# Hermes's own reply for a turn that was stopped in a tool, by which stored turns are read as stopped.
STOPPED = "Operation interrupted."


def install(feature: Feature) -> None:
    for name in STATE - {field.name for field in fields(find("acp_adapter.session:SessionState"))}:
        raise Missing(f"This Hermes keeps no `{name}` for a session.")
    find("run_agent:AIAgent.clear_interrupt")
    find("run_agent:AIAgent._persist_session", "messages", "conversation_history")
    find("acp_adapter.server:HermesACPAgent.cancel", "session_id")
    get_session = feature.server.session_manager.get_session
    # A session has more than one while guidance is on its way.
    open_prompts: list[str] = []
    stopped: set[str] = set()

    @feature.intercept("session/cancel")
    async def cancel(params: Json, proceed: Proceed) -> Json:
        """One that crossed the end of its turn would stop the next."""
        if params["sessionId"] not in open_prompts:
            return {}
        stopped.add(params["sessionId"])
        return await proceed(params)

    @feature.intercept("session/prompt")
    async def prompt(params: Json, proceed: Proceed) -> Json:
        session_id = params["sessionId"]
        open_prompts.append(session_id)
        try:
            return await proceed(params)
        finally:
            open_prompts.remove(session_id)
            if session_id not in open_prompts:
                feature.guarded(come_to_rest)(session_id)

    def come_to_rest(session_id: str) -> None:
        was_stopped = session_id in stopped
        stopped.discard(session_id)
        if state := get_session(session_id):
            # A prompt that fails leaves this set, and every later one is queued behind it.
            state.is_running = False
            if was_stopped:
                state.interrupted_prompt_text = ""
                state.agent.clear_interrupt()

    @feature.before_turn
    def stop_again(_agent: Any, session_id: str) -> None:
        """Hermes forgets a cancel that came while the prompt was being prepared."""
        if session_id in stopped:
            asyncio.run_coroutine_threadsafe(feature.server.cancel(session_id=session_id), feature.client.loop).result()

    @feature.after_turn
    def close_turn(agent: Any, session_id: str, result: Json) -> None:
        # The adapter fails on None.
        result["final_response"] = result.get("final_response") or ""
        messages = result.get("messages")
        # A prompt with no reply would be joined to the next one, and so be carried out after all.
        if session_id in stopped and messages and messages[-1].get("role") == "user":
            earlier = list(messages)
            messages.append({"role": "assistant", "content": STOPPED})
            agent._persist_session(messages, earlier)
