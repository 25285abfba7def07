"""The connection to Petasos, as plain JSON: the ACP library that Hermes pins has no models for much that we send."""

import asyncio
from collections.abc import Awaitable, Callable
from concurrent.futures import Future
from typing import Any

Json = dict[str, Any]
Proceed = Callable[[Json], Awaitable[Json]]
Interceptor = Callable[[Json, Proceed], Awaitable[Json]]


class Client:
    def __init__(self, connection: Any) -> None:
        self.loop = asyncio.get_running_loop()
        self._rpc = connection._conn
        self._handle = self._rpc._handler
        self._interceptors: dict[str, list[Interceptor]] = {}
        self._editors: dict[str, list[Callable[[Json], None]]] = {}
        self._rpc._handler = self._receive
        self._rpc.send_request = self._edited(self._withdrawable(self._rpc.send_request))
        self._rpc.send_notification = self._edited(self._rpc.send_notification)

    def intercept(self, method: str, interceptor: Interceptor) -> None:
        self._interceptors.setdefault(method, []).append(interceptor)

    def edit_outgoing(self, method: str, edit: Callable[[Json], None]) -> None:
        self._editors.setdefault(method, []).append(edit)

    def ask(self, method: str, params: Json) -> Future[Json]:
        """From any thread. On the event loop, await it through `asyncio.wrap_future`."""
        return asyncio.run_coroutine_threadsafe(self._rpc.send_request(method, params), self.loop)

    def notify(self, method: str, params: Json) -> Future[None]:
        """From any thread. Notifications leave in the order of the calls."""
        return asyncio.run_coroutine_threadsafe(self._rpc.send_notification(method, params), self.loop)

    def update(self, session_id: str, update: Json) -> Future[None]:
        return self.notify("session/update", {"sessionId": session_id, "update": update})

    def tell(self, kind: str, **fields: Any) -> Future[None]:
        """News for which ACP has no word."""
        return self.notify("_petasos/event", {"type": kind, **fields})

    async def _receive(self, method: str, params: Json | None, is_notification: bool) -> Any:
        interceptors = self._interceptors.get(method)
        if not interceptors:
            return await self._handle(method, params, is_notification)

        async def pass_on(rest: list[Interceptor], given: Json) -> Json:
            if rest:
                return await rest[0](given, lambda changed: pass_on(rest[1:], changed))
            answer = await self._handle(method, given, is_notification)
            if answer is None or isinstance(answer, dict):
                return answer or {}
            return answer.model_dump(mode="json", by_alias=True, exclude_none=True, exclude_unset=True)

        return await pass_on(interceptors, params or {})

    def _withdrawable(self, send: Callable[[str, Any], Awaitable[Any]]) -> Callable[[str, Any], Awaitable[Any]]:
        """Cancelling the future of a request takes it off the user's screen."""

        async def send_request(method: str, params: Any = None) -> Any:
            request_id = getattr(self._rpc, "_next_request_id", None)
            try:
                return await send(method, params)
            except asyncio.CancelledError:
                self.notify("$/cancel_request", {"requestId": request_id})
                raise

        return send_request

    def _edited(self, send: Callable[[str, Any], Awaitable[Any]]) -> Callable[[str, Any], Awaitable[Any]]:
        async def send_edited(method: str, params: Any = None) -> Any:
            for edit in self._editors.get(method, []):
                edit(params)
            return await send(method, params)

        return send_edited
