"""The models that Sayso can fetch, and the presets made of them."""

from dataclasses import dataclass
from typing import Literal

from sayso.domain.errors import SaysoError
from sayso.domain.settings import Choice
from sayso.domain.status import Kind, PresetName
from sayso.runtime.machine import Machine


@dataclass(frozen=True)
class Entry:
    name: str
    kind: Kind
    title: str
    repository: str
    files: tuple[str, ...]
    download_bytes: int
    converter: Literal["smollm", "whisper"] | None = None
    # Of a language model: the longest window that it was trained for, and whether it can reason.
    window: int = 0
    thinks: bool = False


def _qwen(size: str, publisher: str, quantisation: str, download_bytes: int) -> Entry:
    name = f"Qwen3-{size}"
    files = (f"{name}-{quantisation}.gguf",)
    repository = f"{publisher}/{name}-GGUF"
    return Entry(name.lower(), "model", f"Qwen3 {size}", repository, files, download_bytes, window=32_768, thinks=True)


def _whisper(size: str, download_bytes: int) -> Entry:
    name = f"whisper-{size}"
    files = ("config.json", "generation_config.json", "preprocessor_config.json", "tokenizer.json", "model.safetensors")
    return Entry(name, "recogniser", f"Whisper {size}", f"openai/{name}", files, download_bytes, "whisper")


def _piper(name: str, title: str, download_bytes: int) -> Entry:
    path = f"{name[:2]}/{name.replace('-', '/')}/{name}.onnx"
    return Entry(name, "voice", title, "rhasspy/piper-voices", (f"{path}.json", path), download_bytes)


ENTRIES = (
    Entry(
        "smollm2-135m",
        "model",
        "SmolLM2 135M",
        "HuggingFaceTB/SmolLM2-135M-Instruct",
        ("config.json", "tokenizer_config.json", "tokenizer.json", "model.safetensors"),
        271_169_733,
        "smollm",
        window=8192,
    ),
    # Qwen3 calls tools and has plain attention in every layer. Its cache can therefore be rolled back after a
    # wrong guess, which recurrent and sliding-window models cannot do cheaply.
    _qwen("0.6B", "Qwen", "Q8_0", 639_446_688),
    _qwen("1.7B", "ggml-org", "Q4_K_M", 1_282_439_264),
    _qwen("4B", "Qwen", "Q4_K_M", 2_497_280_256),
    _whisper("base", 293_075_182),
    _whisper("small", 969_666_371),
    _piper("en_US-ljspeech-medium", "Piper LJSpeech", 63_536_351),
    _piper("en_GB-cori-high", "Piper Cori", 114_224_315),
)


def entry(name: str, kind: Kind) -> Entry:
    known = {e.name: e for e in ENTRIES if e.kind == kind}
    if name not in known:
        names = [*known, "ollama/NAME"] if kind == "model" else list(known)
        raise SaysoError("unknown_model", f"There is no {kind} called {name!r}. Choose one of: {', '.join(names)}.")
    return known[name]


def preset(name: PresetName, machine: Machine) -> Choice:
    if name == "starter":
        return Choice(model="smollm2-135m", recogniser="whisper-base", voice="en_US-ljspeech-medium")
    # The largest models that should still begin to answer within about a second. Systems report a little less
    # memory than is fitted, hence 15 and 7.
    if machine.memory_gib >= 15 and (machine.apple_silicon or machine.cores >= 8):
        return Choice(model="qwen3-4b", recogniser="whisper-small", voice="en_GB-cori-high")
    model = "qwen3-1.7b" if machine.memory_gib >= 7 and machine.cores >= 4 else "qwen3-0.6b"
    return Choice(model=model, recogniser="whisper-base", voice="en_US-ljspeech-medium")
