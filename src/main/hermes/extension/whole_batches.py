"""Keeps the results of a batch of subagents when a later turn of their parent is stopped.

Before 0.20, a batch in the background takes that Stop for its own. Its subagents work on and Hermes waits for them,
but it reports each as interrupted, with no result.
"""

import inspect
import threading
from typing import Any

from .client import Json
from .feature import Feature
from .probe import find_optional

DISPATCH = ("tools.async_delegation:dispatch_async_delegation_batch", "goals", "runner")
RUN_CHILD = ("tools.delegate_tool:_run_single_child", "task_index", "goal")
TRIM = ("tools.delegate_tool:_apply_summary_budget", "results")


def keep_batches_whole(feature: Feature) -> None:
    # The releases with the fault have all three.
    if not all(find_optional(*name) for name in (DISPATCH, RUN_CHILD, TRIM)):
        return
    # What each subagent gave, by its place in its batch and its goal.
    results: dict[tuple[int, str], Json] = {}
    batch = threading.local()

    @feature.wrap(*DISPATCH)
    def dispatch(original: Any, *args: Any, **options: Any) -> Any:
        call = inspect.signature(original).bind(*args, **options)
        goals, runner = call.arguments["goals"], call.arguments["runner"]

        def run() -> Any:
            batch.goals = goals
            try:
                return runner()
            finally:
                del batch.goals

        call.arguments["runner"] = run
        return original(*call.args, **call.kwargs)

    @feature.wrap(*RUN_CHILD)
    def run_child(original: Any, *args: Any, **options: Any) -> Json:
        given = inspect.signature(original).bind(*args, **options).arguments
        result = results[given["task_index"], given["goal"]] = original(*args, **options)
        return result

    def restore(entries: list[Json]) -> None:
        for index, goal in enumerate(getattr(batch, "goals", [])):
            result = results.pop((index, goal), None)
            if result and entries[index]["status"] == "interrupted":
                entries[index] = result

    @feature.wrap(*TRIM)
    def trim(original: Any, *args: Any, **options: Any) -> Any:
        """The first thing that Hermes does with a batch's results, once all its subagents have ended."""
        feature.guarded(restore)(inspect.signature(original).bind(*args, **options).arguments["results"])
        return original(*args, **options)
