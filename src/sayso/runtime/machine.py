import ctypes
import os
import platform
import sys
from dataclasses import dataclass
from functools import cache

import psutil


@dataclass(frozen=True)
class Machine:
    memory_gib: float
    cores: int
    apple_silicon: bool

    @property
    def threads(self) -> int:
        # Small models are bound by memory bandwidth; more threads than this only add waiting.
        return min(self.cores, 8)


@cache
def this_machine() -> Machine:
    cores = psutil.cpu_count(logical=False) or os.cpu_count() or 1
    if sys.platform == "linux":
        cores = min(cores, len(os.sched_getaffinity(0)))
    apple_silicon = sys.platform == "darwin" and platform.machine() == "arm64"
    return Machine(psutil.virtual_memory().total / 2**30, cores, apple_silicon)


def return_free_memory() -> None:
    """glibc keeps what a model has freed, in case it is wanted again."""
    if sys.platform == "linux" and (trim := getattr(ctypes.CDLL(None), "malloc_trim", None)):
        trim(0)
