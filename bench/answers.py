"""Whether an "okay" counts as the answer to a question: python -m bench.answers CLIPS

The ears and the voice are real. The model is scripted, since the starter model cannot be made to ask.
"""

import asyncio
import tempfile
from contextlib import suppress
from pathlib import Path

import cyclopts

from bench import clips
from bench.phone import SOUND
from sayso.speech.audio import WIRE_RATE
from tests.support import ScriptedOllama, Server, serving

QUESTION = "Shall I book the table for eight?"


async def answer(server: Server, clip: clips.Clip) -> list[str]:
    """Say the clip as the question ends, while the reply has more to say."""
    async with server.ring() as phone:
        await phone.send("response.create")
        asked = await phone.until(
            lambda: next((e for e in phone.all(SOUND) if e["sayso"]["text_end"] >= len(QUESTION)), None)
        )
        await phone.until(lambda: asyncio.get_running_loop().time() > asked["audible_at"] + asked["seconds"])
        phone.say(clip.sound[max(0, int((clip.start_s - 0.1) * WIRE_RATE)) :])
        with suppress(TimeoutError):
            await phone.until(lambda: phone.transcripts, timeout_s=4)
        return phone.transcripts


async def main(folder: Path, /) -> None:
    with (
        tempfile.TemporaryDirectory() as home,
        ScriptedOllama().running() as script,
        serving(home, "--model", "ollama/scripted", OLLAMA_HOST=script.address) as server,
    ):
        script.reply = f"{QUESTION} I can also look for another place that is closer to the station, if you prefer."
        server.choose_starter()
        heard = [await answer(server, clip) for clip in clips.load(folder, ["backchannel"])]
    print(heard, f"\n{sum(map(bool, heard))} of {len(heard)} counted as answers")


if __name__ == "__main__":
    cyclopts.run(main)
