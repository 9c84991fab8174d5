"""Sound for the page: kept recordings, and messages read aloud."""

from collections.abc import AsyncIterator
from typing import Annotated

from fastapi import APIRouter, Path, Query
from fastapi.responses import FileResponse, StreamingResponse

from sayso.app import App
from sayso.domain.chats import ModelName
from sayso.domain.errors import SaysoError
from sayso.domain.messages import Id
from sayso.server.common import TheApp
from sayso.speech.audio import to_pcm
from sayso.speech.pieces import Piece, split

router = APIRouter(prefix="/api")


@router.get("/audio/{blob}", response_class=FileResponse)
async def read_recording(app: TheApp, blob: Annotated[str, Path(pattern="^[0-9a-f]{64}$")]) -> FileResponse:
    if not (path := app.blobs.path(blob)).is_file():
        raise SaysoError("not_found", "This recording is no longer in the data folder.")
    return FileResponse(path, media_type="audio/mpeg")


@router.get("/chats/{chat_id}/messages/{message_id}/speech", response_class=StreamingResponse)
async def read_aloud(app: TheApp, chat_id: Id, message_id: Id) -> StreamingResponse:
    """16-bit mono PCM at 24 kHz, streamed as it is made."""
    conversation = app.desk.open(chat_id)
    pieces, brief = split(conversation.message(message_id).text), app.brief(conversation.chat())
    return await _spoken(app, pieces, brief.voice, brief.language)


@router.get("/speech", response_class=StreamingResponse)
async def try_voice(app: TheApp, voice: ModelName, text: Annotated[str, Query(max_length=300)]) -> StreamingResponse:
    return await _spoken(app, split(text), voice, None)


async def _spoken(app: App, pieces: list[Piece], name: str | None, language: str | None) -> StreamingResponse:
    sounds = (await app.voice.get(name)).read(pieces, app.settings.voice_speed, language)
    first = await anext(sounds, None)  # a failure can still be answered as one

    async def sound() -> AsyncIterator[bytes]:
        yield b"" if first is None else to_pcm(first)
        async for samples in sounds:
            yield to_pcm(samples)

    return StreamingResponse(sound(), media_type="audio/pcm")
