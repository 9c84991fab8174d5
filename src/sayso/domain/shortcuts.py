from typing import Annotated, Self

from pydantic import ConfigDict, Field, model_validator

from sayso.domain.messages import Data

# Modifiers in this order, then a letter or a browser's name for the key. Mod is Ctrl or Cmd. Empty is unbound.
Keys = Annotated[str, Field(pattern=r"^((Mod\+)?(Alt\+)?(Shift\+)?\w{1,20})?$")]


class Shortcuts(Data):
    model_config = ConfigDict(extra="forbid")

    palette: Keys = "Mod+K"
    search: Keys = "Mod+Shift+F"
    new_chat: Keys = "Mod+Shift+O"
    sidebar: Keys = "Mod+B"
    settings: Keys = "Mod+Comma"
    focus_box: Keys = "Shift+Escape"
    call: Keys = "Mod+Shift+L"
    stop: Keys = "Mod+Period"
    regenerate: Keys = "Mod+Alt+R"
    edit: Keys = "Mod+Alt+E"
    save: Keys = "Mod+S"
    scroll_up: Keys = "Mod+ArrowUp"
    scroll_down: Keys = "Mod+ArrowDown"
    scroll_top: Keys = "Shift+ArrowUp"
    scroll_bottom: Keys = "Shift+ArrowDown"
    previous_version: Keys = "Mod+ArrowLeft"
    next_version: Keys = "Mod+ArrowRight"
    first_version: Keys = "Shift+ArrowLeft"
    last_version: Keys = "Shift+ArrowRight"

    @model_validator(mode="after")
    def _check(self) -> Self:
        bound = [keys for _, keys in self if keys]
        if twice := next((keys for keys in bound if bound.count(keys) > 1), None):
            raise ValueError(f"{twice} is bound to two actions")
        return self
