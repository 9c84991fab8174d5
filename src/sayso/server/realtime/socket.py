import asyncio
import json
from collections.abc import Iterable
from contextlib import ExitStack
from functools import partial

from fastapi import APIRouter, WebSocket

from sayso.app import App
from sayso.call.call import Call
from sayso.chat.conversation import Conversation
from sayso.chat.desk import is_temporary
from sayso.domain.chats import NewChat
from sayso.domain.errors import Problem, SaysoError
from sayso.domain.messages import Id, new_id
from sayso.runtime.tasks import explain
from sayso.server.common import TheApp, relay
from sayso.server.realtime import incoming, outgoing
from sayso.server.realtime.outgoing import Json
from sayso.server.realtime.session import Session
from sayso.speech.audio import from_pcm
from sayso.store.blobs import Blobs

router = APIRouter()


@router.websocket("/v1/realtime")
async def realtime(socket: WebSocket, app: TheApp, chat: Id | None = None) -> None:
    """With `chat`, the call is saved in the chat of that id, which is made if it is new."""
    await socket.accept()
    with ExitStack() as exits:
        try:
            conversation = app.desk.begin(NewChat(id=chat)) if chat else exits.enter_context(app.desk.unsaved())
        except SaysoError as error:
            await socket.send_json(outgoing.error(error.problem, None))
            return await socket.close()
        exits.enter_context(app.activity.hold())
        line = Line(app, conversation, app.blobs if chat and not is_temporary(chat) else None)
        try:
            await relay(socket, line.outbox, line.receive)
        finally:
            await line.call.close()


class Line:
    """One client's events, handled in the order in which they came."""

    def __init__(self, app: App, conversation: Conversation, blobs: Blobs | None) -> None:
        self._app, self._session, self._id = app, Session(), f"sess_{new_id()}"
        self._revision = app.events.revision
        self._odd_byte = b""
        self.outbox: asyncio.Queue[str | None] = asyncio.Queue()
        self.call = Call(conversation, app.engines, blobs, lambda event: self._send(outgoing.translate(event)))
        self._configure()
        self._send([self._describe("session.created")])

    async def receive(self, data: str | bytes) -> None:
        try:
            if self._revision != self._app.events.revision and not self._follow_changes():
                return
            await self._handle(incoming.parse(data))
        except Exception as error:
            self._send([outgoing.error(explain(error).problem, incoming.event_id_of(data))])

    async def _handle(self, event: incoming.ClientEvent) -> None:
        call = self.call
        match event:
            case incoming.Append():
                pcm = self._odd_byte + event.pcm()  # a stream may be cut in the middle of a sample
                whole = len(pcm) & ~1
                self._odd_byte = pcm[whole:]
                await call.hear(from_pcm(pcm[:whole]))
            case incoming.SessionUpdate():
                self._session = self._session.updated(event.session)
                self._configure()
                await call.warm()
                self._send([self._describe("session.updated")])
            case incoming.ItemCreate(item=item):
                message_id = item.id or new_id()
                if call.conversation.is_taken(message_id):
                    raise SaysoError("invalid_input", f"The item id {message_id} is in use. Leave it out or change it.")
                text = "\n".join(part.text for part in item.content)
                self._send(outgoing.item_stored(call.add(text, id=message_id, role=item.role)))
            case incoming.ResponseCreate():
                old = event.response.sayso.instead_of
                again = partial(self._app.desk.history_for_another_answer, call.conversation, old or "")
                await call.respond(event.response.over(call.options), again if old else call.conversation.history)
            case incoming.Position(type="sayso.playback"):
                call.report_playback(event.item_id, event.audio_end_ms)
            case incoming.Position():
                call.truncate(event.item_id, event.audio_end_ms)
                place = {"item_id": event.item_id, "content_index": 0, "audio_end_ms": round(event.audio_end_ms)}
                self._send([{"type": "conversation.item.truncated", **place}])
            case incoming.Bare(type="input_audio_buffer.commit" | "sayso.send_now"):
                if not await call.end_turn(answer=event.type == "sayso.send_now"):
                    raise SaysoError("input_audio_buffer_commit_empty", "No speech was heard, so nothing was sent.")
            case incoming.Bare(type="input_audio_buffer.clear"):
                call.clear_turn()
                self._send([{"type": "input_audio_buffer.cleared"}])
            case incoming.Bare():
                call.cancel()

    def _follow_changes(self) -> bool:
        """Returns whether the call goes on."""
        try:
            self._configure()
        except SaysoError as error:
            self.call.clear_turn()
            self.call.cancel()
            self._send([outgoing.error(Problem(code="chat_gone", message=f"The call has ended. {error}"), None)])
            self.outbox.put_nowait(None)
            return False
        return True

    def _configure(self) -> None:
        self._revision = self._app.events.revision
        self.call.options = self._session.over(self._app.call_options(self.call.conversation.chat()))

    def _describe(self, kind: str) -> Json:
        options = self.call.options
        session = {
            **self._session.model_dump(),
            "id": self._id,
            "object": "realtime.session",
            "model": options.for_reply().model,
            "instructions": options.for_reply().instructions,
            "max_output_tokens": options.for_reply().max_tokens or "inf",
            "output_modalities": ["audio" if options.speaks else "text"],
        }
        return {"type": kind, "session": session}

    def _send(self, events: Iterable[Json]) -> None:
        for event in events:
            self.outbox.put_nowait(json.dumps({**event, "event_id": f"event_{new_id()}"}))
