"""Lists the models of every configured provider, under ids that `routes.py` reads."""

from .client import Json
from .probe import find
from .routes import MAIN, Route, Routes, endpoint_slug


class Inventory:
    def __init__(self, routes: Routes) -> None:
        self._routes = routes
        self._build = find("hermes_cli.inventory:build_models_payload", "explicit_only", "refresh")
        self._context = find("hermes_cli.inventory:load_picker_context")

    def models(self, refresh: bool) -> list[Json]:
        """Asks the endpoints, so it may take many seconds. `refresh` drops the lists that Hermes has cached."""
        routes = self._routes
        groups: list[tuple[str, str, list[str]]] = []
        # Hermes asks the main endpoint without its key, or not at all.
        main = routes.main_runtime()
        if main and routes.endpoint_with(main["base_url"], main["api_key"]) == MAIN:
            groups.append((MAIN, "Custom endpoint", routes.main_models(main)))
        for row in self._build(self._context(), explicit_only=True, refresh=refresh)["providers"]:
            if provider := self._provider_of(row):
                groups.append((provider, str(row["name"]), [str(model) for model in row["models"]]))
        listed = {Route(provider, model).id: (model, group) for provider, group, models in groups for model in models}
        return [{"id": key, "name": name, "description": "", "group": group} for key, (name, group) in listed.items()]

    def _provider_of(self, row: Json) -> str | None:
        """None for a row that no id could reach."""
        routes, slug = self._routes, str(row["slug"])
        if slug == MAIN:
            return None
        if row.get("is_user_defined"):
            # Hermes joins entries that share an address under a name that none of them has.
            for name in (slug, routes.name_at(row.get("api_url", ""))):
                if name and routes.is_named(endpoint_slug(name)):
                    return endpoint_slug(name)
        return slug if routes.is_provider(slug) else None
