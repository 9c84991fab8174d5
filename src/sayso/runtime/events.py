import asyncio
from collections.abc import Iterator
from contextlib import contextmanager

from sayso.domain.events import Event, MessageChanged, StatusChanged

# A listener this far behind has stopped reading. It gets None, and fetches afresh when it returns.
MAX_BACKLOG = 1000


class Events:
    """Hands each event to every open page, as JSON."""

    def __init__(self) -> None:
        self._queues: set[asyncio.Queue[str | None]] = set()
        # Grows whenever a chat's set-up may have changed, so that a call knows when to look again.
        self.revision = 0

    def publish(self, event: Event) -> None:
        self.revision += not isinstance(event, MessageChanged | StatusChanged)
        if not self._queues:
            return
        text = event.model_dump_json()
        for queue in list(self._queues):
            if queue.qsize() < MAX_BACKLOG:
                queue.put_nowait(text)
            else:
                queue.put_nowait(None)
                self._queues.remove(queue)

    @contextmanager
    def listen(self) -> Iterator[asyncio.Queue[str | None]]:
        queue: asyncio.Queue[str | None] = asyncio.Queue()
        self._queues.add(queue)
        try:
            yield queue
        finally:
            self._queues.discard(queue)
