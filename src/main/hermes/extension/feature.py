"""The ways in which a feature changes Hermes. Each is void while the feature is off, so that it fails alone."""

import asyncio
import functools
import traceback
from collections.abc import Callable
from typing import Any, TypeVar

from .client import Client, Interceptor, Json, Proceed
from .probe import find, locate

Function = TypeVar("Function", bound=Callable[..., Any])


class Feature:
    def __init__(self, name: str, server: Any, client: Client) -> None:
        self.name = name
        self.server = server
        self.client = client
        self.why_off: str | None = None

    def switch_off(self, reason: str) -> None:
        self.why_off = reason
        self.client.tell("off", feature=self.name, reason=reason)

    def wrap(self, path: str, *parameters: str) -> Callable[[Function], Function]:
        """Puts the function in place of Hermes's. It gets Hermes's first, and must pass on unknown arguments."""
        original = find(path, *parameters)

        def replace(wrapper: Function) -> Function:
            @functools.wraps(original)
            def wrapped(*args: Any, **options: Any) -> Any:
                return original(*args, **options) if self.why_off else wrapper(original, *args, **options)

            setattr(*locate(path), wrapped)
            return wrapper

        return replace

    def intercept(self, method: str) -> Callable[[Interceptor], Interceptor]:
        """Gets a request or a notification from Petasos ahead of Hermes, and may change it or its answer."""

        def add(interceptor: Interceptor) -> Interceptor:
            async def while_on(params: Json, proceed: Proceed) -> Json:
                return await (proceed(params) if self.why_off else interceptor(params, proceed))

            self.client.intercept(method, while_on)
            return interceptor

        return add

    def serve(self, name: str) -> Callable[[Function], Function]:
        """Answers `_petasos/NAME`, on a thread of its own. The message of what it raises is shown to the user."""

        def add(answer: Function) -> Function:
            self.intercept(f"_petasos/{name}")(lambda params, _: asyncio.to_thread(answer, params))
            return answer

        return add

    def edit_outgoing(self, method: str) -> Callable[[Function], Function]:
        """May change the params of what is about to go to Petasos, in place. It runs on the event loop."""

        def add(edit: Function) -> Function:
            self.client.edit_outgoing(method, self.guarded(edit))
            return edit

        return add

    def each_agent(self, step: Function) -> Function:
        """Calls `step(agent, session_id)` when Hermes builds a chat's agent: on new, load, fork and a model switch."""

        @self.wrap("acp_adapter.session:SessionManager._make_agent", "session_id")
        def make_agent(original: Any, *args: Any, **options: Any) -> Any:
            agent = original(*args, **options)
            self.guarded(step)(agent, options["session_id"])
            return agent

        return step

    def before_turn(self, step: Function) -> Function:
        """Calls `step(agent, session_id)` on the turn's thread, once Hermes has set its own callbacks there."""
        self._around_turn(step, None)
        return step

    def after_turn(self, step: Function) -> Function:
        """Calls `step(agent, session_id, result)` on the turn's thread. It may change the result in place."""
        self._around_turn(None, step)
        return step

    def guarded(self, step: Callable[..., Any]) -> Callable[..., None]:
        """For our own code on Hermes's path. If it fails, the feature goes off and Hermes goes on."""

        def run(*args: Any, **options: Any) -> None:
            try:
                if not self.why_off:
                    step(*args, **options)
            except Exception as error:
                traceback.print_exc()
                self.switch_off(f"It failed inside Hermes: {error!r}")

        return run

    def _around_turn(self, before: Callable[..., Any] | None, after: Callable[..., Any] | None) -> None:
        find("run_agent:AIAgent.run_conversation")

        @self.each_agent
        def watch_turns(agent: Any, session_id: str) -> None:
            converse = agent.run_conversation

            @functools.wraps(converse)
            def turn(*args: Any, **options: Any) -> Any:
                if before:
                    self.guarded(before)(agent, session_id)
                result = converse(*args, **options)
                if after:
                    self.guarded(after)(agent, session_id, result)
                return result

            agent.run_conversation = turn
