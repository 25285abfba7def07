"""Passes the questions of the `clarify` tool on to the user. `cli_tools` offers the model that tool."""

from typing import Any

from ..cli_options import CliOptions
from ..client import Json
from ..feature import Feature
from ..probe import find
from ..questions import Questions

SKIPPED = "The user skipped this question."

_installed: list[Feature] = []


def is_on() -> bool:
    return any(feature.why_off is None for feature in _installed)


def install(feature: Feature) -> None:
    find("run_agent:AIAgent.__init__", "clarify_callback")
    # Where these cannot be read, the tool is never offered.
    CliOptions()
    questions = Questions(feature)

    def ask(question: str | list[Json], choices: list[str] | None = None, multi_select: bool = False, **_: Any) -> Any:
        if isinstance(question, str):
            return questions.ask(question, choices, multi_select) or SKIPPED
        # After 0.20, one call brings several questions.
        answers = {each["qid"]: answer_as_text(each) for each in question}
        return {"answers": answers, "outcome": "submitted" if any(answers.values()) else "cancelled"}

    def answer_as_text(asked: Json) -> str | None:
        answer = questions.ask(asked["question"], asked.get("choices"), bool(asked.get("multi_select")))
        return ", ".join(answer) if isinstance(answer, list) else answer

    @feature.each_agent
    def let_ask(agent: Any, _session_id: str) -> None:
        agent.clarify_callback = ask

    _installed.append(feature)
