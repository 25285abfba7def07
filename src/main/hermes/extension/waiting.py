"""Holds one of Hermes's threads until the user answers, or until there is nobody left to take the answer."""

import threading
import time
from concurrent.futures import Future, wait
from contextvars import ContextVar
from dataclasses import dataclass, field
from typing import Any

from .probe import find, find_optional

CHECK_EVERY_S = 0.1


@dataclass(frozen=True)
class Subagent:
    id: str
    goal: str
    ended: threading.Event = field(default_factory=threading.Event)


# Set on a subagent's thread. Hermes hands it on to the threads of that subagent's tools.
asking_subagent: ContextVar[Subagent | None] = ContextVar("asking_subagent", default=None)


class Waiter:
    def __init__(self) -> None:
        self._is_interrupted = find("tools.interrupt:is_interrupted")
        self._show_life = find_optional("tools.environments.base:touch_activity_if_due")
        self._loop_thread = threading.current_thread()

    def answer_to(self, request: Future[Any], limit_s: float | None = None) -> Any:
        """None if the turn is stopped or the subagent ends first. Past the limit it raises TimeoutError."""
        subagent = asking_subagent.get()
        start = time.monotonic()
        activity = {"start": start, "last_touch": start}
        try:
            if threading.current_thread() is self._loop_thread:
                raise RuntimeError("No answer can be read while the event loop waits for it.")
            while not (self._is_interrupted() or (subagent and subagent.ended.is_set()) or request.cancelled()):
                if wait([request], CHECK_EVERY_S).done:
                    return request.result()
                if limit_s is not None and time.monotonic() - start >= limit_s:
                    raise TimeoutError
                # From 0.20, Hermes ends a subagent that shows no sign of life for 20 minutes.
                if self._show_life:
                    self._show_life(activity, "waiting for the user")
            return None
        finally:
            request.cancel()
