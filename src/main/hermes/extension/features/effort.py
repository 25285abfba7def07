"""Sends the model the reasoning effort of the user's config, or the one chosen for the chat.

It is offered as the `configOptions` entry that gateway releases have. Hermes's own handler of that request stores
the value unread, and writes the whole session again.
"""

import asyncio
import copy
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from ..client import Json, Proceed
from ..feature import Feature
from ..probe import find, find_optional

OPTION = "reasoning_effort"
UNSET = "default"

# For most providers the note is ready at once. For a few Hermes asks the provider, and no start waits for that.
NOTE_WITHIN_S = 0.5


@dataclass
class Effort:
    configured: str = UNSET
    chosen: str | None = None
    note: Future[str | None] | None = None
    is_open: bool = False

    @property
    def level(self) -> str:
        return self.chosen or self.configured


def level_of(reasoning: Json | None) -> str:
    if not reasoning:
        return UNSET
    return reasoning.get("effort", UNSET) if reasoning.get("enabled", True) else "none"


def note_on(agent: Any, off: Json, levels: list[Json]) -> str | None:
    """Has Hermes build a request at each level, without sending it, to see what of the effort would get through."""

    def request_with(reasoning: Json) -> Json:
        agent.reasoning_config = reasoning
        return agent._build_api_kwargs([{"role": "user", "content": "."}])

    with suppress(Exception):
        first, *others = (request_with(level) for level in levels)
        if any(other != first for other in others):
            return None
        if request_with(off) == first:
            return "Hermes sends no effort to this model, so the choice has no effect."
        return "Hermes only turns this model's reasoning on or off."
    return None


def install(feature: Feature) -> None:
    levels: list[str] = list(find("hermes_constants:VALID_REASONING_EFFORTS"))
    parse = find("hermes_constants:parse_reasoning_effort")
    resolve = find_optional("hermes_constants:resolve_reasoning_config", "model")
    load_config = find("hermes_cli.config:load_config")
    find("run_agent:AIAgent.__init__", "reasoning_config")
    efforts: dict[str, Effort] = {}
    notes = ThreadPoolExecutor(1)

    def configured_for(model: str) -> str:
        config = load_config()
        if resolve:
            return level_of(resolve(config, model=model))
        section = config.get("agent")
        return level_of(parse(section.get(OPTION) if isinstance(section, dict) else None))

    def options_of(effort: Effort) -> list[Json]:
        values = [*([UNSET] if effort.configured == UNSET else []), "none", *levels]
        option = {
            "id": OPTION,
            "name": "Reasoning effort",
            "description": effort.note.result() if effort.note and effort.note.done() else None,
            "category": "thought_level",
            "type": "select",
            "currentValue": effort.level,
            "options": [{"value": value, "name": value} for value in values],
        }
        return [option]

    def announce(session_id: str) -> None:
        effort = efforts[session_id]
        if effort.is_open:
            update = {"sessionUpdate": "config_option_update", "configOptions": options_of(effort)}
            feature.client.update(session_id, update)

    @feature.each_agent
    def follow_model(agent: Any, session_id: str) -> None:
        effort = efforts.setdefault(session_id, Effort())
        effort.configured = configured_for(agent.model)
        effort.note = notes.submit(note_on, copy.copy(agent), parse("none"), [parse(level) for level in levels])
        effort.note.add_done_callback(lambda _: feature.client.loop.call_soon_threadsafe(announce, session_id))
        announce(session_id)

    # A change waits for the next turn: some providers refuse a tool loop whose reasoning is switched half way.
    @feature.before_turn
    def apply(agent: Any, session_id: str) -> None:
        agent.reasoning_config = parse(efforts[session_id].level)

    async def offer(params: Json, proceed: Proceed) -> Json:
        answer = await proceed(params)
        effort = efforts.get(answer.get("sessionId") or params.get("sessionId", ""))
        if not answer or not effort or not effort.note:
            return answer
        await asyncio.wait([asyncio.wrap_future(effort.note)], timeout=NOTE_WITHIN_S)
        effort.is_open = True
        return answer | {"configOptions": [*answer.get("configOptions", []), *options_of(effort)]}

    for method in ("session/new", "session/load", "session/resume"):
        feature.intercept(method)(offer)

    @feature.intercept("session/set_config_option")
    async def choose(params: Json, proceed: Proceed) -> Json:
        effort = efforts.get(params["sessionId"])
        if params["configId"] != OPTION or not effort:
            return await proceed(params)
        value = params["value"]
        if value not in (UNSET, "none", *levels):
            raise ValueError(f"It knows no reasoning effort “{value}”, only none, {', '.join(levels)}.")
        effort.chosen = None if value == UNSET else value
        return {"configOptions": options_of(effort)}
