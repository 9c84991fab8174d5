"""Sound for the page: kept recordings, and messages read aloud."""

from collections.abc import AsyncIterator
from typing import Annotated

from fastapi import APIRouter, Path
from fastapi.responses import FileResponse, StreamingResponse

from sayso.domain.errors import SaysoError
from sayso.domain.messages import Id
from sayso.server.common import TheApp
from sayso.speech.audio import to_pcm
from sayso.speech.pieces import split

router = APIRouter(prefix="/api")


@router.get("/audio/{blob}", response_class=FileResponse)
async def read_recording(app: TheApp, blob: Annotated[str, Path(pattern="^[0-9a-f]{64}$")]) -> FileResponse:
    if not (path := app.blobs.path(blob)).is_file():
        raise SaysoError("not_found", "This recording is no longer in the data folder.")
    return FileResponse(path, media_type="audio/mpeg")


@router.get("/messages/{message_id}/speech", response_class=StreamingResponse)
async def read_aloud(app: TheApp, message_id: Id) -> StreamingResponse:
    """16-bit mono PCM at 24 kHz, streamed as it is made."""
    if not (message := app.chats.message(message_id)):
        raise SaysoError("not_found", "There is no such message. Reload the page.")
    pieces = split(message.text)
    voice = await app.voice.get()

    async def sound() -> AsyncIterator[bytes]:
        async for samples in voice.read(pieces, app.settings.voice_speed):
            yield to_pcm(samples)

    return StreamingResponse(sound(), media_type="audio/pcm")
