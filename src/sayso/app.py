"""Builds and closes everything. The only place that wires the rooms together."""

import asyncio
from collections.abc import AsyncIterator, Mapping
from contextlib import AbstractAsyncContextManager, AsyncExitStack, asynccontextmanager, closing, suppress
from dataclasses import replace
from pathlib import Path
from typing import Any, get_args

from sayso.call.options import CallOptions, Engines
from sayso.chat.brief import Brief, brief_for
from sayso.chat.conversation import Conversation
from sayso.chat.desk import Desk
from sayso.chat.models import Models
from sayso.chat.reply import Replies
from sayso.chat.titles import Titles
from sayso.domain.assistants import Assistant
from sayso.domain.chats import Chat
from sayso.domain.errors import SaysoError
from sayso.domain.events import SettingsChanged, StatusChanged
from sayso.domain.settings import Choice, Settings
from sayso.domain.status import AppStatus, Available, Engine, Kind, Preset, PresetName, Setup, VoiceInfo
from sayso.domain.workspaces import Workspace
from sayso.llm import ollama
from sayso.models import catalogue
from sayso.models.library import Library
from sayso.runtime.activity import Activity
from sayso.runtime.events import Events
from sayso.runtime.folders import data_folder, models_folder
from sayso.runtime.machine import this_machine
from sayso.runtime.slot import Slot
from sayso.runtime.tasks import Tasks, explain
from sayso.speech.recogniser import Recogniser
from sayso.speech.voice import Voice
from sayso.speech.worker import open_on_worker
from sayso.store.bin import Bin
from sayso.store.blobs import Blobs
from sayso.store.chats import Chats
from sayso.store.database import FILE_NAME, Database
from sayso.store.messages import Messages
from sayso.store.records import Records
from sayso.store.settings import SettingsStore
from sayso.workspace.assistants import Assistants
from sayso.workspace.workspaces import Workspaces

PRESETS: tuple[PresetName, ...] = get_args(PresetName)
STATUS_EVERY_S = 0.1


class App:
    def __init__(self, home: Path, database: Database, temporary: Database, model: str | None, for_calls: bool) -> None:
        self.home, self.database, self._model_override, self._for_calls = home, database, model, for_calls
        if model and not model.startswith(ollama.PREFIX):
            catalogue.entry(model, "model")
        self.chats, self._settings = Chats(database), SettingsStore(database)
        self.settings = self._settings.read()
        self.events, self.tasks, self.activity = Events(), Tasks(), Activity()
        self.blobs = Blobs(home / "files")
        self.library = Library(models_folder())
        self._models = Models(
            self.library, lambda: self.settings, lambda: self.default_model, self._status_changed, for_calls
        )
        self.model = self._models.slot
        self.recogniser = Slot(self._open_recogniser, lambda: self.choice.recogniser, self._status_changed)
        self.voice = Slot(self._open_voice, lambda: self.choice.voice, self._status_changed)
        self.replies = Replies(self.model, self.activity, self._title_later)
        self.titles = Titles(self._models.for_titles, self.brief, self.activity)
        self.bin = Bin(database, self.blobs)
        self.workspaces = Workspaces(Records(database, Workspace), self.bin, self.events)
        self.assistants = Assistants(Records(database, Assistant), self.workspaces, self.bin, self.events)
        self.desk = Desk(
            (database, temporary),
            (self.bin, Bin(temporary, self.blobs)),
            self.workspaces,
            self.assistants,
            self.replies,
            self.brief,
            self.events,
        )
        self.engines = Engines(self.replies, self.recogniser, self.voice)
        self.setup: Setup | None = None
        self._status_due: asyncio.TimerHandle | None = None

    @property
    def choice(self) -> Choice:
        """The user's choice. Until there is one, a preset that this machine already has will do."""
        choice = self.settings.choice
        if not choice:
            presets = [self._preset_choice(name) for name in PRESETS]
            choice = next(filter(self._installed, presets), presets[0])
        return choice.model_copy(update={"model": self._model_override}) if self._model_override else choice

    @property
    def default_model(self) -> str:
        return self._model_override or self.settings.model or self.choice.model

    async def available(self) -> Available:
        voices = [VoiceInfo(name=entry.name, title=entry.title) for entry in self.library.installed("voice")]
        return Available(default_model=self.default_model, models=await self._models.available(), voices=voices)

    def brief(self, chat: Chat, assistant: Assistant | None = None) -> Brief:
        """`assistant` stands in for the chat's own."""
        assistant = assistant or self.assistants.records.find(chat.assistant_id)
        workspace = self.workspaces.records.find(chat.workspace_id)
        brief = brief_for(chat, assistant, workspace, self.settings.instructions, self.default_model)
        return replace(brief, voice=brief.voice or self.choice.voice)

    def tidy(self) -> None:
        """Finish what the last server left undone."""
        Messages(self.database).stop_abandoned_replies()
        self.chats.forget_unused()
        self.tasks.start(self.desk.sweep())

    def call_options(self, chat: Chat) -> CallOptions:
        settings = self.settings
        return CallOptions(
            brief=self.brief(chat),
            think=settings.think_in_calls,
            patience=settings.patience,
            barge_in=settings.barge_in,
            vocabulary=settings.vocabulary,
            speed=settings.voice_speed,
            keep_recordings=settings.keep_recordings,
        )

    def change_settings(self, changes: Mapping[str, object]) -> Settings:
        return self._adopt(self._settings.change(changes), warm="choice" in changes)

    def reset_settings(self) -> Settings:
        return self._adopt(self._settings.reset(), warm=False)

    def _adopt(self, settings: Settings, warm: bool) -> Settings:
        before, self.settings = self.settings, settings
        if before.window != settings.window:
            self.model.reload_on_next_use()
        warm |= any(getattr(before, need) != getattr(settings, need) for need in ("listens", "speaks", "model"))
        if self._for_calls and warm:
            self.tasks.start(self.warm())
        self.events.publish(SettingsChanged(settings=self.settings))
        self._status_changed()
        return self.settings

    def status(self) -> AppStatus:
        choice = self.choice
        names = choice.model_copy(update={"model": self.default_model})
        slots: dict[Kind, Slot[Any]] = {"model": self.model, "recogniser": self.recogniser, "voice": self.voice}
        engines = [
            Engine(kind=kind, name=getattr(names, kind), state=slot.state, problem=slot.problem)
            for kind, slot in slots.items()
        ]
        needs_setup = not (self.settings.choice and self._installed(choice))
        return AppStatus(
            needs_setup=needs_setup, presets=[self.preset(n) for n in PRESETS], setup=self.setup, engines=engines
        )

    def preset(self, name: PresetName) -> Preset:
        return Preset(name=name, models=[self.library.describe(e) for e in self._needs(self._preset_choice(name))])

    def begin_setup(self, name: PresetName) -> asyncio.Task[Setup]:
        """Download a preset and make it the choice. `self.setup` follows the progress."""
        if self.setup and self.setup.running:
            raise SaysoError("busy", "A download is already running. Wait for it to finish.")
        self.setup = Setup(preset=self.preset(name))
        return self.tasks.start(self._install(self.setup))

    async def _install(self, setup: Setup) -> Setup:
        try:
            for files in setup.preset.models:
                await self.library.install(files, self._status_changed)
            self.change_settings({"choice": self._preset_choice(setup.preset.name)})
        except Exception as error:
            setup.problem = explain(error).problem
        finally:
            setup.running = False
            self._status_changed()
        return setup

    async def warm(self) -> None:
        """Load the models that the settings need. A failure shows in the status, and is tried again on use."""
        if not self._installed(self.choice):
            return
        with suppress(SaysoError):
            await self.model.get()
        with suppress(SaysoError):
            await ((await self.recogniser.get()).warm() if self.settings.listens else self.recogniser.unload())
        with suppress(SaysoError):
            await (self.voice.get() if self.settings.speaks else self.voice.unload())

    def _preset_choice(self, name: PresetName) -> Choice:
        return catalogue.preset(name, this_machine())

    def _needs(self, choice: Choice) -> list[catalogue.Entry]:
        names: dict[Kind, str] = {
            "model": self._model_override or choice.model,
            "recogniser": choice.recogniser,
            "voice": choice.voice,
        }
        return [catalogue.entry(name, kind) for kind, name in names.items() if not name.startswith(ollama.PREFIX)]

    def _installed(self, choice: Choice) -> bool:
        return all(map(self.library.has, self._needs(choice)))

    def _title_later(self, conversation: Conversation) -> None:
        if self.settings.auto_titles and conversation.is_in(self.database):
            self.titles.name_later(conversation)

    def _open_recogniser(self, name: str) -> AbstractAsyncContextManager[Recogniser]:
        return open_on_worker(Recogniser, self.library.path(name, "recogniser"))

    def _open_voice(self, name: str) -> AbstractAsyncContextManager[Voice]:
        return open_on_worker(Voice, self.library.path(name, "voice"))

    def _status_changed(self) -> None:
        """A download reports thousands of times a second; the page hears of it a few times."""

        def publish() -> None:
            self._status_due = None
            self.events.publish(StatusChanged(status=self.status()))

        self._status_due = self._status_due or asyncio.get_running_loop().call_later(STATUS_EVERY_S, publish)


@asynccontextmanager
async def open_app(model: str | None = None, *, for_calls: bool = False) -> AsyncIterator[App]:
    """`model` overrides the chosen language model. Models load on first use."""
    home = data_folder()
    async with AsyncExitStack() as exits:
        database = exits.enter_context(closing(Database(home / FILE_NAME)))
        app = App(home, database, exits.enter_context(closing(Database(None))), model, for_calls)
        for part in (app.model, app.recogniser, app.voice, app.titles.tasks, app.replies, app.tasks):
            exits.push_async_callback(part.close)
        yield app
