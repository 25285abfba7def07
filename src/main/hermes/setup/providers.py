"""Lists Hermes's providers, tries one without saving anything, and saves its key, all by Hermes's own functions."""

import io
import os
import signal
import sys
import tempfile
from collections.abc import Callable, Generator
from contextlib import contextmanager, redirect_stderr, suppress
from pathlib import Path
from typing import Any

from probe import find, find_optional
from side_script import Refusal

Json = dict[str, Any]

# A model on the user's own computer may have to be loaded first.
ANSWER_WITHIN_S = 90
MAX_REASON = 1000


def catalogue() -> list[Any]:
    return find("hermes_cli.provider_catalog:provider_catalog")()


def key_variables(request: Json) -> list[str]:
    """The first is the one that a key is saved under."""
    if request["keyVariable"]:
        return [request["keyVariable"]]
    names = [name for each in catalogue() if each.slug == request["provider"] for name in each.api_key_env_vars]
    if not names:
        raise Refusal(f"it takes no key for {request['provider']}.")
    return names


def list_providers(_request: Json) -> list[Json]:
    registry = find("hermes_cli.auth:PROVIDER_REGISTRY")
    models = find_optional("hermes_cli.models:_PROVIDER_MODELS") or {}
    pools = find("hermes_cli.auth:read_credential_pool")()
    sign_in_of = find("hermes_cli.auth:get_provider_auth_state")
    is_usable = find("hermes_cli.auth:has_usable_secret")

    def is_connected(provider: Any) -> bool:
        """From files alone. Hermes's own status may renew a sign-in, or start another program."""
        if any(is_usable(os.environ.get(name)) for name in provider.api_key_env_vars):
            return True
        stored = [entry for entry in pools.get(provider.slug) or [] if not str(entry.get("source")).startswith("env:")]
        return bool(stored or (provider.auth_type.startswith("oauth") and sign_in_of(provider.slug)))

    return [
        {
            "id": each.slug,
            "name": each.label,
            "description": each.description,
            "authType": each.auth_type,
            "needsAddress": each.slug in registry and not registry[each.slug].inference_base_url,
            "isConnected": is_connected(each),
            "keyPage": each.signup_url,
            "models": list(models.get(each.slug, [])),
        }
        for each in catalogue()
    ]


def resolve(request: Json) -> Json:
    """The address and key that Hermes would give a chat."""
    resolver = find("hermes_cli.runtime_provider:resolve_runtime_provider", "requested", "target_model")
    return resolver(requested=request["provider"], target_model=request["model"] or None)


def is_elsewhere(runtime: Json, request: Json) -> bool:
    return bool(request["address"]) and runtime["base_url"].rstrip("/").lower() != request["address"].lower()


def has_other_key(runtime: Json, request: Json) -> bool:
    # Hermes trades Copilot's key for a token.
    return bool(request["key"]) and request["provider"] != "copilot" and runtime["api_key"] != request["key"]


@contextmanager
def as_if_saved(request: Json) -> Generator[Json]:
    """Moves Hermes to a home of its own with the edited config.yaml. The key is only in this process's memory.

    A stored key or sign-in is tried in the real home, since a sign-in that is renewed in a copy would be lost.
    """
    if request["config"] is None:
        yield resolve(request)
        return
    if request["key"]:
        first, *others = key_variables(request)
        os.environ.update({first: request["key"]} | dict.fromkeys(others, ""))
    # So that the folder is removed when the test is cancelled.
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(1))
    with tempfile.TemporaryDirectory(prefix="petasos-trial-", ignore_cleanup_errors=True) as home:
        Path(home, "config.yaml").write_bytes(request["config"].encode())
        os.environ["HERMES_HOME"] = home
        runtime = resolve(request)
        if is_elsewhere(runtime, request):
            raise Refusal("`CUSTOM_BASE_URL`, or an endpoint named `custom`, makes it use another address.")
        yield runtime | {"api_key": request["key"]} if has_other_key(runtime, request) else runtime


def list_models(request: Json) -> list[str]:
    with as_if_saved(request) as runtime:
        # Hermes's list for a custom endpoint falls back on the keys of other providers.
        if runtime["provider"] == "custom":
            found = find("hermes_cli.models:probe_api_models")(runtime["api_key"], runtime["base_url"])["models"]
        else:
            found = find("hermes_cli.models:provider_model_ids")(request["provider"])
    return list(dict.fromkeys(str(model) for model in found or [] if model))


def client_for(runtime: Json, model: str) -> tuple[Any, str]:
    """Hermes's own client, and the model as Hermes spells it for that provider."""
    make = find("agent.auxiliary_client:resolve_provider_client", "explicit_base_url", "explicit_api_key")
    provider, url, key, mode = (runtime[name] for name in ("provider", "base_url", "api_key", "api_mode"))
    if not key:
        raise Refusal(f"it has no key for {provider}.")
    # Hermes's client for OpenRouter goes to its usual address, whichever one the chat would use.
    if provider not in ("openrouter", "custom"):
        client, spelled = make(provider, model, explicit_base_url=url, explicit_api_key=key, api_mode=mode)
        if client is not None:
            return client, spelled
        if provider == "anthropic":
            raise Refusal("it has no client for Anthropic, and may have failed to install its package.")
    # Some providers that sign in, such as Qwen and MiniMax, have no client of their own either.
    if mode != "anthropic_messages":
        return make("custom", model, explicit_base_url=url, explicit_api_key=key, api_mode=mode)
    # Given this mode at once, Hermes would first turn an address that ends in `/anthropic` into `/v1`.
    client, spelled = make("custom", model, explicit_base_url=url, explicit_api_key=key, api_mode="chat_completions")
    return find("agent.auxiliary_client:_maybe_wrap_anthropic")(client, spelled, key, url, mode), spelled


def ask_model(request: Json) -> Json | None:
    """None if the model answered."""
    with as_if_saved(request) as runtime:
        client, model = client_for(runtime, request["model"])
        client.max_retries = 0
        failed = {"address": runtime["base_url"]}
        try:
            question = [{"role": "user", "content": "Reply with the word OK."}]
            reply = client.chat.completions.create(model=model, messages=question, timeout=ANSWER_WITHIN_S)
        except Exception as error:
            reason = reason_of(error).replace(str(runtime["api_key"]), "•••")[:MAX_REASON]
            return failed | {
                "status": getattr(error, "status_code", None),
                "type": type(error).__name__,
                "reason": reason,
            }
        return None if getattr(reply, "choices", None) else failed | {"status": 200, "type": "", "reason": ""}


def reason_of(error: Exception) -> str:
    body = getattr(error, "body", None)
    if isinstance(body, dict) and body.get("message"):
        return str(body["message"])
    is_bare = getattr(error, "status_code", None) is None
    return str(error.__cause__ if is_bare and error.__cause__ else error)


def save_key(request: Json) -> None:
    """`save_env_value_secure` is not used, because it may print config.yaml again without its comments."""
    name = key_variables(request)[0]
    # Where Hermes declines, as on a managed install, it says so and returns as usual.
    with redirect_stderr(io.StringIO()) as said:
        find("hermes_cli.config:save_env_value")(name, request["key"])
    if find("hermes_cli.config:load_env")().get(name) != request["key"]:
        raise Refusal(" ".join(said.getvalue().split()) or f"its .env does not have {name} afterwards.")


def find_override(request: Json) -> str | None:
    """What Hermes takes from elsewhere in spite of what was saved. A chat reports a provider that does not resolve."""
    with suppress(Exception):
        runtime = resolve(request)
        return "address" if is_elsewhere(runtime, request) else "key" if has_other_key(runtime, request) else None
    return None


ACTIONS: dict[str, Callable[[Json], object]] = {
    each.__name__: each for each in (list_providers, list_models, ask_model, save_key, find_override)
}


def answer(request: Json) -> object:
    find("hermes_cli.env_loader:load_hermes_dotenv")()
    try:
        return ACTIONS[request["action"]](request)
    except find("hermes_cli.auth:AuthError") as error:
        raise Refusal(str(error)) from error
