"""Child processes that cannot outlive Sayso.

The child reads one line of JSON from its standard input and prints one in answer. A thread in the child
watches the parent, and ends the child however the parent ends.
"""

import asyncio
import json
import os
import signal
import sys
import tempfile
import threading
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass
from typing import Any

import psutil

from sayso.domain.errors import SaysoError


@dataclass(frozen=True)
class Child:
    process: asyncio.subprocess.Process
    answer: Any


@asynccontextmanager
async def child_process(module: str, job: dict[str, Any], *, what: str) -> AsyncIterator[Child]:
    """Run `module`, which calls `serve_parent`. The job travels by pipe, since other users can read a command line."""
    with tempfile.TemporaryFile() as log:
        pipe = asyncio.subprocess.PIPE
        process = await asyncio.create_subprocess_exec(
            sys.executable, "-P", "-m", module, stdin=pipe, stdout=pipe, stderr=log
        )
        assert process.stdin
        assert process.stdout
        try:
            process.stdin.write(json.dumps([os.getpid(), job]).encode() + b"\n")
            line = await process.stdout.readline()
            if not line:
                code = await process.wait()
                log.seek(0)
                last_words = log.read().decode(errors="replace").strip().rpartition("\n")[2] or f"exit code {code}"
                raise SaysoError("child_failed", f"{what} failed: {last_words}")
            result = json.loads(line)
            if "problem" in result:
                raise SaysoError(**result["problem"])
            yield Child(process, result["answer"])
        finally:
            process.stdin.close()
            with suppress(ProcessLookupError):
                process.kill()
            await process.wait()


def serve_parent(work: Callable[..., object]) -> None:
    """The child's side: do the job at low priority, answer, and stay until the parent lets go."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the parent's to handle
    # The recogniser and the voice are what a listener waits for, so they get the cores first.
    if sys.platform == "win32":
        psutil.Process().nice(psutil.BELOW_NORMAL_PRIORITY_CLASS)
    else:
        os.nice(10)
    parent, job = json.loads(sys.stdin.buffer.readline())
    lifeline = threading.Thread(target=_exit_with, args=[parent], daemon=True)
    lifeline.start()
    result: dict[str, object]
    try:
        result = {"answer": work(**job)}
    except SaysoError as error:
        result = {"problem": error.problem.model_dump()}
    print(json.dumps(result), flush=True)
    lifeline.join()


def _exit_with(parent: int) -> None:
    if sys.platform == "win32":
        # A thread that is blocked reading standard input stalls the loading of DLLs there.
        with suppress(psutil.NoSuchProcess):
            psutil.Process(parent).wait()
    else:
        os.read(sys.stdin.fileno(), 1)  # returns when the parent's end of the pipe closes
    os._exit(0)
