"""Builds and closes everything. The only place that wires the rooms together."""

import asyncio
import time
from collections.abc import AsyncIterator, Mapping
from contextlib import AsyncExitStack, asynccontextmanager, closing, suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

from sayso.call.options import CallOptions, Engines
from sayso.chat.brief import Brief, brief_for
from sayso.chat.conversation import Conversation
from sayso.chat.desk import Desk, is_temporary
from sayso.chat.models import Models
from sayso.chat.reply import Replies
from sayso.chat.titles import Titles
from sayso.domain.assistants import Assistant
from sayso.domain.chats import Chat
from sayso.domain.errors import SaysoError
from sayso.domain.events import Rearranged, SettingsChanged, StatusChanged
from sayso.domain.providers import Connection, Destination, provider_of
from sayso.domain.settings import Settings
from sayso.domain.status import AppStatus, Available, Engine, Kind, ModelFiles, PresetName, Setup
from sayso.domain.workspaces import Workspace
from sayso.llm.connections import Connections
from sayso.models import catalogue, hub, own
from sayso.models.library import Library
from sayso.runtime.activity import Activity
from sayso.runtime.events import Events
from sayso.runtime.folders import data_folder, models_folder
from sayso.runtime.machine import this_machine
from sayso.runtime.secrets import Keys
from sayso.runtime.slot import Slot
from sayso.runtime.tasks import Tasks, explain
from sayso.setup.lineup import PRESETS, Lineup
from sayso.setup.shelf import Shelf
from sayso.setup.speech import Speech, split_speaker
from sayso.store.bin import Bin
from sayso.store.blobs import Blobs
from sayso.store.chats import Chats
from sayso.store.database import FILE_NAME, Database
from sayso.store.messages import Messages
from sayso.store.records import Records
from sayso.store.settings import SettingsStore
from sayso.workspace.assistants import Assistants
from sayso.workspace.workspaces import Workspaces

STATUS_EVERY_S = 0.1
IDLE_CHECK_S = 2


class App:
    def __init__(self, home: Path, database: Database, temporary: Database, model: str | None, for_calls: bool) -> None:
        self.home, self.database, self._for_calls = home, database, for_calls
        self.chats, self._settings = Chats(database), SettingsStore(database)
        self.settings = self._settings.read()
        self.events, self.tasks, self.activity = Events(), Tasks(), Activity()
        self.blobs = Blobs(home / "files")

        given = [Path(model.removeprefix(own.PREFIX)).expanduser().absolute()] if model and _is_file(model) else []
        model = f"{own.PREFIX}{given[0].resolve()}" if given else model
        self.library = Library(models_folder(), lambda: [*map(Path.resolve, given), *self._own_folders()])
        self.connections = Connections(Records(database, Connection), Keys(home), provider_of(model or ""))
        if model and not provider_of(model):
            self.library.entry(model, "model")
        self.speech = Speech(
            self.library,
            self.connections,
            lambda: self.settings,
            lambda times: self.change_settings({"voice_ms": times}),
        )
        self.lineup = lineup = Lineup(self.library, self.speech, lambda: self.settings, model)
        self.model = Models(
            self.library, self.connections, lambda: self.settings, lambda: lineup.model, self._status_changed, for_calls
        )
        self.recogniser = Slot(self.speech.open_recogniser, lambda: lineup.recogniser, self._status_changed)
        self.voice = Slot(self.speech.open_voice, lineup.voice, self._status_changed)
        self._slots: dict[Kind, Slot[Any]] = {
            "model": self.model.slot,
            "recogniser": self.recogniser,
            "voice": self.voice,
        }
        self.shelf = Shelf(self.library, self._slots, self._status_changed, self._model_added)

        self.replies = Replies(self.model, self.activity, self._title_later)
        self.titles = Titles(self.model.for_titles, self.brief, self.activity)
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
        self._installing: asyncio.Task[Setup] | None = None
        self._status_due: asyncio.TimerHandle | None = None

    async def available(self) -> Available:
        models, voices = await asyncio.gather(self.model.available(), asyncio.to_thread(self.speech.voices))
        return Available(
            default_model=self.lineup.model, default_voice=self.lineup.voice(), models=models, voices=voices
        )

    def brief(self, chat: Chat, assistant: Assistant | None = None) -> Brief:
        """`assistant` stands in for the chat's own."""
        assistant = assistant or self.assistants.records.find(chat.assistant_id)
        workspace = self.workspaces.records.find(chat.workspace_id)
        brief = brief_for(chat, assistant, workspace, self.settings.instructions, self.lineup.model)
        return replace(
            brief,
            voice=brief.voice or self.lineup.voice(brief.language),
            language=brief.language
            or (self.settings.language if self.settings.language not in ("en", "auto") else None),
            listens_for=brief.language or self.settings.language,
        )

    async def destinations(self, chat: Chat) -> list[Destination]:
        brief, settings = self.brief(chat), self.settings
        uses: list[tuple[Kind, str | None]] = [
            ("model", brief.typed.model),
            ("model", None if is_temporary(chat.id) else settings.title_model),
            ("recogniser", self.lineup.recogniser if settings.listens else None),
            ("voice", brief.voice),
        ]
        found = []
        for what, name in uses:
            with suppress(SaysoError):  # a name that leads nowhere sends nothing
                found.append((what, name and await self.model.goes_to(name)))
        return [Destination(what=what, where=where) for what, where in dict.fromkeys(found) if where]

    def tidy(self) -> None:
        """Finish what the last server left undone, and keep tidy from now on."""
        Messages(self.database).stop_abandoned_replies()
        self.chats.forget_unused()
        self.tasks.start(self.desk.sweep())
        self.tasks.start(self._unload_when_idle())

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
        if isinstance(folders := changes.get("model_folders"), list):
            for folder in set(map(str, folders)) - set(self.settings.model_folders):
                own.check_folder(folder)
        return self._adopt(self._settings.change(changes), warm="choice" in changes)

    def reset_settings(self) -> Settings:
        return self._adopt(self._settings.reset(), warm=False)

    def _adopt(self, settings: Settings, warm: bool) -> Settings:
        before, self.settings = self.settings, settings
        if before.window != settings.window:
            self.model.slot.reload_on_next_use()
        needs = "listens", "speaks", "model", "recogniser", "voices", "language"
        warm |= any(getattr(before, need) != getattr(settings, need) for need in needs)
        if self._for_calls and warm:
            self.tasks.start(self.warm())
        self.events.publish(SettingsChanged(settings=self.settings))
        self._status_changed()
        return self.settings

    def providers_changed(self) -> None:
        for slot in (self.recogniser, self.voice):
            if provider_of(slot.name or ""):
                slot.reload_on_next_use()
        self.events.publish(Rearranged())

    async def remove_model(self, name: str) -> None:
        await self.shelf.remove(name)
        settings = self.settings
        picks = {key: None for key in ("model", "recogniser", "title_model") if getattr(settings, key) == name}
        voices = {language: voice for language, voice in settings.voices.items() if split_speaker(voice)[0] != name}
        # Whoever removes a model of set-up's does not want to be sent back to set-up.
        self.change_settings(
            {**picks, "voices": voices, "setup_skipped": self.lineup.needs_setup() or settings.setup_skipped}
        )
        self.events.publish(Rearranged())

    def status(self) -> AppStatus:
        lineup = self.lineup
        names = {"model": lineup.model, "recogniser": lineup.recogniser, "voice": lineup.voice()}
        return AppStatus(
            needs_setup=lineup.needs_setup(),
            presets=[lineup.preset(name) for name in PRESETS],
            setup=self.setup,
            engines=[
                Engine(kind=k, name=names[k], state=slot.state, problem=slot.problem) for k, slot in self._slots.items()
            ],
            downloads=list(self.shelf.downloads.values()),
        )

    def begin_setup(self, name: PresetName) -> asyncio.Task[Setup]:
        """Download a preset and make it the choice. `self.setup` follows the progress."""
        if self.setup and self.setup.running:
            raise SaysoError("busy", "A download is already running. Wait for it to finish.")
        self.setup = Setup(preset=self.lineup.preset(name))
        self._installing = self.tasks.start(self._install(self.setup))
        return self._installing

    def pause_setup(self) -> None:
        if self._installing:
            self._installing.cancel()

    async def _install(self, setup: Setup) -> Setup:
        try:
            for files in setup.preset.models:
                if files.state != "installed":
                    await self.library.install(await hub.resolve(files.name), files, self._status_changed)
            self.change_settings(
                {"choice": catalogue.preset(setup.preset.name, this_machine()), "setup_skipped": False}
            )
        except asyncio.CancelledError:
            self.setup = None
            raise
        except Exception as error:
            setup.problem = explain(error).problem
        finally:
            setup.running = False
            self._status_changed()
        return setup

    async def warm(self) -> None:
        """Load the models that the settings need. A failure shows in the status, and is tried again on use."""
        if not (self.lineup.is_ready() or self.settings.setup_skipped):
            return
        with suppress(SaysoError):
            await self.model.warm()
        with suppress(SaysoError):
            await ((await self.recogniser.get()).warm() if self.settings.listens else self.recogniser.unload())
        with suppress(SaysoError):
            await (self.voice.get() if self.settings.speaks else self.voice.unload())

    async def _model_added(self, files: ModelFiles) -> None:
        if files.kind == "voice":  # opening it times it, and it becomes the default if it is the best in time
            async with self.speech.open_voice(files.name):
                pass
        self.events.publish(Rearranged())
        if self._for_calls:
            self.tasks.start(self.warm())

    async def _unload_when_idle(self) -> None:
        while True:
            await asyncio.sleep(IDLE_CHECK_S)
            limit_s = self.settings.unload_after_min * 60
            for slot in self._slots.values():
                if slot.name and 0 < limit_s < min(self.activity.idle_s, time.monotonic() - slot.used_at):
                    await slot.unload()

    def _own_folders(self) -> list[Path]:
        return [self.home / "models", *(Path(folder).expanduser().absolute() for folder in self.settings.model_folders)]

    def _title_later(self, conversation: Conversation) -> None:
        if self.settings.auto_titles and conversation.is_in(self.database):
            self.titles.name_later(conversation)

    def _status_changed(self) -> None:
        """A download reports thousands of times a second; the page hears of it a few times."""

        def publish() -> None:
            self._status_due = None
            self.events.publish(StatusChanged(status=self.status()))

        self._status_due = self._status_due or asyncio.get_running_loop().call_later(STATUS_EVERY_S, publish)


def _is_file(model: str) -> bool:
    return model.startswith(own.PREFIX) or (model.lower().endswith(".gguf") and Path(model).expanduser().exists())


@asynccontextmanager
async def open_app(model: str | None = None, *, for_calls: bool = False) -> AsyncIterator[App]:
    """`model` overrides the chosen language model. Models load on first use."""
    home = data_folder()
    async with AsyncExitStack() as exits:
        database = exits.enter_context(closing(Database(home / FILE_NAME)))
        app = App(home, database, exits.enter_context(closing(Database(None))), model, for_calls)
        for part in (
            app.connections,
            app.model.slot,
            app.recogniser,
            app.voice,
            app.shelf.tasks,
            app.titles.tasks,
            app.replies,
            app.tasks,
        ):
            exits.push_async_callback(part.close)
        yield app
