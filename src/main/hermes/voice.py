"""Hermes's speech. Audio comes and goes as base64, and lies on the host only while Hermes's function runs."""

import json
from base64 import b64decode, b64encode
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from probe import find


def transcribe(audio: str, path: Path) -> dict[str, Any]:
    path.write_bytes(b64decode(audio))
    return find("tools.transcription_tools:transcribe_audio")(str(path))


def speak(text: str, path: Path) -> dict[str, Any]:
    result = json.loads(find("tools.tts_tool:text_to_speech_tool")(text, str(path)))
    if result.get("success"):
        result["audio"] = b64encode(Path(result["file_path"]).read_bytes()).decode()
    return result


def answer(request: dict[str, str]) -> object:
    find("hermes_cli.env_loader:load_hermes_dotenv")()
    # Windows removes no file that a speech library still has open, and the words must not be lost for that.
    with TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        if "audio" in request:
            return transcribe(request["audio"], Path(folder, "speech.webm"))
        return speak(request["text"], Path(folder, "speech.mp3"))
