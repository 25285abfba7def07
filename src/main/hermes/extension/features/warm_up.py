"""Does, while the process waits, what Hermes otherwise does between the first message and the first token.

It opens no session and builds no agent. Hermes's probe of the toolchain is left out too: it runs Python in the chat's
folder, a new chat has begun it by opening its session, and a loaded one does not wait for it.
"""

import asyncio
import gc
import os
import ssl
import time
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import cache, partial
from importlib import import_module
from typing import Any

from ..cli_options import CliOptions
from ..client import Json, Proceed
from ..feature import Feature
from ..probe import find
from .cli_tools import options_in

# What Hermes imports only once it builds an agent, and then once it runs a turn. No release has all of them.
MODULES = """
    httpcore openai tools.mcp_tool agent.agent_init agent.agent_runtime_helpers agent.anthropic_adapter
    agent.transports.anthropic agent.transports.bedrock agent.transports.chat_completions agent.transports.codex
    agent.ssl_guard agent.ssl_verify agent.image_routing agent.copilot_acp_client agent.vertex_adapter
    tools.lazy_deps tools.schema_sanitizer tools.tool_search tools.checkpoint_manager tools.env_probe
    gateway.session_context hermes_cli.backup hermes_cli.model_catalog hermes_cli.copilot_auth
    hermes_cli.mcp_security hermes_cli.sqlite_safe_read

    openai.resources.chat agent.conversation_loop agent.chat_completion_helpers agent.system_prompt
    agent.aux_accounting agent.credits_tracker agent.rate_limit_tracker agent.relay_llm agent.relay_runtime
    agent.subagent_lifecycle hermes_cli.lifecycle hermes_cli.observability.relay_shared_metrics
    hermes_cli.skin_engine tools.hook_output_spill unittest.mock
"""

# Whether a tool can be used may also hang on what no file shows, such as whether Docker runs.
TOOLS_KEPT_SECONDS = 600

# Long enough for a request that has arrived to get its turn on the event loop.
BETWEEN_STEPS_SECONDS = 0.002


def install(feature: Feature) -> None:
    make_tls_context = share_tls_context(feature)
    list_tools = list_tools_ahead(feature)
    is_prompted = False

    def steps() -> Iterator[Callable[[], object]]:
        yield from (partial(import_if_present, name) for name in MODULES.split())
        yield make_tls_context
        yield list_tools
        # A full collection of all that is imported takes 0.1 s, and would be due about now.
        yield gc.freeze

    @feature.intercept("_petasos/warm_up")
    async def warm_up(_params: Json, _proceed: Proceed) -> Json:
        """Not on a thread, where Hermes's circles of imports could meet those of a request, half done."""
        for step in steps():
            await asyncio.sleep(BETWEEN_STEPS_SECONDS)
            if is_prompted:
                break
            feature.guarded(step)()
        return {}

    @feature.intercept("session/prompt")
    async def prompt(params: Json, proceed: Proceed) -> Json:
        nonlocal is_prompted
        is_prompted = True
        return await proceed(params)


def import_if_present(name: str) -> None:
    with suppress(ImportError):
        import_module(name)


def list_tools_ahead(feature: Feature) -> Callable[[], None]:
    """The result has Hermes check which tools can be used. Hermes keeps that list until config.yaml changes, so it
    is dropped if the first agent is built much later, or after a login or the install of a program.
    """
    define = find("model_tools:get_tool_definitions", "enabled_toolsets", "disabled_toolsets", "quiet_mode")
    forget = [find("model_tools:_clear_tool_defs_cache"), find("tools.registry:invalidate_check_fn_cache")]
    logins = find("hermes_constants:get_hermes_home")() / "auth.json"
    cli_options = CliOptions()
    listed: list[tuple[float, list[float]]] = []

    def change_times() -> list[float]:
        return [os.path.getmtime(path) for path in [logins, *os.get_exec_path()] if os.path.exists(path)]

    def list_tools() -> None:
        options = options_in(os.getcwd(), cli_options)
        define(**{name: options[name] for name in ("enabled_toolsets", "disabled_toolsets")}, quiet_mode=True)
        listed.append((time.time(), change_times()))

    def forget_if_outdated() -> None:
        at, times = listed.pop()
        if time.time() - at > TOOLS_KEPT_SECONDS or times != change_times():
            for each in forget:
                each()

    @feature.wrap("acp_adapter.session:SessionManager._make_agent")
    def make_agent(original: Any, *args: Any, **options: Any) -> Any:
        if listed:
            feature.guarded(forget_if_outdated)()
        return original(*args, **options)

    return list_tools


def share_tls_context(feature: Feature) -> Callable[[], object]:
    """Hermes makes a dozen HTTP transports for an agent, and three for each call to a model. Each would read all
    root certificates anew. Those that ask for httpx's usual checks now share one context, which the result makes.
    """
    path = "httpx._transports.default:create_ssl_context"
    create = find(path, "verify", "cert", "trust_env")
    usual = {"verify": True, "cert": None, "trust_env": True}

    @cache
    def context_for(*_roots: str | None) -> ssl.SSLContext:
        return create(**usual)

    def shared() -> ssl.SSLContext:
        return context_for(os.getenv("SSL_CERT_FILE"), os.getenv("SSL_CERT_DIR"))

    @feature.wrap(path)
    def share(original: Any, *args: Any, **options: Any) -> ssl.SSLContext:
        return shared() if not args and options == usual else original(*args, **options)

    return shared
