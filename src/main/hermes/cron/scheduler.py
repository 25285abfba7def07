"""Tells whether anything will fire this profile's jobs. gateway_state.json cannot: it says "running" after a kill."""

from pathlib import Path
from typing import Any

from probe import find, find_optional

# The gateway looks for due jobs once a minute, and notes each time that it did.
STALE_SECONDS = 200


def state_in(root: Path) -> str:
    provider = find_optional("cron.scheduler_provider:resolve_cron_scheduler")
    if provider and provider().name != "builtin":
        return "elsewhere"
    running_pid = find("gateway.status:get_running_pid", "pid_path", "cleanup_stale")
    heartbeat_age = find_optional("cron.jobs:get_ticker_heartbeat_age")
    age: float | None = heartbeat_age() if heartbeat_age else None
    if running_pid(cleanup_stale=False):
        return "stalled" if age is not None and age > STALE_SECONDS else "running"
    # The default profile's gateway can serve the others, and then leaves its heartbeat in each.
    is_served = age is not None and age <= STALE_SECONDS and running_pid(root / "gateway.pid", cleanup_stale=False)
    return "running" if is_served else "stopped"


def answer(request: dict[str, Any]) -> object:
    # .env may name the time zone.
    find("hermes_cli.env_loader:load_hermes_dotenv")()
    now = find("hermes_time:now")()
    zone = {"name": str(now.tzinfo), "offsetMinutes": now.utcoffset().total_seconds() / 60}
    return {"state": state_in(Path(request["root"])), "zone": zone}
