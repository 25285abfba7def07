"""Reports what each call to a model cost, at the moment that Hermes books it in state.db.

ACP's `usage_update.cost` carries the sum, which like Hermes's token count starts anew with the process. `_meta` adds
what ACP has no word for: how sure the price is, and which turn began the work, since a subagent may outlast its turn.
Hermes says how full the context is only between turns, so each report also has that for the call that was just made.
"""

import threading
from contextvars import ContextVar
from dataclasses import dataclass, field
from typing import Any
from uuid import uuid4
from weakref import WeakKeyDictionary

from ..client import Json
from ..feature import Feature
from ..probe import find, find_optional

DATABASE = "hermes_state:SessionDB"
BUILD_REQUEST = "run_agent:AIAgent._build_api_kwargs"


@dataclass
class Turn:
    session_id: str
    agent: Any
    id: str = field(default_factory=lambda: uuid4().hex)


class Meter:
    def __init__(self, feature: Feature) -> None:
        self.turn: ContextVar[Turn | None] = ContextVar("turn", default=None)
        self._client = feature.client
        self._lock = threading.Lock()
        # None until a call has had a price: an unknown cost is not $0.
        self._usd: float | None = None
        self._context = {"used": 0, "size": 0}

    def book(self, usd: float | None, status: str) -> None:
        """A call outside any turn, as for the chat's title, counts only in the total that state.db has."""
        turn = self.turn.get()
        if not turn:
            return
        with self._lock:
            if usd is not None:
                self._usd = (self._usd or 0) + usd
            about = {"_meta": {"petasos": {"turn": turn.id, "status": status}}}
            cost = {} if self._usd is None else {"cost": {"amount": self._usd, "currency": "USD"}}
            self._client.update(turn.session_id, {"sessionUpdate": "usage_update", **self._context, **cost, **about})

    def note_used(self, tokens: int) -> None:
        self._context = {**self._context, "used": tokens}

    def note_context(self, params: Json) -> None:
        """ACP wants the size of the context in each such update, so ours have the newest figures."""
        update = params["update"]
        if update["sessionUpdate"] != "usage_update":
            return
        if "petasos" in update.get("_meta", {}):
            update |= self._context
        else:
            self._context = {"used": update["used"], "size": update["size"]}


def follow_context(feature: Feature, meter: Meter) -> None:
    """By the estimate that Hermes makes between turns, so that the figure does not jump when one ends."""
    estimate = find_optional("agent.model_metadata:estimate_request_tokens_rough", "tools")
    if not estimate or not find_optional(BUILD_REQUEST, "api_messages"):
        return

    @feature.guarded
    def measure(agent: Any, messages: list[Json]) -> None:
        turn = meter.turn.get()
        if turn and turn.agent is agent:
            meter.note_used(estimate(messages, tools=agent.tools or None))

    @feature.wrap(BUILD_REQUEST)
    def build_request(original: Any, agent: Any, api_messages: list[Json], *args: Any, **options: Any) -> Any:
        measure(agent, api_messages)
        return original(agent, api_messages, *args, **options)


def install(feature: Feature) -> None:
    meter = Meter(feature)
    book = feature.guarded(meter.book)
    # Not every release hands a subagent's thread the context of its parent.
    subagents: WeakKeyDictionary[Any, Turn | None] = WeakKeyDictionary()
    feature.edit_outgoing("session/update")(meter.note_context)
    feature.before_turn(lambda agent, session_id: meter.turn.set(Turn(session_id, agent)))
    follow_context(feature, meter)

    # From 0.20 the counts are queued, and another thread writes them.
    counter = "queue_token_counts" if find_optional(f"{DATABASE}.queue_token_counts") else "update_token_counts"
    find(f"{DATABASE}.update_token_counts", "estimated_cost_usd", "cost_status")

    @feature.wrap(f"{DATABASE}.{counter}")
    def count_call(original: Any, *args: Any, **options: Any) -> Any:
        book(options.get("estimated_cost_usd"), options.get("cost_status") or "unknown")
        return original(*args, **options)

    if find_optional(f"{DATABASE}.record_auxiliary_usage", "estimated_cost_usd"):

        @feature.wrap(f"{DATABASE}.record_auxiliary_usage")
        def count_side_call(original: Any, *args: Any, **options: Any) -> Any:
            """For vision, compression and the like. Hermes keeps no status, so a call that was free says nothing."""
            usd = options.get("estimated_cost_usd")
            if usd != 0:
                book(usd, "unknown" if usd is None else "estimated")
            return original(*args, **options)

    @feature.wrap("tools.delegate_tool:_build_child_agent")
    def build_subagent(original: Any, *args: Any, **options: Any) -> Any:
        subagent = original(*args, **options)
        feature.guarded(subagents.setdefault)(subagent, meter.turn.get())
        return subagent

    @feature.guarded
    def book_uncounted(agent: Any, counted_before: int, result: Json) -> None:
        """Hermes books nothing for a call that was stopped, or whose answer had no token counts."""
        if not result.get("failed") and result.get("api_calls", 0) > agent.session_api_calls - counted_before:
            meter.book(None, "unknown")

    @feature.wrap("run_agent:AIAgent.run_conversation")
    def converse(original: Any, agent: Any, *args: Any, **options: Any) -> Any:
        token = meter.turn.set(subagents.get(agent) or meter.turn.get())
        counted_before = getattr(agent, "session_api_calls", 0)
        try:
            result = original(agent, *args, **options)
            book_uncounted(agent, counted_before, result)
            return result
        finally:
            meter.turn.reset(token)
