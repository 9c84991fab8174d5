"""Which model, recogniser and voice are the defaults, and what must be downloaded for them."""

from collections.abc import Callable
from typing import get_args

from sayso.domain.providers import provider_of
from sayso.domain.settings import Choice, Settings
from sayso.domain.status import Preset, PresetName
from sayso.models import catalogue
from sayso.models.catalogue import Entry
from sayso.models.library import Library
from sayso.runtime.machine import this_machine
from sayso.setup.speech import Speech, split_speaker

PRESETS: tuple[PresetName, ...] = get_args(PresetName)


class Lineup:
    def __init__(self, library: Library, speech: Speech, settings: Callable[[], Settings], model: str | None) -> None:
        """`model` outranks the settings."""
        self._library, self._speech, self._settings, self._model = library, speech, settings, model

    @property
    def model(self) -> str:
        return self._model or self._settings().model or self._base().model

    @property
    def recogniser(self) -> str:
        return self._settings().recogniser or self._base().recogniser

    def voice(self, language: str | None = None) -> str:
        language = language or self._settings().spoken_language
        own = catalogue.find(catalogue.VOICE_FOR.get(language, ""))  # type: ignore[call-overload]
        return self._speech.voice_for(language, own.name if own and self._library.has(own) else self._base().voice)

    def is_ready(self) -> bool:
        return all(map(self._library.has, self._needs(self._base())))

    def needs_setup(self) -> bool:
        settings = self._settings()
        return not (settings.setup_skipped or (settings.choice and self.is_ready()))

    def preset(self, name: PresetName) -> Preset:
        needs = self._needs(catalogue.preset(name, this_machine()), fetching=True)
        return Preset(name=name, models=[self._library.describe(entry) for entry in needs])

    def _base(self) -> Choice:
        """What set-up chose. Until it has run, a preset that this machine already has will do."""
        if choice := self._settings().choice:
            return choice
        presets = [catalogue.preset(name, this_machine()) for name in PRESETS]
        return next((choice for choice in presets if all(map(self._library.has, self._needs(choice)))), presets[0])

    def _needs(self, base: Choice, fetching: bool = False) -> list[Entry]:
        """What the user has switched off, or put something else in place of, is not needed."""
        settings = self._settings()
        language = settings.spoken_language
        voice = (
            catalogue.VOICE_FOR.get(language, base.voice) if fetching else self._speech.voice_for(language, base.voice)
        )
        names = [
            self._model or settings.model or base.model,
            (settings.recogniser or base.recogniser) if settings.listens else "",
            split_speaker(settings.voices.get(language, voice))[0] if settings.speaks else "",
        ]
        return [entry for name in names if not provider_of(name) and (entry := catalogue.find(name))]
