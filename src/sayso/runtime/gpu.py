"""Whether there is an NVIDIA card, and whether Sayso is set up to use it."""

import shutil
import subprocess
from contextlib import suppress
from functools import cache

from sayso.domain.status import Gpu

# The engine's makers publish its CUDA build on an index of their own. The second package is for Whisper.
INSTALL = (
    "uv pip install --reinstall-package xllamacpp --index https://xorbitsai.github.io/xllamacpp/whl/cu128 "
    "xllamacpp nvidia-cublas-cu12 nvidia-cuda-runtime-cu12"
)


@cache
def find_gpu() -> Gpu | None:
    """It may take a second."""
    with suppress(OSError, subprocess.SubprocessError, ValueError, IndexError):
        if program := shutil.which("nvidia-smi"):
            query = [program, "--query-gpu=name,memory.total", "--format=csv,noheader,nounits"]
            listed = subprocess.run(query, capture_output=True, text=True, check=True, timeout=10).stdout
            name, _, megabytes = listed.splitlines()[0].rpartition(",")
            return Gpu(
                name=name, memory_gib=round(int(megabytes) / 1024), install=None if _engine_has_cuda() else INSTALL
            )
    return None


def _engine_has_cuda() -> bool:
    import xllamacpp

    return any("CUDA" in str(device.get("name")) for device in xllamacpp.get_device_info())
