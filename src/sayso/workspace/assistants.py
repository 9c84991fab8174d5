import json
import time
import tomllib
from functools import cache
from pathlib import Path

from pydantic import ValidationError

from sayso.domain.assistants import Assistant, Profile
from sayso.domain.chats import Binned, Chat
from sayso.domain.errors import SaysoError, invalid
from sayso.domain.events import Rearranged
from sayso.domain.messages import new_id
from sayso.runtime.events import Events
from sayso.store.bin import Bin
from sayso.store.records import Records
from sayso.workspace.templates import assistant_prompt
from sayso.workspace.workspaces import Workspaces

FORMAT = "sayso-assistant-1"
MAX_IMPORTED = 1000
# Templates of a long list that are not tried in this time report their faults when they are used.
CHECKING_S = 1


class Assistants:
    def __init__(self, records: Records[Assistant], workspaces: Workspaces, bin: Bin, events: Events) -> None:
        self.records, self._workspaces, self._bin, self._events = records, workspaces, bin, events

    def save(self, *assistants: Assistant) -> list[Assistant]:
        deadline = time.monotonic() + CHECKING_S
        for assistant in assistants:
            workspace = self._workspaces.for_chats(assistant.workspace_id) if assistant.workspace_id else None
            if time.monotonic() < deadline:
                assistant_prompt(assistant, workspace, Chat(), model="")
        saved = self.records.save(*assistants)
        self._events.publish(Rearranged())
        return saved

    def delete(self, assistant_id: str) -> Binned:
        entry = self._bin.add_assistant(assistant_id, self.records.get(assistant_id).name)
        self._events.publish(Rearranged())
        return entry

    def export(self, assistant_id: str) -> str:
        profile = self.records.get(assistant_id).model_dump(mode="json", include=set(Profile.model_fields))
        return json.dumps({"format": FORMAT, **profile}, ensure_ascii=False, indent=2)

    def import_(self, data: bytes, workspace_id: str | None) -> list[Assistant]:
        """One exported assistant, or a list of them."""
        try:
            found = json.loads(data)
        except (ValueError, RecursionError) as error:
            raise SaysoError("invalid_input", f"This is not JSON ({error}). Use an exported assistant.") from None
        items = found if isinstance(found, list) else [found]
        if not 0 < len(items) <= MAX_IMPORTED:
            raise SaysoError("invalid_input", f"The list must hold from 1 to {MAX_IMPORTED:,} assistants.")
        assistants = []
        for number, item in enumerate(items, 1):
            what = f"assistant {number}" if len(items) > 1 else "assistant"
            if not isinstance(item, dict) or item.pop("format", FORMAT) != FORMAT:
                raise SaysoError("invalid_input", f"Invalid {what}: it is not in the format {FORMAT}.")
            try:
                place = {"id": new_id(), "workspace_id": workspace_id, "revision": 0}
                assistants.append(Assistant.model_validate(item | place))
            except ValidationError as error:
                raise invalid(error, what) from None
        return self.save(*assistants)


@cache
def gallery() -> list[Profile]:
    entries = tomllib.loads(Path(__file__).with_name("gallery.toml").read_text("utf-8"))["assistant"]
    return [
        Profile.model_validate({"author": "Sayso", "avatar": {"kind": "emoji", "value": entry.pop("emoji")}, **entry})
        for entry in entries
    ]
