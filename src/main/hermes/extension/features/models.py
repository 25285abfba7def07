"""Lists the models of every provider, and switches to the one that an id names, with its own address and key."""

import asyncio
from typing import Any

from ..client import Json, Proceed
from ..feature import Feature
from ..inventory import Inventory
from ..probe import find, find_optional
from ..routes import MAIN, Route, Routes

SAVES_CONFIG = "hermes_cli.model_switch:_save_discovered_models_to_config"


def install(feature: Feature) -> None:
    routes = Routes()
    inventory = Inventory(routes)
    find("acp_adapter.session:SessionManager._make_agent", "model", "requested_provider", "base_url", "api_mode")
    find("acp_adapter.session:SessionManager.save_session")
    sessions = feature.server.session_manager

    # From 0.19, listing an endpoint's models makes Hermes print config.yaml anew, without its comments.
    if find_optional(SAVES_CONFIG):
        feature.wrap(SAVES_CONFIG)(lambda *_args, **_options: None)

    @feature.serve("models")
    def list_models(params: Json) -> Json:
        return {"models": inventory.models(params["refresh"])}

    def runtime_for(route: Route) -> Json:
        """Raises for a provider that is not set up, where Hermes would go on at the configured one."""
        requested = None if route.provider == MAIN else route.provider
        runtime: Json = routes.resolve(requested=requested, target_model=route.model)
        if route.provider == "openrouter" and not runtime["api_key"]:
            raise ValueError("It has no API key for OpenRouter.")
        return runtime

    def switch(state: Any, route: Route, runtime: Json) -> None:
        if state.is_running:
            raise RuntimeError("The session is busy.")
        state.agent = sessions._make_agent(
            session_id=state.session_id,
            cwd=state.cwd,
            model=route.model,
            requested_provider=None if route.provider == MAIN else route.provider,
            base_url=runtime["base_url"],
            api_mode=runtime["api_mode"],
        )
        state.model = route.model
        sessions.save_session(state.session_id)

    def route_of(state: Any) -> Route:
        return routes.of(state.agent)._replace(model=state.model or state.agent.model)

    @feature.intercept("session/set_model")
    async def set_model(params: Json, proceed: Proceed) -> Json:
        state = sessions.get_session(params["sessionId"])
        if not state:
            return await proceed(params)
        route = await asyncio.to_thread(routes.read, params["modelId"], route_of(state))
        if route:
            switch(state, route, await asyncio.to_thread(runtime_for, route))
        else:
            await proceed(params)
        return {"_meta": {"petasos": {"modelId": (route or route_of(state)).id}}}

    @feature.wrap("acp_adapter.server:HermesACPAgent._cmd_model", "args", "state")
    def model_command(original: Any, server: Any, args: str, state: Any, *more: Any, **options: Any) -> str:
        route = routes.read(args, route_of(state)) if args.strip() else None
        if not route:
            return original(server, args, state, *more, **options)
        switch(state, route, runtime_for(route))
        # The client reads the new id from these two lines, as it does from Hermes's own.
        return f"Model switched to: {route.model}\nProvider: {route.provider}"

    def name_current(models: Json, session_id: str) -> None:
        route = route_of(sessions.get_session(session_id))
        ids = (route.id, models["currentModelId"])
        others = [model for model in models["availableModels"] if model["modelId"] not in ids]
        models.update(currentModelId=route.id, availableModels=[{"modelId": route.id, "name": route.model}, *others])

    async def opened(params: Json, proceed: Proceed) -> Json:
        answer = await proceed(params)
        if answer.get("models"):
            feature.guarded(name_current)(answer["models"], answer.get("sessionId") or params["sessionId"])
        return answer

    for method in ("session/new", "session/load", "session/resume"):
        feature.intercept(method)(opened)
