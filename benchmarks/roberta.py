"""RoBERTa in PyTorch, and as an int8 ONNX build. Both take length-sorted batches."""

import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
import onnxruntime
import onnxruntime.quantization
import torch
import transformers

from benchmarks.timing import Scorer, seconds
from pipelines.teaching.hardware import HAS_BFLOAT16
from pipelines.teaching.network import readable
from senti_tf.atomic import atomic_output

_BATCH_SIZE = 32
_MAX_PIECES = 96
_INPUTS = ["input_ids", "attention_mask"]


def in_pytorch(folder: str, trial_texts: list[str], threads: int) -> Scorer:
    """The fastest of the unquantised builds on this machine."""
    torch.set_num_threads(threads)
    builds = {
        f"{dtype}, {attention} attention": _pytorch_build(folder, dtype, attention)
        for dtype, attention in [("float32", "sdpa"), ("bfloat16", "sdpa"), ("bfloat16", "eager")]
        if HAS_BFLOAT16 or dtype == "float32"
    }
    for score in builds.values():
        score(trial_texts[:4])
    fastest = min(builds, key=lambda name: seconds(builds[name], trial_texts))
    return builds[fastest]


def in_onnx_int8(folder: str, cached: Path, threads: int) -> Scorer:
    if not cached.exists():
        with tempfile.TemporaryDirectory() as scratch, atomic_output(cached) as temporary:
            exported = Path(scratch, "float32.onnx")
            torch.onnx.export(
                _load(folder, "float32", "eager"),
                (torch.full((2, 8), 5), torch.tril(torch.ones(2, 8, dtype=torch.int64), 6)),
                exported,
                input_names=_INPUTS,
                dynamic_axes={name: {0: "batch", 1: "time"} for name in _INPUTS},
                dynamo=False,
            )
            onnxruntime.quantization.quantize_dynamic(exported, temporary, per_channel=True)
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = threads
    session = onnxruntime.InferenceSession(cached, options)
    return _scorer(folder, lambda batch: session.run(None, batch)[0])


def _classes(folder: str) -> list[str]:
    names = transformers.AutoConfig.from_pretrained(folder).id2label
    return [names[index].lower() for index in sorted(names)]


def _load(folder: str, dtype: str, attention: str) -> Any:
    return transformers.AutoModelForSequenceClassification.from_pretrained(
        folder, dtype=dtype, attn_implementation=attention
    ).eval()


def _pytorch_build(folder: str, dtype: str, attention: str) -> Scorer:
    model = _load(folder, dtype, attention)

    @torch.inference_mode()
    def logits(batch: dict[str, np.ndarray]) -> np.ndarray:
        return (
            model(**{name: torch.from_numpy(batch[name]) for name in batch}).logits.float().numpy()
        )

    return _scorer(folder, logits)


def _scorer(folder: str, logits: Callable[[dict[str, np.ndarray]], np.ndarray]) -> Scorer:
    tokenizer = transformers.AutoTokenizer.from_pretrained(folder)
    names = _classes(folder)

    def score(texts: list[str]) -> list[str]:
        ids = tokenizer(
            list(map(readable, texts)), truncation=True, max_length=_MAX_PIECES
        ).input_ids
        order = np.argsort([len(pieces) for pieces in ids])
        best = np.zeros(len(texts), int)
        for start in range(0, len(texts), _BATCH_SIZE):
            rows = order[start : start + _BATCH_SIZE]
            batch = tokenizer.pad({"input_ids": [ids[row] for row in rows]}, return_tensors="np")
            best[rows] = logits({name: batch[name] for name in _INPUTS}).argmax(1)
        return [names[index] for index in best]

    return score
