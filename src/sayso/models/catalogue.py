"""The models that Sayso knows by name, and the presets made of them."""

import re
from typing import Literal

from pydantic import BaseModel, ConfigDict

from sayso.domain.assistants import Language
from sayso.domain.settings import Choice
from sayso.domain.status import Kind, PresetName
from sayso.runtime.machine import Machine

PIPER_VOICES = "rhasspy/piper-voices"
WHISPER_FILES = ("config.json", "generation_config.json", "preprocessor_config.json", "tokenizer.json")


class Entry(BaseModel):
    model_config = ConfigDict(frozen=True)

    name: str
    kind: Kind
    title: str
    repository: str = ""
    # A file from another repository is "OWNER/REPOSITORY:FILE". None are listed where the hub must be asked first.
    files: tuple[str, ...] = ()
    download_bytes: int
    converter: Literal["smollm", "whisper"] | None = None
    # Of a language model: the longest window that it was trained for, and whether it can reason.
    window: int = 0
    thinks: bool | None = None
    licence: str = ""
    # Of a voice.
    language: str = ""
    quality: Literal["x_low", "low", "medium", "high", "kokoro"] = "medium"


def _qwen(size: str, publisher: str, quantisation: str, download_bytes: int) -> Entry:
    return Entry(
        name=f"qwen3-{size.lower()}",
        kind="model",
        title=f"Qwen3 {size}",
        repository=f"{publisher}/Qwen3-{size}-GGUF",
        files=(f"Qwen3-{size}-{quantisation}.gguf",),
        download_bytes=download_bytes,
        window=32_768,
        thinks=True,
        licence="Apache-2.0",
    )


def _whisper(size: str, download_bytes: int) -> Entry:
    return Entry(
        name=f"whisper-{size}",
        kind="recogniser",
        title=f"Whisper {size}",
        repository=f"openai/whisper-{size}",
        files=(*WHISPER_FILES, "model.safetensors"),
        download_bytes=download_bytes,
        converter="whisper",
        licence="MIT" if "turbo" in size else "Apache-2.0",
    )


def piper(name: str, download_bytes: int = 0, licence: str = "") -> Entry | None:
    """Any voice of Piper's, whose name says where its files are."""
    if not (parts := re.fullmatch(r"(([a-z]{2,3})_[A-Z]{2})-(\w+)-(x_low|low|medium|high)", name)):
        return None
    locale, language, voice, quality = parts.groups()
    path = f"{language}/{locale}/{voice}/{quality}/{name}.onnx"
    return Entry.model_validate(
        {
            "name": name,
            "kind": "voice",
            "title": f"Piper {voice.replace('_', ' ').title()} ({locale.replace('_', '-')}, {quality})",
            "repository": PIPER_VOICES,
            "files": (f"{path}.json", path),
            "download_bytes": download_bytes or (114_200_000 if quality == "high" else 63_500_000),
            "licence": licence,
            "language": language,
            "quality": quality,
        }
    )


_WHISPER_BYTES = {"tiny": 153_732_868, "base": 293_075_182, "small": 969_666_371, "medium": 3_058_000_000}
_LISTED = (
    Entry(
        name="smollm2-135m",
        kind="model",
        title="SmolLM2 135M",
        repository="HuggingFaceTB/SmolLM2-135M-Instruct",
        files=("config.json", "tokenizer_config.json", "tokenizer.json", "model.safetensors"),
        download_bytes=271_169_733,
        converter="smollm",
        window=8192,
        thinks=False,
        licence="Apache-2.0",
    ),
    # Qwen3 calls tools and has plain attention in every layer. Its cache can therefore be rolled back after a
    # wrong guess, which recurrent and sliding-window models cannot do cheaply.
    _qwen("0.6B", "Qwen", "Q8_0", 639_446_688),
    _qwen("1.7B", "ggml-org", "Q4_K_M", 1_282_439_264),
    _qwen("4B", "Qwen", "Q4_K_M", 2_497_280_256),
    *(_whisper(size, download_bytes) for size, download_bytes in _WHISPER_BYTES.items()),
    _whisper("large-v3-turbo", 1_621_000_000),
    _whisper("large-v3", 3_090_000_000),
    piper("en_US-ljspeech-medium", 63_536_351, "Public domain"),
    piper("en_US-john-medium", 63_536_344, "Public domain"),
    piper("en_GB-cori-high", 114_224_315, "Public domain"),
    Entry(
        name="kokoro",
        kind="voice",
        title="Kokoro",
        repository="onnx-community/Kokoro-82M-v1.0-ONNX",
        download_bytes=354_000_000,
        licence="Apache-2.0",
        quality="kokoro",
    ),
)
LISTED = [entry for entry in _LISTED if entry]
_BY_NAME = {entry.name: entry for entry in (*LISTED, *(_whisper(f"{s}.en", b) for s, b in _WHISPER_BYTES.items()))}

# What set-up fetches for a language. Piper has none for Japanese.
VOICE_FOR: dict[Language, str] = {
    "ar": "ar_JO-kareem-medium", "de": "de_DE-thorsten-medium", "es": "es_ES-davefx-medium",
    "fr": "fr_FR-siwis-medium", "hi": "hi_IN-pratham-medium", "it": "it_IT-paola-medium", "ko": "ko_KR-kss-medium",
    "nl": "nl_NL-pim-medium", "pl": "pl_PL-gosia-medium", "pt": "pt_BR-faber-medium", "ru": "ru_RU-irina-medium",
    "sv": "sv_SE-nst-medium", "tr": "tr_TR-dfki-medium", "uk": "uk_UA-lada-medium", "zh": "zh_CN-huayan-medium",
}  # fmt: skip


def find(name: str) -> Entry | None:
    return _BY_NAME.get(name) or piper(name)


def preset(name: PresetName, machine: Machine) -> Choice:
    if name == "starter":
        return Choice(model="smollm2-135m", recogniser="whisper-base", voice="en_US-ljspeech-medium")
    # The largest models that should still begin to answer within about a second. Systems report a little less
    # memory than is fitted, hence 15 and 7.
    if machine.memory_gib >= 15 and (machine.apple_silicon or machine.cores >= 8):
        return Choice(model="qwen3-4b", recogniser="whisper-small", voice="en_GB-cori-high")
    model = "qwen3-1.7b" if machine.memory_gib >= 7 and machine.cores >= 4 else "qwen3-0.6b"
    return Choice(model=model, recogniser="whisper-base", voice="en_US-ljspeech-medium")
