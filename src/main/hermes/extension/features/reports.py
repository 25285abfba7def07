"""Hands Petasos what Hermes wants to tell the model of its background work. Under ACP nothing else reads that queue.

Petasos saves a report, acknowledges it, and sends it as a prompt. Only the acknowledgement marks it as delivered.
"""

import asyncio
import queue
import threading
from typing import Any
from uuid import uuid4

from ..client import Json, Proceed
from ..feature import Feature
from ..probe import find, find_optional
from ..whole_batches import keep_batches_whole

REGISTRY = "tools.process_registry:process_registry"
DELEGATIONS = "tools.async_delegation"


def install(feature: Feature) -> None:
    drain = find(f"{REGISTRY}.drain_notifications")
    word = find("tools.process_registry:format_process_notification", "evt")
    # From 0.19 Hermes stores the results of subagents until they are delivered.
    restore = find_optional(f"{DELEGATIONS}:restore_undelivered_completions", "target_queue")
    claim = restore and find(f"{DELEGATIONS}:claim_event_delivery", "evt", "consumer")
    complete = restore and find(f"{DELEGATIONS}:complete_event_delivery", "evt", "claim_id")
    find("hermes_state:SessionDB.get_compression_tip", "session_id")
    get_db = feature.server.session_manager._get_db
    unacknowledged: dict[str, tuple[Json, str]] = {}
    open_prompts: list[Json] = []
    draining = threading.Lock()
    keep_batches_whole(feature)

    def offer(event: Json, text: str) -> None:
        report_id = event.get("delegation_id") or uuid4().hex
        unacknowledged[report_id] = (event, text)
        feature.client.tell("report", id=report_id, text=text)

    def offer_queued() -> None:
        """Not during a turn: the model may yet wait for the process, and Hermes then drops its report."""
        with draining:
            for event, text in [] if open_prompts else drain():
                offer(event, text)

    def offer_again() -> None:
        for report_id, (_, text) in list(unacknowledged.items()):
            feature.client.tell("report", id=report_id, text=text)

    def offer_stored(session_id: str) -> None:
        """Read anew, since this process may have been started as a spare long before it got the chat."""
        stored: queue.SimpleQueue[Json] = queue.SimpleQueue()
        restore(stored)
        tip_of = get_db().get_compression_tip
        while not stored.empty():
            event = stored.get()
            if event.get("session_key") and tip_of(event["session_key"]) == tip_of(session_id):
                offer(event, word(event))

    @feature.wrap(f"{REGISTRY}.completion_queue.put")
    def put(original: Any, event: Json, *args: Any, **options: Any) -> None:
        # Hermes queues the stored results of every chat when it starts, and puts them back at each drain.
        if event.get("restored"):
            return
        if event.get("type") == "async_delegation":
            feature.guarded(lambda: offer(event, word(event)))()
        else:
            original(event, *args, **options)
            feature.guarded(offer_queued)()

    @feature.intercept("session/prompt")
    async def prompt(params: Json, proceed: Proceed) -> Json:
        open_prompts.append(params)
        try:
            return await proceed(params)
        finally:
            open_prompts.remove(params)
            feature.guarded(offer_again)()
            feature.guarded(offer_queued)()

    @feature.intercept("session/load")
    async def load(params: Json, proceed: Proceed) -> Json:
        answer = await proceed(params)
        if restore and answer:
            await asyncio.to_thread(feature.guarded(offer_stored), params["sessionId"])
        return answer

    @feature.serve("report_taken")
    def taken(params: Json) -> Json:
        event, _ = unacknowledged.get(params["id"], ({}, ""))
        if event and claim and (token := claim(event, "petasos")):
            complete(event, token)
        unacknowledged.pop(params["id"], None)
        return {}
