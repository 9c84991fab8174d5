"""Asking the Hugging Face hub what a name stands for."""

import re
from contextlib import suppress
from pathlib import PurePosixPath

import httpx2

from sayso.domain.errors import SaysoError
from sayso.models import catalogue
from sayso.models.catalogue import WHISPER_FILES, Entry
from sayso.models.download import checked, hub_client
from sayso.models.gguf_files import SHARD, is_projector

PREFIX = "hf:"
_NAME = re.compile(r"hf:(\w[\w.-]*/\w[\w.-]*)(?::(\w[\w./-]*))?")
# Most people's choice first.
_QUANTISATIONS = ("q4_k_m", "q4_k_s", "q4_0", "q5_k_m", "q6_k", "q8_0")
# A fine-tune often leaves out the files that it shares with its original, which its vocabulary gives away.
_ORIGINALS = {51864: "openai/whisper-tiny.en", 51865: "openai/whisper-tiny", 51866: "openai/whisper-large-v3"}


async def resolve(name: str) -> Entry:
    """The files to fetch for a name from the catalogue, or for `hf:OWNER/REPOSITORY[:PART_OF_A_FILE_NAME]`."""
    if known := catalogue.find(name):
        return await _with_voices(known) if known.quality == "kokoro" else await _with_licence(known)
    if not (parts := _NAME.fullmatch(name)):
        kinds = "a name from `sayso models list --all`, a Piper voice, hf:OWNER/REPOSITORY or ollama/NAME"
        raise SaysoError("unknown_model", f"There is no model called {name!r}. Give {kinds}.")
    repository, wanted = parts[1], parts[2] or ""
    sizes = await _sizes(repository)
    entry = Entry(
        name=name, kind="recogniser", title=repository.partition("/")[2], repository=repository, download_bytes=0
    )
    if any(file.endswith(".gguf") for file in sizes):
        files = _gguf_files(repository, sizes, wanted)
        entry = entry.model_copy(update={"kind": "model", "title": SHARD.sub("", PurePosixPath(files[0]).stem)})
    elif "model.bin" in sizes and "tokenizer.json" in sizes:  # already converted for CTranslate2
        files = [file for file in sizes if file in ("model.bin", *WHISPER_FILES) or file.startswith("vocabulary.")]
    else:
        files = await _whisper_files(repository, sizes)
        entry = entry.model_copy(update={"converter": "whisper"})
    return entry.model_copy(update={"files": tuple(files), "download_bytes": sum(sizes.get(file, 0) for file in files)})


async def piper_voices() -> list[Entry]:
    voices = (await _get(catalogue.PIPER_VOICES, f"/{catalogue.PIPER_VOICES}/resolve/main/voices.json")).json()
    sizes = {name: sum(file["size_bytes"] for file in voice["files"].values()) for name, voice in voices.items()}
    return [entry for name, size in sizes.items() if (entry := catalogue.piper(name, size))]


def _gguf_files(repository: str, sizes: dict[str, int], wanted: str) -> list[str]:
    every = sorted((file for file in sizes if file.endswith(".gguf")), key=sizes.__getitem__)
    models = [file for file in every if not is_projector(file)]
    marks = [wanted.lower()] if wanted else [*_QUANTISATIONS, ""]
    if not (
        first := next(
            (file for mark in marks for file in models if re.search(rf"(?<![a-z]){re.escape(mark)}", file.lower())),
            None,
        )
    ):
        raise SaysoError(
            "unknown_model", f"{repository} has no GGUF named like {wanted!r}. It has: {', '.join(models)}."
        )
    shards = sorted(file for file in models if SHARD.sub("", file) == SHARD.sub("", first))
    return shards + [file for file in every if is_projector(file)][:1]


async def _whisper_files(repository: str, sizes: dict[str, int]) -> list[str]:
    config = {}
    if "config.json" in sizes:
        config = (await _get(repository, f"/{repository}/resolve/main/config.json")).json()
    weights = [file for file in sizes if re.fullmatch(r"model(-\d+-of-\d+)?\.safetensors", file)]
    if config.get("model_type") != "whisper" or not weights:
        runs = "GGUF language models, and Whisper as safetensors or CTranslate2"
        raise SaysoError("unknown_model", f"{repository} has nothing that Sayso can run. It runs {runs}.")
    original = _ORIGINALS.get(config["vocab_size"], repository)
    return [file if file in sizes else f"{original}:{file}" for file in WHISPER_FILES] + weights


async def _with_voices(kokoro: Entry) -> Entry:
    sizes = await _sizes(kokoro.repository)
    if not (voices := [file for file in sizes if re.fullmatch(r"voices/[a-z]{2}_\w+\.bin", file)]):
        raise SaysoError("hub_refused", f"The model hub lists no voices in {kokoro.repository}.")
    files = ("tokenizer.json", *voices, "onnx/model.onnx")
    return kokoro.model_copy(update={"files": files, "download_bytes": sum(sizes[file] for file in files)})


async def _with_licence(entry: Entry) -> Entry:
    if entry.licence:
        return entry
    with suppress(SaysoError):  # the download will meet the same failure, if it is one
        card = await _get(
            entry.repository, f"/{entry.repository}/resolve/main/{PurePosixPath(entry.files[0]).parent}/MODEL_CARD"
        )
        return entry.model_copy(update={"licence": licence_in(card.text)})
    return entry


def licence_in(model_card: str) -> str:
    return found[1].strip()[:200] if (found := re.search(r"Licen[sc]e:(.+)", model_card)) else ""


async def _sizes(repository: str) -> dict[str, int]:
    listed = (await _get(repository, f"/api/models/{repository}/tree/main?recursive=true")).json()
    return {item["path"]: item["size"] for item in listed if item["type"] == "file"}


async def _get(repository: str, path: str) -> httpx2.Response:
    try:
        async with hub_client(read_timeout_s=30) as client:
            return checked(await client.get(path), repository)
    except httpx2.HTTPError as error:
        cause = str(error) or type(error).__name__
        raise SaysoError(
            "download_failed", f"The model hub is not answering ({cause}). Check the connection."
        ) from None
