"""Asks the user, in the two forms that Hermes's gateway releases send."""

import uuid
from typing import Any

from .client import Json
from .feature import Feature
from .waiting import Waiter, asking_subagent


class Questions:
    def __init__(self, feature: Feature) -> None:
        self._client = feature.client
        self._waiter = Waiter()
        self._session_id = ""
        feature.each_agent(self._follow)

    def ask(self, message: str, choices: list[str] | None, takes_many: bool) -> str | list[str] | None:
        """None if the user skips it or stops the turn."""
        one: Json = {"type": "string", "enum": choices} if choices else {"type": "string"}
        answer = {"type": "array", "items": one} if choices and takes_many else one
        schema = {"type": "object", "properties": {"answer": answer}, "required": ["answer"]}
        form = {"mode": "form", "message": message, "requestedSchema": schema}
        return self._accepted("elicitation/create", form).get("content", {}).get("answer")

    def ask_secret(self, kind: str, *, title: str, message: str, label: str, details: Json) -> str:
        """Empty if the user skips it or stops the turn."""
        prompt = {
            "promptId": str(uuid.uuid4()),
            "kind": kind,
            "title": title,
            "message": message,
            "fields": [{"name": "value", "label": label, "masked": True}],
            "details": details,
        }
        return self._accepted("_hermes/masked_prompt", prompt).get("values", {}).get("value", "")

    def _accepted(self, method: str, params: Json) -> Json:
        if subagent := asking_subagent.get():
            params = params | {"_meta": {"petasos": {"subagent": subagent.goal}}}
        reply = self._waiter.answer_to(self._client.ask(method, {"sessionId": self._session_id, **params}))
        return reply if reply and reply.get("action") == "accept" else {}

    def _follow(self, _agent: Any, session_id: str) -> None:
        self._session_id = session_id
