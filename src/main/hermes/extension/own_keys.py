"""Runs `hermes ARGS` so that a chat on a custom endpoint is rebuilt with that endpoint's own key.

Hermes rebuilds a chat's agent from its stored address and the key of its stored provider, which may belong to
another endpoint, and calls the address at once to ask for the model's context length. This changes one function in
memory and no file. If a name that it needs is gone, it exits before it answers, and Petasos starts plain Hermes.
"""

import sys
from contextlib import suppress
from typing import Any

sys.argv[0] = "hermes"

import hermes_cli.main  # First, because it applies `-p` before anything reads HERMES_HOME.
import acp

Runtime = dict[str, Any]


def comparable(url: str) -> str:
    return url.split("?")[0].rstrip("/").lower()


def use_own_keys() -> None:
    from acp_adapter.session import SessionManager
    from hermes_cli import runtime_provider
    from hermes_cli.runtime_provider import find_custom_provider_identity, has_named_custom_provider

    make_agent = SessionManager._make_agent
    resolve = runtime_provider.resolve_runtime_provider

    def runtime_at(url: str, provider: str) -> Runtime:
        # Hermes's own choice first, then the configured provider. Each raises if it is not set up.
        for requested in (provider, None):
            with suppress(Exception):
                runtime: Runtime = resolve(requested=requested)
                if comparable(runtime["base_url"]) == comparable(url):
                    return runtime
        name = find_custom_provider_identity(url)
        if name and has_named_custom_provider(name):
            return resolve(requested=name)
        # For an address that config.yaml lacks, Hermes gives only a key that belongs to that host, or none.
        return resolve(requested="custom", explicit_base_url=url)

    def make_agent_with_own_key(self: Any, *args: Any, **options: Any) -> Any:
        url, provider = options.get("base_url"), options.get("requested_provider")
        if not url or provider not in ("custom", "openrouter"):
            return make_agent(self, *args, **options)
        runtime = runtime_at(url, provider)

        # `_make_agent` takes no key, so its one look-up gets this answer.
        def answer_once(*_args: Any, **_options: Any) -> Runtime:
            runtime_provider.resolve_runtime_provider = resolve
            return runtime

        runtime_provider.resolve_runtime_provider = answer_once
        try:
            return make_agent(self, *args, **options)
        finally:
            runtime_provider.resolve_runtime_provider = resolve

    SessionManager._make_agent = make_agent_with_own_key


serve = acp.run_agent


def serve_with_own_keys(*args: Any, **options: Any) -> Any:
    """By the time that Hermes serves, it has loaded `.env` and its plugins."""
    use_own_keys()
    return serve(*args, **options)


acp.run_agent = serve_with_own_keys
sys.exit(hermes_cli.main.main())
