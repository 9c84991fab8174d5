"""Turns Whisper weights from the hub into an int8 CTranslate2 folder, without torch."""

import json
import re
import shutil
from pathlib import Path
from typing import Any

import ml_dtypes
import numpy as np
from ctranslate2.specs import WhisperSpec
from safetensors.numpy import load_file
from tokenizers import Tokenizer

Weights = dict[str, np.ndarray]


def convert(source: Path, target: Path) -> None:
    config = json.loads((source / "config.json").read_bytes())
    generation = json.loads((source / "generation_config.json").read_bytes())
    weights = {
        name.removeprefix("model."): value.astype(np.float32) if value.dtype == ml_dtypes.bfloat16 else value
        for shard in source.glob("*.safetensors")
        for name, value in load_file(shard).items()
    }
    spec = WhisperSpec(
        config["encoder_layers"],
        config["encoder_attention_heads"],
        config["decoder_layers"],
        config["decoder_attention_heads"],
    )
    _linear(spec.encoder.conv1, weights, "encoder.conv1")
    _linear(spec.encoder.conv2, weights, "encoder.conv2")
    _stack(spec.encoder, weights, "encoder")
    _stack(spec.decoder, weights, "decoder")
    spec.decoder.embeddings.weight = spec.decoder.projection.weight = weights["decoder.embed_tokens.weight"]

    spec.config.suppress_ids = generation.get("suppress_tokens") or []
    spec.config.suppress_ids_begin = generation.get("begin_suppress_tokens") or []
    spec.config.alignment_heads = []  # only for the times of words, and a distilled model inherits wrong ones
    ids = Tokenizer.from_file(str(source / "tokenizer.json")).get_vocab()
    spec.config.lang_ids = sorted(number for token, number in ids.items() if re.fullmatch(r"<\|[a-z]{2,3}\|>", token))
    timestamps = [f"<|{step * 0.02:.2f}|>" for step in range(config["vocab_size"] - len(ids))]
    spec.register_vocabulary(sorted(ids, key=ids.__getitem__) + timestamps)

    spec.validate()
    spec.optimize(quantization="int8")
    spec.save(str(target))
    for name in ("tokenizer.json", "preprocessor_config.json"):
        shutil.copyfile(source / name, target / name)


def _stack(spec: Any, weights: Weights, side: str) -> None:
    spec.position_encodings.encodings = weights[f"{side}.embed_positions.weight"]
    _norm(spec.layer_norm, weights, f"{side}.layer_norm")
    for index, layer in enumerate(spec.layer):
        at = f"{side}.layers.{index}"
        _attention(layer.self_attention, weights, f"{at}.self_attn", ["q k v", "out"])
        if side == "decoder":
            _attention(layer.attention, weights, f"{at}.encoder_attn", ["q", "k v", "out"])
        _linear(layer.ffn.linear_0, weights, f"{at}.fc1")
        _linear(layer.ffn.linear_1, weights, f"{at}.fc2")
        _norm(layer.ffn.layer_norm, weights, f"{at}.final_layer_norm")


def _attention(spec: Any, weights: Weights, at: str, fused: list[str]) -> None:
    for linear, names in zip(spec.linear, fused, strict=True):
        _linear(linear, weights, *(f"{at}.{name}_proj" for name in names.split()))
    _norm(spec.layer_norm, weights, f"{at}_layer_norm")


def _linear(spec: Any, weights: Weights, *names: str) -> None:
    matrices = [weights[f"{name}.weight"] for name in names]
    spec.weight = np.concatenate(matrices)
    # Whisper's key projections have no bias.
    spec.bias = np.concatenate(
        [weights.get(f"{name}.bias", np.zeros(len(m), m.dtype)) for name, m in zip(names, matrices, strict=True)]
    )


def _norm(spec: Any, weights: Weights, at: str) -> None:
    spec.gamma, spec.beta = weights[f"{at}.weight"], weights[f"{at}.bias"]
