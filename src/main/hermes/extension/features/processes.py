"""Tells of each background process as it starts and ends, gives its output, and ends one when the user asks."""

import threading
from dataclasses import fields
from signal import SIGTERM
from typing import Any

from ..client import Json
from ..feature import Feature
from ..probe import Missing, find, takes

REGISTRY = "tools.process_registry:process_registry"
FIELDS = {"id", "command", "exited", "exit_code", "completion_reason", "termination_source", "output_buffer"}
# Hermes keeps 200,000, which would be a lot to send each second.
OUTPUT_CHARS = 40_000
# Hermes names it to the model as who ended the process.
SOURCE = "the user"


def install(feature: Feature) -> None:
    for name in FIELDS - {field.name for field in fields(find("tools.process_registry:ProcessSession"))}:
        raise Missing(f"This Hermes keeps no `{name}` for a background process.")
    registry = find(REGISTRY)
    find(f"{REGISTRY}.list_sessions")
    find(f"{REGISTRY}.get", "session_id")
    find(f"{REGISTRY}.kill_process", "session_id", "source")
    redact = find("tools.process_registry:_redact_process_result", "result")
    told: dict[str, Json] = {}
    ended_by_user: set[str] = set()
    # Held until the news has been queued, so that an older state never follows a newer one.
    telling = threading.RLock()

    def state_of(process: Any) -> str:
        if not process.exited:
            return "running"
        if process.completion_reason == "killed":
            return "stopped"
        return "done" if process.exit_code == 0 else "failed"

    def tell_changes() -> None:
        with telling:
            for process in filter(None, (registry.get(each["session_id"]) for each in registry.list_sessions())):
                news = redact({"command": process.command, "state": state_of(process), "exitCode": process.exit_code})
                if told.get(process.id) != news:
                    told[process.id] = news
                    feature.client.tell("process", id=process.id, **news)

    @feature.wrap(f"{REGISTRY}._write_checkpoint")
    def write_checkpoint(original: Any, *args: Any, **options: Any) -> Any:
        """Hermes writes its list of processes whenever one starts or ends."""
        feature.guarded(tell_changes)()
        return original(*args, **options)

    @feature.wrap(f"{REGISTRY}._move_to_finished", "session")
    def finish(original: Any, session: Any, *args: Any, **options: Any) -> Any:
        """Hermes ends a shell's children first. If the shell then exits, the model would hear of a success."""
        if session.id in ended_by_user:
            session.completion_reason, session.termination_source, session.exit_code = "killed", SOURCE, -SIGTERM
        return original(session, *args, **options)

    @feature.serve("process_output")
    def output(params: Json) -> Json:
        """Hermes's own ways to read it would count as the model having seen the exit, and so drop the report."""
        process = registry.get(params["id"])
        if not process:
            raise RuntimeError("Hermes no longer has the output of this process.")
        shown = redact({"command": process.command, "output": process.output_buffer})
        return {"output": shown["output"][-OUTPUT_CHARS:]}

    @feature.serve("end_process")
    def end(params: Json) -> Json:
        process = registry.get(params["id"])
        if not process or process.exited:
            return {}
        ended_by_user.add(process.id)
        # The model has not seen this end, so it is still told of it if it asked to be.
        unseen = {"consume_output": False} if takes(registry.kill_process, "consume_output") else {}
        result = registry.kill_process(process.id, source=SOURCE, **unseen)
        if result.get("status") == "error":
            ended_by_user.discard(process.id)
            raise RuntimeError(f"Hermes could not end the process: {result.get('error')}")
        return {}
