"""Sends the end of a running command's output to its step, a few times a second.

Hermes announces a call, runs `terminal_tool`, prepares the command and waits for it, all on one thread. The wait makes
one decoder, and another thread passes all the output through that. It is the one place that every release has.
"""

import inspect
import threading
import time
from collections.abc import Callable
from concurrent.futures import Future
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from ..feature import Feature
from ..output_tail import OutputTail
from ..probe import Missing, find

ENVIRONMENT = "tools.environments.base:BaseEnvironment"
REDACT = "agent.redact:redact_terminal_output"
INTERVAL_SECONDS = 0.25
# Hermes's patterns take a second over some text, and hold up its reading of the command's output meanwhile.
MAX_SHARE_OF_TIME = 0.02


@dataclass
class Call:
    id: str
    command: str
    session_id: str = ""


class Running(threading.local):
    """How far this thread has come with a call. Hermes runs commands of its own on the way, which are passed over."""

    call: Call | None = None
    prepared: OutputTail | None = None
    awaited: OutputTail | None = None


class Sender:
    """Each update holds the whole tail, so any can be skipped. None follows until the client has read the last."""

    def __init__(self, feature: Feature, call: Call, tail: OutputTail) -> None:
        self._client = feature.client
        self._call = call
        self._tail = tail
        self._sent = ""
        self._receipt: Future[Any] | None = None
        self._ended = threading.Event()
        self._lock = threading.Lock()
        threading.Thread(target=feature.guarded(self._follow), daemon=True).start()

    def end(self) -> None:
        """The result comes only once all the calls of a round have run, and after a stop it does not come at all."""
        with self._lock:
            self._ended.set()
            if self._sent:
                self._send()

    def _follow(self) -> None:
        seen, worked = "", 0.0
        while not self._ended.wait(max(INTERVAL_SECONDS, worked / MAX_SHARE_OF_TIME)):
            began = time.thread_time()
            with self._lock:
                is_read = not self._receipt or self._receipt.done()
                if is_read and self._tail.kept is not seen and not self._ended.is_set():
                    seen = self._tail.kept
                    self._send()
            worked = time.thread_time() - began

    def _send(self) -> None:
        text = self._tail.shown(self._ended.is_set())
        if text == self._sent or not text.strip():
            return
        self._sent = text
        update = {"sessionUpdate": "tool_call_update", "toolCallId": self._call.id, "status": "in_progress"}
        content = [{"type": "content", "content": {"type": "text", "text": text}}]
        self._client.update(self._call.session_id, update | {"content": content})
        # Any answer will do, a refusal too. Without one, updates would fill a relay's backlog while its link is down.
        self._receipt = self._client.ask("_petasos/ping", {})


def check_hermes() -> None:
    find(REDACT, "command")
    if "getincrementaldecoder" not in inspect.unwrap(find(f"{ENVIRONMENT}._wait_for_process")).__code__.co_names:
        raise Missing("This Hermes reads a command's output in a way that Petasos does not know.")
    if any(map(find("hermes_cli.plugins:has_hook"), ("transform_terminal_output", "transform_tool_result"))):
        raise Missing("A plugin of Hermes rewrites what commands print, and live output would show what it hides.")


def tap(make_decoder: Callable[..., Any], tail: OutputTail) -> Callable[..., Any]:
    def make_tapped(*args: Any, **options: Any) -> Any:
        decoder = make_decoder(*args, **options)
        decode = decoder.decode

        def decode_and_keep(*args: Any, **options: Any) -> str:
            text: str = decode(*args, **options)
            tail.add(text)
            return text

        decoder.decode = decode_and_keep
        return decoder

    return make_tapped


def install(feature: Feature) -> None:
    check_hermes()
    strip_ansi = find("tools.ansi_strip:strip_ansi")
    # Hermes gives a chat's calls its session as their task, and a subagent's calls a task of their own.
    chats: set[str] = set()
    announced: list[Call] = []
    running = Running()

    @feature.before_turn
    def begin(_agent: Any, session_id: str) -> None:
        chats.add(session_id)
        announced.clear()

    @feature.guarded
    def note(call_id: str, tool: str, arguments: Any, *_: Any, **__: Any) -> None:
        if tool == "terminal" and not arguments.get("background"):
            announced.append(Call(call_id, arguments.get("command")))

    def claim(command: str, task_id: str) -> Call | None:
        # Newest first, since a call that Hermes blocked is never claimed.
        for call in announced[::-1] if task_id in chats else []:
            if call.command == command:
                with suppress(ValueError):
                    announced.remove(call)
                    return Call(call.id, command, task_id)
        return None

    @feature.wrap("acp_adapter.events:build_tool_start", "tool_call_id", "tool_name", "arguments")
    def announce(original: Any, *args: Any, **options: Any) -> Any:
        note(*args, **options)
        return original(*args, **options)

    @feature.wrap("tools.terminal_tool:terminal_tool", "command", "task_id")
    def run(original: Any, *args: Any, **options: Any) -> Any:
        running.call = claim(options.get("command", ""), options.get("task_id", ""))
        try:
            return original(*args, **options)
        finally:
            running.call = running.prepared = running.awaited = None

    @feature.guarded
    def begin_tail(command: str, prepared: tuple[str, str | None]) -> None:
        running.prepared = None
        if running.call and running.call.command == command:
            redact = find(REDACT)
            password = (prepared[1] or "").partition("\n")[0]
            running.prepared = OutputTail(strip_ansi, lambda text: redact(text, command), password)

    @feature.wrap(f"{ENVIRONMENT}._prepare_command", "command")
    def prepare(original: Any, environment: Any, command: str, *args: Any, **options: Any) -> Any:
        prepared = original(environment, command, *args, **options)
        begin_tail(command, prepared)
        return prepared

    @feature.wrap(f"{ENVIRONMENT}._wait_for_process")
    def wait(original: Any, *args: Any, **options: Any) -> Any:
        running.awaited, running.prepared = running.prepared, None
        if not running.call or not running.awaited:
            return original(*args, **options)
        sender = Sender(feature, running.call, running.awaited)
        try:
            return original(*args, **options)
        finally:
            feature.guarded(sender.end)()

    @feature.wrap("codecs:getincrementaldecoder")
    def find_decoder(original: Any, *args: Any, **options: Any) -> Any:
        tail, running.awaited = running.awaited, None
        return tap(original(*args, **options), tail) if tail else original(*args, **options)
