"""Reads and writes the ids of models, each of which says where the model is served.

    anthropic:opus          a provider that Hermes knows
    custom:work:qwen3:8b    the endpoint that config.yaml names `work`
    custom:qwen3:8b         the main endpoint, the one under `model:`
    qwen3:8b                wherever the chat is now

Hermes itself calls every endpoint `custom`, takes `qwen3` for an endpoint's name, and moves a model that it knows
from elsewhere to that other provider.
"""

from contextlib import suppress
from typing import Any, NamedTuple

from .client import Json
from .probe import find

MAIN = "custom"


class Route(NamedTuple):
    provider: str
    model: str

    @property
    def id(self) -> str:
        return f"{self.provider}:{self.model}"


def endpoint_slug(name: str) -> str:
    return "custom:" + name.strip().lower().replace(" ", "-").removeprefix("custom:")


class Routes:
    def __init__(self) -> None:
        self.resolve = find("hermes_cli.runtime_provider:resolve_runtime_provider", "requested", "target_model")
        self.is_named = find("hermes_cli.runtime_provider:has_named_custom_provider")
        self.name_at = find("hermes_cli.runtime_provider:find_custom_provider_identity")
        self._configured = find("hermes_cli.runtime_provider:resolve_requested_provider")
        self._parse = find("hermes_cli.models:parse_model_input")
        self._fetch = find("hermes_cli.models:fetch_api_models")
        self._load_config = find("hermes_cli.config:load_config")

    def of(self, agent: Any) -> Route:
        if agent.provider != "custom":
            return Route(agent.provider, agent.model)
        return Route(self.endpoint_with(agent.base_url, agent.api_key), agent.model)

    def endpoint_with(self, url: str, key: str) -> str:
        """Two endpoints may share an address, so the key decides too."""
        for name in (self._configured(), self.name_at(url)):
            if name and self.is_named(name):
                runtime = self.resolve(requested=name)
                if (runtime["base_url"].rstrip("/"), runtime["api_key"]) == (url.rstrip("/"), key):
                    return endpoint_slug(name)
        return MAIN

    def main_runtime(self) -> Json | None:
        """None where config.yaml starts a chat at a provider or at a named endpoint."""
        with suppress(Exception):
            runtime: Json = self.resolve(requested=None)
            if runtime["provider"] == "custom" and not self.is_named(self._configured()):
                return runtime
        return None

    def main_models(self, runtime: Json) -> list[str]:
        """Asks the endpoint, with its own key."""
        listed = self._fetch(runtime["api_key"], runtime["base_url"]) or []
        return list(dict.fromkeys(filter(None, [self._configured_model(), *listed])))

    def is_provider(self, name: str) -> bool:
        return self._parse(f"{name}:model", "")[0] != ""

    def read(self, model_id: str, current: Route) -> Route | None:
        """None for an id that says nothing of its own about the place, which is left to Hermes."""
        model_id = model_id.strip()
        prefix, _, rest = model_id.partition(":")
        if rest and prefix.lower() == "custom":
            return self._named(rest) or self._unnamed(rest, current)
        provider, model = self._parse(model_id, "")
        if provider:
            return self._unnamed(model, current) if provider == "custom" else Route(provider, model)
        if named := self._named(model_id):
            return named
        return Route(current.provider, model_id) if current.provider.startswith("custom:") else None

    def _named(self, text: str) -> Route | None:
        """A name may hold colons too, as the `Local (localhost:11434)` that `hermes model` makes up."""
        parts = text.split(":")
        for cut in range(1, len(parts)):
            name, model = endpoint_slug(":".join(parts[:cut])), ":".join(parts[cut:])
            if model and self.is_named(name):
                return Route(name, model)
        return None

    def _unnamed(self, model: str, current: Route) -> Route | None:
        main = self.main_runtime()
        name, has_colon, _ = model.partition(":")
        is_in_use = model in (current.model, self._configured_model())
        if has_colon and not is_in_use and not (main and model in self.main_models(main)):
            raise ValueError(f"config.yaml has no endpoint named “{name}”.")
        if main:
            return Route(MAIN, model)
        if current.provider == MAIN:
            return None
        if current.provider.startswith("custom:"):
            return Route(current.provider, model)
        raise ValueError("config.yaml has no main custom endpoint. Name one, as in custom:NAME:MODEL.")

    def _configured_model(self) -> str:
        section = self._load_config().get("model")
        return str(section.get("default") or "") if isinstance(section, dict) else ""
