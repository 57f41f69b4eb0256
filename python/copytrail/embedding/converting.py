"""From the published weights to an 8-bit encoder, and a rough vector for each token."""

import json
import shutil
from pathlib import Path
from typing import Any

import numpy as np
from ctranslate2.specs import Activation, TransformerEncoderModelSpec, TransformerEncoderSpec
from safetensors.numpy import load_file

from copytrail.embedding.model import END, START, Encoder, Vectors, normalised
from copytrail.system.notices import notify

_LAYERS = _HEADS = 12
# A token that is this frequent weighs half.
_FREQUENT = 5e-5
_SPECIAL_TOKENS = 4
_STEPS = 10


def convert(source: Path, target: Path) -> None:
    notify("model", "preparing the model, which takes a few minutes and is done only once")
    shutil.copyfile(source / "tokenizer.json", target / "tokenizer.json")
    save_encoder(source, target)
    # It takes out what tells languages apart. bench/whitening.py fits it.
    whitening = np.load(Path(__file__).with_name("whitening.npy")).astype(np.float32)
    save_token_table(token_vectors(target) @ whitening, target)


def save_encoder(source: Path, target: Path) -> None:
    weights = load_file(source / "model.safetensors")

    def linear(spec: Any, *names: str) -> None:
        spec.weight = np.concatenate([weights[f"{name}.weight"] for name in names])
        spec.bias = np.concatenate([weights[f"{name}.bias"] for name in names])

    def norm(spec: Any, name: str) -> None:
        spec.gamma, spec.beta = (weights[f"{name}.LayerNorm.{p}"] for p in ("weight", "bias"))

    encoder = TransformerEncoderSpec(
        _LAYERS, _HEADS, pre_norm=False, activation=Activation.GELU, layernorm_embedding=True
    )
    words, positions, types = (
        weights[f"embeddings.{name}_embeddings.weight"]
        for name in ("word", "position", "token_type")
    )
    encoder.scale_embeddings = False
    encoder.embeddings[0].weight = words
    encoder.position_encodings.encodings = positions + types[0]
    norm(encoder.layernorm_embedding, "embeddings")
    for number, layer in enumerate(encoder.layer):
        own, attention = f"encoder.layer.{number}", layer.self_attention
        linear(
            attention.linear[0], *(f"{own}.attention.self.{p}" for p in ("query", "key", "value"))
        )
        linear(attention.linear[1], f"{own}.attention.output.dense")
        norm(attention.layer_norm, f"{own}.attention.output")
        linear(layer.ffn.linear_0, f"{own}.intermediate.dense")
        linear(layer.ffn.linear_1, f"{own}.output.dense")
        norm(layer.ffn.layer_norm, f"{own}.output")
    model = TransformerEncoderModelSpec(encoder)
    model.register_vocabulary(["<unk>", *map(str, range(1, len(words)))])  # it is given numbers
    model.config.layer_norm_epsilon = 1e-12
    model.validate()
    model.optimize("int8")
    model.save(str(target))


def token_frequencies(folder: Path) -> Vectors:
    vocabulary = json.loads((folder / "tokenizer.json").read_bytes())["model"]["vocab"]
    return np.exp([score for _, score in vocabulary], dtype=np.float32)


def token_vectors(folder: Path) -> Vectors:
    """Each token embedded by itself, and weighed by its rarity."""
    encoder, frequencies, parts = Encoder(folder), token_frequencies(folder), []
    for step, tokens in enumerate(np.array_split(np.arange(len(frequencies)), _STEPS), 1):
        parts.append(encoder.means([[START, token, END] for token in tokens.tolist()]))
        notify("model", f"preparing the model: {step / _STEPS:.0%}")
    vectors = np.concatenate(parts)
    weights = _FREQUENT / (_FREQUENT + frequencies)
    weights[:_SPECIAL_TOKENS] = 0
    return (normalised(vectors - vectors.mean(0)) * weights[:, None]).astype(np.float32)


def save_token_table(vectors: Vectors, target: Path) -> None:
    scales = np.abs(vectors).max(1).clip(1e-12) / 127
    (vectors / scales[:, None]).round().astype(np.int8).tofile(target / "tokens.bin")
    scales.astype("<f4").tofile(target / "scales.bin")
