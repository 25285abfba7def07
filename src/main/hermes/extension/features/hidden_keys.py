"""Takes the key out of a provider's refusal that repeats it, before Hermes prints, logs or sends those words."""

from typing import Any

from ..feature import Feature

# Shorter values are placeholders such as `none`, and ordinary words too.
MIN_KEY_CHARS = 12


def install(feature: Feature) -> None:
    is_wrapped = False

    def make_error(original: Any, client: Any, response: Any, *args: Any, **options: Any) -> Any:
        feature.guarded(hide_key)(client, response)
        return original(client, response, *args, **options)

    @feature.each_agent
    def wrap_client(_agent: Any, _session_id: str) -> None:
        """Not sooner, because the import would add half a second to `initialize`."""
        nonlocal is_wrapped
        if not is_wrapped:
            feature.wrap("openai._base_client:BaseClient._make_status_error_from_response", "response")(make_error)
        is_wrapped = True


def hide_key(client: Any, response: Any) -> None:
    key, body = getattr(client, "api_key", None), getattr(response, "_content", None)
    if isinstance(key, str) and len(key) >= MIN_KEY_CHARS and body:
        response._content = body.replace(key.encode(), b"***")
