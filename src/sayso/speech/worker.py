import asyncio
from collections.abc import AsyncIterator, Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import asynccontextmanager
from pathlib import Path
from typing import TYPE_CHECKING, ParamSpec, TypeVar

from sayso.domain.errors import SaysoError

if TYPE_CHECKING:
    import onnxruntime

P = ParamSpec("P")
T = TypeVar("T")


class Worker:
    """One thread for one model. A running step cannot be cancelled but a waiting one can, so the latest guess wins."""

    def __init__(self) -> None:
        self._executor = ThreadPoolExecutor(1, "speech")

    async def run(self, step: Callable[P, T], *args: P.args, **kwargs: P.kwargs) -> T:
        return await asyncio.wrap_future(self._executor.submit(step, *args, **kwargs))


@asynccontextmanager
async def open_on_worker(load: Callable[[Path, Worker], T], folder: Path) -> AsyncIterator[T]:
    """The model and its thread go when the last user lets go, so unloading never breaks off a turn."""
    worker = Worker()
    try:
        model = await worker.run(load, folder, worker)
    except Exception as error:  # the native libraries raise types of their own
        cure = "It is damaged, or not a model of that kind. Remove it, and download it again."
        raise SaysoError("model_failed", f"Cannot load {folder}: {error}. {cure}") from None
    yield model


def onnx_session(path: Path, threads: int) -> "onnxruntime.InferenceSession":
    import onnxruntime

    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = threads
    # Spinning threads would hold the cores that the next stage needs.
    options.add_session_config_entry("session.intra_op.allow_spinning", "0")
    return onnxruntime.InferenceSession(path, options, providers=["CPUExecutionProvider"])
