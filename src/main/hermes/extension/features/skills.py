"""Advertises skills, bundles and the CLI's own commands, and expands a skill as the CLI does.

A skill is expanded on the turn's thread, once the turn has begun. Stop and guidance then work while it loads, and
its question for a key belongs to that turn.
"""

import asyncio
import functools
import traceback
from concurrent.futures import Future, ThreadPoolExecutor, wait
from contextvars import ContextVar
from dataclasses import dataclass
from typing import Any

from ..client import Json, Proceed
from ..feature import Feature
from ..probe import find
from ..skill_library import Command, Expansion, SkillLibrary


@dataclass
class Prompt:
    session_id: str
    # The last is what the user typed. Any before it is the app's own, such as what a fresh chat carries over.
    texts: list[str]
    # Subagents inherit the context of their parent's turn, and with it this prompt.
    has_begun: bool = False
    expansion: Expansion | None = None


def install(feature: Feature) -> None:
    library = SkillLibrary()
    sync_bundled = find("hermes_cli.main:_sync_bundled_skills_for_startup")
    advertise = find("acp_adapter.server:HermesACPAgent._send_available_commands_update")
    # A scan can wait long behind a skill that asks for its key, so it takes no thread that others need.
    worker = ThreadPoolExecutor(1)
    current: ContextVar[Prompt | None] = ContextVar("prompt", default=None)

    async def list_afresh(session_id: str) -> None:
        await asyncio.wrap_future(worker.submit(feature.guarded(library.scan)))
        await advertise(feature.server, session_id)

    @functools.cache
    def install_and_scan() -> Future[Any]:
        """Installs the skills that come with Hermes. Like the CLI, it goes on if that fails.

        In a spare agent this scan may be old by the time that a session opens. Petasos asks for another before it
        shows the list or sends a command.
        """
        worker.submit(sync_bundled)
        return worker.submit(feature.guarded(library.scan))

    async def list_when_scanned(session_id: str) -> None:
        await asyncio.wrap_future(install_and_scan())
        await advertise(feature.server, session_id)

    @functools.cache
    def set_up(session_id: str) -> Future[Any]:
        scanned = install_and_scan()
        if not scanned.done():
            asyncio.run_coroutine_threadsafe(list_when_scanned(session_id), feature.client.loop)
        return scanned

    @feature.intercept("_petasos/warm_up")
    async def warm_up(params: Json, proceed: Proceed) -> Json:
        answer = await proceed(params)
        await asyncio.wrap_future(install_and_scan())
        return answer

    @feature.edit_outgoing("session/update")
    def add_commands(params: Json) -> None:
        if params["update"].get("sessionUpdate") != "available_commands_update":
            return
        set_up(params["sessionId"])
        listed = params["update"]["availableCommands"]
        taken = {command["name"] for command in listed}
        listed += [as_acp(name, command) for name, command in sorted(library.commands.items()) if name not in taken]

    @feature.intercept("_petasos/list_commands")
    async def list_commands(params: Json, _: Proceed) -> Json:
        await list_afresh(params["sessionId"])
        return {}

    @feature.intercept("session/prompt")
    async def note_prompt(params: Json, proceed: Proceed) -> Json:
        prompt = Prompt(params["sessionId"], [block["text"] for block in params["prompt"] if block["type"] == "text"])
        current.set(prompt)
        answer = await proceed(params)
        if prompt.expansion is None:
            return answer
        meta = answer.get("_meta", {})
        skill = {"isLoaded": prompt.expansion.message is not None, "skipped": prompt.expansion.skipped}
        return answer | {"_meta": meta | {"petasos": meta.get("petasos", {}) | {"skill": skill}}}

    @feature.wrap("run_agent:AIAgent.run_conversation", "user_message", "persist_user_message")
    def converse(original: Any, *args: Any, **options: Any) -> Json:
        prompt = current.get()
        if prompt is None or prompt.has_begun:
            return original(*args, **options)
        prompt.has_begun = True
        # The first turn builds the system prompt, which lists the skills that are installed by then.
        wait([set_up(prompt.session_id)])
        *carried, typed = prompt.texts or [""]
        try:
            prompt.expansion = library.expand(typed, prompt.session_id)
        except Exception:
            traceback.print_exc()
            prompt.expansion = Expansion(None, [])
        if prompt.expansion is None:
            return original(*args, **options)
        if prompt.expansion.message is None:
            return {"final_response": "", "messages": options.get("conversation_history") or [], "failed": True}
        text = "\n\n".join([*carried, prompt.expansion.message])
        expanded = {"user_message": with_text(options["user_message"], text), "persist_user_message": text}
        return original(*args, **options | expanded)


def as_acp(name: str, command: Command) -> Json:
    hint = {"input": {"hint": command.hint}} if command.hint else {}
    return {"name": name, "description": command.description, **hint, "_meta": {"petasos": {"kind": command.kind}}}


def with_text(content: str | list[Json], text: str) -> str | list[Json]:
    """A message that has images is a list of parts."""
    if isinstance(content, str):
        return text
    return [{"type": "text", "text": text}, *(part for part in content if part.get("type") != "text")]
