from typing import TextIO

# As a speech library may, this keeps the recording open.
recordings: list[TextIO] = []


def transcribe_audio(path: str) -> dict[str, object]:
    recordings.append(open(path, encoding="utf-8"))
    return {"success": True, "transcript": recordings[-1].read()}
