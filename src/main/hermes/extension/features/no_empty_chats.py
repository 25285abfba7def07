"""Keeps a new session out of state.db until its first prompt.

Hermes stores a session as it opens it. Every new chat that was only looked at would stay in `hermes sessions list`.
"""

from collections import Counter
from contextvars import ContextVar
from typing import Any

from ..client import Json, Proceed
from ..feature import Feature
from ..probe import find


def install(feature: Feature) -> None:
    save = find("acp_adapter.session:SessionManager.save_session", "session_id")
    is_opening: ContextVar[bool] = ContextVar("is_opening", default=False)
    held_saves: Counter[str] = Counter()

    @feature.wrap("acp_adapter.session:SessionManager.create_session")
    def create(original: Any, *args: Any, **options: Any) -> Any:
        token = is_opening.set(True)
        try:
            return original(*args, **options)
        finally:
            is_opening.reset(token)

    @feature.wrap("acp_adapter.session:SessionManager._persist", "state")
    def persist(original: Any, manager: Any, state: Any, *args: Any, **options: Any) -> Any:
        if not is_opening.get() and state.session_id not in held_saves:
            return original(manager, state, *args, **options)
        held_saves[state.session_id] += 1
        return None

    @feature.intercept("session/prompt")
    async def prompt(params: Json, proceed: Proceed) -> Json:
        """The turn would make a row by itself, but one without the chat's folder."""
        # Hermes's first save makes the row, and only a later one adds the provider that the user has chosen.
        for _ in range(min(held_saves.pop(params["sessionId"], 0), 2)):
            save(feature.server.session_manager, params["sessionId"])
        return await proceed(params)
