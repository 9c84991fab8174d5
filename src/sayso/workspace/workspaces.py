from sayso.domain.chats import MAIN, Binned
from sayso.domain.errors import SaysoError
from sayso.domain.events import Rearranged
from sayso.domain.workspaces import Workspace
from sayso.runtime.events import Events
from sayso.store.bin import Bin
from sayso.store.records import Records
from sayso.workspace.templates import home_page


class Workspaces:
    def __init__(self, records: Records[Workspace], bin: Bin, events: Events) -> None:
        self.records, self._bin, self._events = records, bin, events

    def for_chats(self, workspace_id: str) -> Workspace:
        if (workspace := self.records.get(workspace_id)).kind == "folder":
            raise SaysoError("invalid_input", f"{workspace.name} is a folder, which holds only workspaces. Pick one.")
        return workspace

    def save(self, workspace: Workspace) -> Workspace:
        if (before := self.records.find(workspace.id)) and before.kind != workspace.kind:
            raise SaysoError(
                "invalid_input", f"{before.name} is a {before.kind}, and cannot become a {workspace.kind}."
            )
        if workspace.id in self._line_to(workspace.parent_id):
            raise SaysoError("invalid_input", f"{workspace.name} cannot be moved into itself. Pick another folder.")
        if workspace.parent_id and (parent := self.records.get(workspace.parent_id)).kind != "folder":
            raise SaysoError("invalid_input", f"{parent.name} is not a folder. Pick one that is.")
        home_page(workspace)
        [saved] = self.records.save(workspace)
        self._events.publish(Rearranged())
        return saved

    def delete(self, workspace_id: str) -> Binned:
        workspace = self.records.get(workspace_id)
        if workspace_id in self._line_to(MAIN):
            cure = "Rename it instead." if workspace_id == MAIN else "Move it out of this folder first."
            main = self.records.get(MAIN).name
            raise SaysoError("invalid_input", f"{main} is where new chats go, so it cannot be deleted. {cure}")
        entry = self._bin.add_workspace(workspace.kind, workspace.id, workspace.name)
        self._events.publish(Rearranged())
        return entry

    def _line_to(self, workspace_id: str | None) -> list[str]:
        """It, and the folders around it."""
        line = []
        while workspace_id:
            line.append(workspace_id)
            workspace_id = self.records.get(workspace_id).parent_id
        return line
