"""The commands that read stored chats. They need no model, and work beside a running server."""

import json
import re
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing
from datetime import datetime
from itertools import islice
from typing import TypeVar

from pydantic import BaseModel

from sayso.chat.conversation import Conversation
from sayso.domain.chats import Chat
from sayso.runtime.events import Events
from sayso.runtime.folders import data_folder
from sayso.store import search as index
from sayso.store.chats import Chats
from sayso.store.database import FILE_NAME, Database

T = TypeVar("T", bound=BaseModel)


def chats(as_json: bool, limit: int | None) -> None:
    def every(store: Chats) -> Iterator[Chat]:
        page = store.page(500)
        yield from page.chats
        while page.next_cursor:
            page = store.page(500, page.next_cursor)
            yield from page.chats

    def line(chat: Chat) -> str:
        return f"{chat.id}  {datetime.fromtimestamp(chat.updated_at):%Y-%m-%d %H:%M}  {'* ' * chat.pinned}{chat.title}"

    with _database() as database:
        _list(islice(every(Chats(database)), limit), as_json, line, "There are no chats yet.")


def show(chat_id: str, as_json: bool) -> None:
    with _database() as database:
        conversation = Conversation(chat_id, database, Events())
        if as_json:
            messages = [{**m.model_dump(mode="json"), "text": m.content} for m in conversation.history()]
            print(json.dumps({**conversation.chat().model_dump(), "messages": messages}, ensure_ascii=False))
        else:
            print(_harmless(conversation.as_markdown()), end="")


def search(query: str, as_json: bool, limit: int | None) -> None:
    with _database() as database, closing(index.search(database, query)) as hits:
        _list(islice(hits, limit), as_json, lambda h: f"{h.chat_id}  {h.title}\n    {h.snippet}", "Nothing matches.")


def _database() -> closing[Database]:
    return closing(Database(data_folder() / FILE_NAME))


def _list(items: Iterable[T], as_json: bool, line: Callable[[T], str], if_none: str) -> None:
    if as_json:
        print(f"[{', '.join(item.model_dump_json() for item in items)}]")
    elif lines := "\n".join(map(line, items)):
        print(_harmless(lines))
    else:
        print(f"sayso: {if_none}", file=sys.stderr)


def _harmless(text: str) -> str:
    """Stored text must not drive the terminal."""
    return re.sub(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]", "\ufffd", text.replace("\r\n", "\n"))
