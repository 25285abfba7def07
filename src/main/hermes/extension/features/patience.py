"""Lets a permission request wait for the user, or for as long as `approvals.timeout` in their config.yaml says."""

import asyncio
import math
from collections.abc import Awaitable
from contextlib import suppress
from typing import Any

from ..feature import Feature
from ..probe import find
from ..waiting import Waiter

MAKERS = ("acp_adapter.server:make_approval_callback", "acp_adapter.edit_approval:make_acp_edit_approval_requester")
EDITING_TOOLS = ("patch", "write_file")


async def answered(answer: Any) -> Any:
    return answer


async def failed(error: Exception) -> Any:
    raise error


def install(feature: Feature) -> None:
    waiter = Waiter()
    read_raw_config = find("hermes_cli.config:read_raw_config")
    load_config = find("hermes_cli.config:load_config")
    one_by_one = find("agent.tool_executor:execute_tool_calls_sequential", "agent", "assistant_message")

    def limit_s() -> float | None:
        # Only the raw file tells the user's limit from Hermes's default, and only the loaded one has `${NAME}` filled.
        with suppress(KeyError, TypeError, ValueError):
            if "timeout" in read_raw_config()["approvals"]:
                seconds = float(load_config()["approvals"]["timeout"])
                return seconds if 0 < seconds < math.inf else None
        return None

    def make_patient(original: Any, send: Any, *args: Any, **options: Any) -> Any:
        def ask(**request: Any) -> Awaitable[Any]:
            """Waits here, on the tool's thread, so that Hermes's own clock starts when the answer is already in."""
            limit = limit_s()
            meta = {} if limit is None else {"petasos": {"limitMs": limit * 1000}}
            sent = asyncio.run_coroutine_threadsafe(send(**request, **meta), feature.client.loop)
            try:
                return answered(waiter.answer_to(sent, limit))
            except Exception as error:
                return failed(error)

        return original(ask, *args, **options)

    for maker in MAKERS:
        feature.wrap(maker, "request_permission_fn")(make_patient)

    @feature.wrap("agent.tool_executor:execute_tool_calls_concurrent", "agent", "assistant_message")
    def run_together(original: Any, agent: Any, message: Any, *args: Any, **options: Any) -> Any:
        """Hermes gives up on parallel calls after seven minutes, also on an edit that waits for the user."""
        may_ask = any(call.function.name in EDITING_TOOLS for call in message.tool_calls)
        return (one_by_one if may_ask else original)(agent, message, *args, **options)
