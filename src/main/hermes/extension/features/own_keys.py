"""Has a chat on a custom endpoint rebuilt with that endpoint's own key.

Hermes rebuilds a chat's agent from its stored address and the key of its stored provider, which may belong to
another endpoint, and calls the address at once to ask for the model's context length.
"""

import threading
from contextlib import suppress
from typing import Any

from ..client import Json
from ..feature import Feature
from ..probe import find

RESOLVE = "hermes_cli.runtime_provider:resolve_runtime_provider"


def comparable(url: str) -> str:
    return url.split("?")[0].rstrip("/").lower()


def install(feature: Feature) -> None:
    resolve = find(RESOLVE, "requested")
    name_of = find("hermes_cli.runtime_provider:find_custom_provider_identity")
    is_named = find("hermes_cli.runtime_provider:has_named_custom_provider")
    # `_make_agent` takes no key, so its one look-up gets this answer.
    prepared = threading.local()

    def runtime_at(url: str, provider: str) -> Json:
        # Hermes's own choice first, then the configured provider. Each raises if it is not set up.
        for requested in (provider, None):
            with suppress(Exception):
                runtime: Json = resolve(requested=requested)
                if comparable(runtime["base_url"]) == comparable(url):
                    return runtime
        name = name_of(url)
        if name and is_named(name):
            return resolve(requested=name)
        # For an address that config.yaml lacks, Hermes gives only a key that belongs to that host, or none.
        return resolve(requested="custom", explicit_base_url=url)

    @feature.wrap(RESOLVE)
    def resolve_prepared(original: Any, *args: Any, **options: Any) -> Json:
        return vars(prepared).pop("runtime", None) or original(*args, **options)

    @feature.wrap("acp_adapter.session:SessionManager._make_agent", "base_url", "requested_provider")
    def make_agent(original: Any, *args: Any, **options: Any) -> Any:
        url, provider = options.get("base_url"), options.get("requested_provider")
        if url and provider in ("custom", "openrouter"):
            prepared.runtime = runtime_at(url, provider)
        try:
            return original(*args, **options)
        finally:
            vars(prepared).clear()
