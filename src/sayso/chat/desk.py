"""All the chats: beginning one, setting it up, speaking in it and deleting it."""

import asyncio
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import replace

from sayso.chat.brief import Brief
from sayso.chat.conversation import Conversation
from sayso.chat.reply import Listener, Replies, Reply
from sayso.domain.chats import TEMPORARY, Binned, Branch, Chat, ChatChanges, NewChat
from sayso.domain.errors import SaysoError
from sayso.domain.events import BranchChanged, Rearranged
from sayso.domain.messages import Message
from sayso.runtime.events import Events
from sayso.store.bin import Bin
from sayso.store.database import Database
from sayso.workspace.assistants import Assistants
from sayso.workspace.workspaces import Workspaces


class Desk:
    def __init__(
        self,
        databases: tuple[Database, Database],
        bins: tuple[Bin, Bin],
        workspaces: Workspaces,
        assistants: Assistants,
        replies: Replies,
        brief: Callable[[Chat], Brief],
        events: Events,
    ) -> None:
        """Of each pair, the first is on disk, and the second holds the temporary chats in memory."""
        self._databases, self._bins, self._events = databases, bins, events
        self._workspaces, self._assistants, self._replies, self._brief = workspaces, assistants, replies, brief
        self._sweeping = asyncio.Lock()

    def open(self, chat_id: str) -> Conversation:
        conversation = self._conversation(chat_id)
        conversation.chat()
        return conversation

    def begin(self, new: NewChat) -> Conversation:
        """The chat of this id, which is made if it is new. One that is still empty starts its clock again."""
        conversation = self._conversation(new.id)
        if not (chat := conversation.chats.find(new.id)):
            chat = Chat(**new.model_dump(), assistant_chosen=bool(new.assistant_id))
            if new.assistant_id:
                self._assistants.records.get(new.assistant_id)
        if not chat.title:
            default = self._assistants.records.find(self._workspaces.for_chats(chat.workspace_id).default_assistant_id)
            if not chat.assistant_chosen:
                chat.assistant_id = default.id if default else None
            chat.created_at = chat.updated_at = time.time()
            conversation.save(chat)
        return conversation

    @contextmanager
    def unsaved(self) -> Iterator[Conversation]:
        """A chat that no page sees, and that ends with its caller."""
        with closing(Database(None)) as database:
            conversation = Conversation((chat := Chat()).id, database, Events())
            conversation.save(chat)
            yield conversation

    def read(self, chat_id: str) -> Branch:
        branch = self._conversation(chat_id).branch()
        if reply := self._replies.writing.get(chat_id):  # newer than its stored copy
            branch.messages = [reply.message if m.id == reply.message.id else m for m in branch.messages]
        return branch

    def change(self, chat_id: str, changes: ChatChanges) -> Chat:
        conversation, fields = self.open(chat_id), changes.model_dump(exclude_unset=True)
        chat = conversation.chat()
        if "workspace_id" in fields:
            self._workspaces.for_chats(changes.workspace_id)
        if changes.assistant_id:
            self._assistants.records.get(changes.assistant_id)
        if "assistant_id" in fields:
            fields["assistant_chosen"] = True
        if "model" in fields:
            fields["picked_at"] = time.time() if changes.model else 0
        if "title" in fields:
            fields["titled_by"] = "user"
        assistant = self._assistants.records.find(fields.get("assistant_id", chat.assistant_id))
        for variable in assistant.variables if assistant else []:
            if (value := changes.variables.get(variable.name)) is not None and not variable.accepts(value):
                kind = f"one of {', '.join(variable.options)}" if variable.options else f"of type {variable.type}"
                raise SaysoError("invalid_input", f"The value of {variable.name} must be {kind}.")
        return conversation.change(**fields | {"variables": chat.variables | changes.variables})

    def question(
        self, conversation: Conversation, text: str, pastes: Sequence[str] = (), instead_of: str | None = None
    ) -> list[Message]:
        """The history that ends in a new, unstored message: at the end of the chat, or as a fork."""
        self._check_free(conversation)
        history = conversation.history(instead_of)
        if instead_of:
            if (old := history.pop()).role != "user":
                raise SaysoError("invalid_input", "Only your own messages are edited into a fork. Regenerate a reply.")
            pastes = pastes or old.pastes
            if not (text.strip() or pastes):
                raise SaysoError("invalid_input", "The text is empty. Write something, or delete the message.")
            conversation.choose(instead_of)
        return [*history, conversation.compose(history, text, pastes)]

    def answer(
        self,
        conversation: Conversation,
        history: list[Message],
        model: str | None = None,
        listener: Listener | None = None,
        resumes: Message | None = None,
    ) -> Reply:
        """A typed turn, which is committed at once."""
        options = self._brief(conversation.chat()).typed
        if resumes and resumes.model:
            options = replace(options, model=resumes.model)
        reply = self._replies.start(conversation, history, options.on(model), listener, resumes)
        reply.commit()
        return reply

    def regenerate(self, conversation: Conversation, message_id: str, model: str | None = None) -> Reply:
        return self.answer(conversation, self.history_for_another_answer(conversation, message_id), model)

    def history_for_another_answer(self, conversation: Conversation, message_id: str) -> list[Message]:
        """`message_id` is a reply, or a message of the user's that needs one."""
        self._check_free(conversation)
        history = conversation.history(message_id)
        conversation.choose(message_id)
        if history[-1].role == "assistant" and (old := history.pop()).status == "failed" and not old.parts:
            conversation.remove(old)  # an error alone is not a version worth keeping
        return history

    def resume(self, conversation: Conversation, message_id: str) -> Reply:
        self._check_free(conversation)
        *history, message = conversation.history(message_id)
        if message.role != "assistant":
            raise SaysoError("invalid_input", "Only a reply can be continued.")
        conversation.choose(message_id)
        return self.answer(conversation, history, resumes=message)

    def stop(self, chat_id: str) -> None:
        if reply := self._replies.writing.get(chat_id):
            reply.stop()

    def delete(self, chat_id: str) -> Binned | None:
        """A temporary chat has no bin to go to."""
        conversation = self.open(chat_id)
        self.stop(chat_id)
        entry = None
        if is_temporary(chat_id):
            conversation.chats.erase(chat_id)
        else:
            entry = self._bins[0].add_chat(conversation.chat())
        self._events.publish(Rearranged())
        return entry

    def delete_workspace(self, workspace_id: str) -> Binned:
        entry = self._workspaces.delete(workspace_id)
        for chat_id in list(self._replies.writing):
            try:
                self.open(chat_id)
            except SaysoError:
                self.stop(chat_id)
        return entry

    def delete_branch(self, chat_id: str, message_id: str) -> Binned | None:
        conversation = self.open(chat_id)
        reply = self._replies.writing.get(chat_id)
        if reply and message_id in [message.id for message in conversation.history(reply.message.id)]:
            reply.stop()
        entry = self._bins[is_temporary(chat_id)].add_branch(message := conversation.message(message_id))
        if not message.parent_id:
            conversation.renew_first_words()
        self._events.publish(BranchChanged(chat_id=chat_id))
        self._events.publish(Rearranged())
        return None if is_temporary(chat_id) else entry

    def restore(self, entry_id: str) -> None:
        self._bins[0].restore(entry_id)
        self._events.publish(Rearranged())

    async def empty_bin(self) -> list[str]:
        """Returns the ids of the chats that are gone."""
        chat_ids = self._bins[0].condemn()
        self._events.publish(Rearranged())
        await self.sweep()
        return chat_ids

    async def sweep(self) -> None:
        async with self._sweeping:
            for _ in self._bins[0].sweep():
                await asyncio.sleep(0.001)

    def _conversation(self, chat_id: str) -> Conversation:
        return Conversation(chat_id, self._databases[is_temporary(chat_id)], self._events)

    def _check_free(self, conversation: Conversation) -> None:
        if conversation.id in self._replies.writing:
            raise SaysoError("busy", "A reply is still being written in this chat. Wait for it, or stop it.")


def is_temporary(chat_id: str) -> bool:
    return chat_id.startswith(TEMPORARY)
