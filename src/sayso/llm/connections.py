"""The user's providers: storing them, their keys, and following a name through mixes."""

import asyncio
import os
import time
import tomllib
from collections.abc import Iterable
from contextlib import AsyncExitStack, aclosing, suppress
from functools import cache
from pathlib import Path
from urllib.parse import urlsplit

from sayso.domain.errors import SaysoError
from sayso.domain.providers import EMBEDDED, OLLAMA, Connected, Connection, ProviderPreset, provider_of
from sayso.domain.status import ModelInfo
from sayso.llm import listing, ollama
from sayso.llm.endpoint import Endpoint, is_local
from sayso.llm.provider import Provider, Request, Turn
from sayso.llm.served import Served
from sayso.runtime.secrets import Keys
from sayso.store.records import Records

LIST_KEPT_S = {"local": 5, "remote": 600}


@cache
def presets() -> dict[str, ProviderPreset]:
    entries = tomllib.loads(Path(__file__).with_name("presets.toml").read_text("utf-8"))["preset"]
    return {entry["id"]: ProviderPreset.model_validate(entry) for entry in entries}


def from_preset(preset: ProviderPreset) -> Connection:
    return Connection(id=preset.id, name=preset.name, preset=preset.id, api=preset.api, address=preset.address)


class Connections:
    def __init__(self, records: Records[Connection], keys: Keys, named_at_start: str | None) -> None:
        """A preset that is `named_at_start`, on the command line, needs no connection to be stored."""
        self._records, self._keys = records, keys
        preset = presets().get(named_at_start or "")
        self._unstored = from_preset(preset) if preset and preset.address else None
        self._endpoints: dict[str, Endpoint] = {}
        self._lists: dict[str, tuple[float, list[ModelInfo]]] = {}
        self._models: dict[tuple[str, int], Provider] = {}
        self._exits = AsyncExitStack()

    def all(self) -> list[Connection]:
        stored = self._records.all()
        unstored = self._unstored and self._unstored.id not in [connection.id for connection in stored]
        return [*stored, self._unstored] if self._unstored and unstored else stored

    def get(self, provider_id: str) -> Connection:
        if connection := self._records.find(provider_id):
            return connection
        if self._unstored and self._unstored.id == provider_id:
            return self._unstored
        cure = "Add it in Settings, under Providers, or pick another model."
        raise SaysoError("unknown_model", f"There is no provider called {provider_id!r}. {cure}")

    def describe(self, connection: Connection) -> Connected:
        saved = self._keys.get(connection.id, _origin(connection.address))
        source = "saved" if saved else "environment" if _environment_key(connection) else "none"
        return Connected.model_validate({"connection": connection, "key": source, "local": is_local(connection)})

    def save(self, connection: Connection, key: str | None) -> Connection:
        """With no `key`, the one that is saved stays, as long as the server is the same."""
        preset = _preset_of(connection)
        if connection.api != "mix":
            Endpoint(connection, preset, "")  # it refuses an address that cannot be used
        self._check_mix(connection, [connection.id])
        [saved] = self._records.save(connection)
        if key is not None:
            self._keys.put(connection.id, _origin(connection.address), key.strip())
        self._forget()
        return saved

    def delete(self, provider_id: str) -> None:
        connection = self.get(provider_id)
        if mix := next((other for other in self.all() if provider_id in _members(other)), None):
            raise SaysoError("invalid_input", f"{mix.name} uses {connection.name}. Take it out of that mix first.")
        self._keys.put(provider_id, "", "")
        self._records.remove(provider_id)
        self._forget()

    def resolve(self, name: str) -> str:
        """The name of the model that really answers."""
        while (provider_id := provider_of(name)) and provider_id != OLLAMA:
            shown = name.partition("/")[2]
            if provider_id == EMBEDDED:
                return shown
            if (mix := self.get(provider_id)).api != "mix":
                break
            route = next((route for route in mix.routes if shown in route.names), None)
            if not (route or mix.fallback):
                raise SaysoError("unknown_model", f"{mix.name} has no model called {shown!r}, and no fallback.")
            name = f"{route.provider}/{route.names[shown]}" if route else f"{mix.fallback}/{shown}"
        return name

    def endpoint(self, provider_id: str) -> Endpoint:
        connection = self.get(provider_id)
        if not (known := self._endpoints.get(provider_id)) or known.connection != connection:
            self._endpoints[provider_id] = known = self._open(connection, None)
            self._exits.push_async_callback(known.wire.client.aclose)  # a reply may be using the old one
        return known

    async def model(self, name: str, window: int) -> Provider:
        """`name` is resolved, and names a connection."""
        endpoint = self.endpoint(name.partition("/")[0])
        if endpoint.connection.api == "ollama":
            if (name, window) not in self._models:
                picked = _with_picked(endpoint, name, [])
                self._models[name, window] = model = await ollama.served_by(endpoint, name, picked.window or window)
                model.prices = picked.prices
            return self._models[name, window]
        known = self._models.get((name, window))
        # A local server may have been started again with another window. A service is not worth the wait.
        if not known or endpoint.local:
            info = _with_picked(endpoint, name, await self._listed(endpoint))
            if not isinstance(known, Served) or known.info != info:
                self._models[name, window] = Served(endpoint, info, window)
        return self._models[name, window]

    async def offered(self) -> list[ModelInfo]:
        """The models for the menus, but for those of mixes."""

        async def of(connection: Connection) -> list[ModelInfo]:
            with suppress(SaysoError):
                listed = await self._listed(endpoint := self.endpoint(connection.id))
                return [
                    _with_picked(endpoint, f"{connection.id}/{m.name}", listed) for m in connection.models
                ] or listed
            return []

        lists = await asyncio.gather(*(of(connection) for connection in self.all() if connection.api != "mix"))
        return [model for models in lists for model in models]

    async def test(self, connection: Connection, key: str | None) -> list[ModelInfo]:
        """Its models. If any are picked, the first is also asked for a word, since a list may need no key."""
        endpoint = self._open(connection, key)
        async with endpoint.wire.client:
            try:
                listed = await _list(endpoint)
            except SaysoError as error:
                if not connection.models or error.code != "unknown_model":  # not every service has a list
                    raise
                listed = []
            if connection.models and connection.api == "ollama":
                await ollama.served_by(endpoint, f"{connection.id}/{connection.models[0].name}", 0)
            elif connection.models:
                info = _with_picked(endpoint, f"{connection.id}/{connection.models[0].name}", listed)
                hello = Request([Turn(role="user", content="Hi")], max_tokens=16, think=False)
                async with aclosing(Served(endpoint, info, 0).stream(hello)) as deltas:
                    await anext(deltas)
            return listed

    async def find_running(self, among: Iterable[ProviderPreset]) -> list[Connection]:
        """The servers that answer at their usual address on this machine, and are not connected yet."""

        async def answers(connection: Connection) -> bool:
            try:
                return bool(await self.test(connection, ""))
            except SaysoError as error:
                return error.code == "bad_key"

        taken = {connection.address for connection in self.all()}
        usual = [c for p in among if p.address and p.address not in taken and is_local(c := from_preset(p))]
        return [c for c, up in zip(usual, await asyncio.gather(*map(answers, usual)), strict=True) if up]

    async def close(self) -> None:
        await self._exits.aclose()

    def _open(self, connection: Connection, key: str | None) -> Endpoint:
        preset = _preset_of(connection)
        if connection.api == "mix":
            raise SaysoError("invalid_input", f"{connection.name} is a mix, and has no server of its own.")
        if key is None:
            key = self._keys.get(connection.id, _origin(connection.address))
        key = key.strip() or _environment_key(connection)
        if not key and _is_vendors(connection):
            cure = f"Set one in Settings, under Providers, or in {preset.key_variable}."
            raise SaysoError("bad_key", f"{connection.name} needs a key. {cure}")
        if not (key.isascii() and key.isprintable()):
            raise SaysoError(
                "bad_key", f"The key of {connection.name} holds a character that no key has. Copy it anew."
            )
        return Endpoint(connection, preset, key)

    async def _listed(self, endpoint: Endpoint) -> list[ModelInfo]:
        """If the list cannot be had, the last one will do: a reply will say what is wrong."""
        good_until, models = self._lists.get(endpoint.connection.id, (0.0, []))
        if time.monotonic() > good_until:
            kept_s = LIST_KEPT_S["local"]
            with suppress(SaysoError):
                models, kept_s = await _list(endpoint), LIST_KEPT_S["local" if endpoint.local else "remote"]
            self._lists[endpoint.connection.id] = time.monotonic() + kept_s, models
        return models

    def _check_mix(self, connection: Connection, path: list[str]) -> None:
        for member in _members(connection) - {EMBEDDED, OLLAMA}:
            if member in path:
                raise SaysoError("invalid_input", f"A mix cannot contain itself: {' → '.join([*path, member])}.")
            self._check_mix(self.get(member), [*path, member])

    def _forget(self) -> None:
        for known in (self._endpoints, self._lists, self._models):
            known.clear()


async def _list(endpoint: Endpoint) -> list[ModelInfo]:
    return await (ollama.listed_by(endpoint) if endpoint.connection.api == "ollama" else listing.list_models(endpoint))


def _with_picked(endpoint: Endpoint, name: str, listed: list[ModelInfo]) -> ModelInfo:
    """What the server says of a model, and over it what the user has said."""
    title = name.partition("/")[2]
    unlisted = ModelInfo(name=name, title=title, provider=endpoint.name, local=endpoint.local)
    info = next((model for model in listed if model.name == name), unlisted)
    picked = next((model for model in endpoint.connection.models if model.name == title), None)
    return info.model_copy(update=picked.model_dump(exclude={"name"}, exclude_none=True)) if picked else info


def _members(connection: Connection) -> set[str]:
    members = {route.provider for route in connection.routes} | {connection.fallback}
    return set(filter(None, members)) if connection.api == "mix" else set()


def _preset_of(connection: Connection) -> ProviderPreset:
    if connection.preset not in presets():
        raise SaysoError(
            "invalid_input", f"There is no preset {connection.preset!r}. Use one of {', '.join(presets())}."
        )
    return presets()[connection.preset]


def _origin(address: str) -> str:
    url = urlsplit(address)
    return f"{url.scheme}://{url.netloc}".lower()


def _is_vendors(connection: Connection) -> bool:
    preset, origin = _preset_of(connection), _origin(connection.address)
    if preset.key_host:
        return origin.startswith("https://") and origin.endswith(preset.key_host)
    return bool(preset.key_variable) and origin == _origin(preset.address)


def _environment_key(connection: Connection) -> str:
    """A vendor's variable is for that vendor's own servers alone."""
    return os.environ.get(_preset_of(connection).key_variable, "").strip() if _is_vendors(connection) else ""
