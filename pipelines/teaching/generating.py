"""More texts like the given ones, from a small language model.

A corpus of a few thousand rows is too small to distil on. The language model learns each kind's
style and brings its own vocabulary. It gives no labels; the teacher does.
"""

from __future__ import annotations

import itertools
import math
import zlib
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import torch
import tqdm
import transformers

from pipelines.teaching import hardware, rows
from pipelines.teaching.optimising import Schedule, train_and_save
from pipelines.teaching.rows import Sample

_MOST_PIECES = 192
_TEMPERATURE = 0.9
_PIECES_IN_MEMORY = 10 * hardware.PIECES_PER_BATCH
_STEPS_BETWEEN_SWEEPS = 6  # Dropping the finished texts copies the others' attention cache.
_NO_TARGET = -100


def _open(source: str) -> tuple[Any, Any]:
    tokenizer = transformers.AutoTokenizer.from_pretrained(source)
    tokenizer.pad_token = tokenizer.eos_token
    model = transformers.AutoModelForCausalLM.from_pretrained(source, attn_implementation="eager")
    return model.to(hardware.DEVICE).eval(), tokenizer


def _prompt(kind: str) -> str:
    return f"{kind.replace('_', ' ')}:"


def _spelt_out(sample: Sample) -> str:
    """What follows the prompt: a line for the text, and one for each topic."""
    return " " + "\n".join(" ".join(part.split()) for part in [sample.text, *sample.topics])


def learn(language_model: str, samples: Sequence[Sample], folder: Path, seed: int) -> None:
    torch.manual_seed(seed)
    model, tokenizer = _open(language_model)
    texts = [_prompt(row.kind) + _spelt_out(row) + tokenizer.eos_token for row in samples]
    lengths = [min(len(ids), _MOST_PIECES) for ids in tokenizer(texts, verbose=False)["input_ids"]]

    def loss_of(batch: list[int]) -> torch.Tensor:
        options = {"truncation": True, "max_length": _MOST_PIECES, "return_tensors": "pt"}
        given = tokenizer([texts[row] for row in batch], padding=True, **options).to(model.device)
        targets = given["input_ids"].masked_fill(given["attention_mask"] == 0, _NO_TARGET)
        return model(**given, labels=targets, use_cache=False).loss

    train_and_save(model, tokenizer, lengths, loss_of, Schedule(1, 6_144, 1e-4, seed), folder)


@torch.inference_mode()
def _finished_texts(model: Any, tokenizer: Any, kind: str, count: int, limit: int) -> list[str]:
    """`generate` would carry each finished text along until the longest had ended."""
    last = torch.tensor([tokenizer(_prompt(kind))["input_ids"]] * count, device=model.device)
    drawn, cache, done = last[:, :0], None, []
    for step in range(1, limit + 1):
        output = model(last, cache=cache, use_cache=True, logits_to_keep=1)
        chances = (output.logits[:, -1] / _TEMPERATURE).softmax(-1, torch.float32)
        cache, last = output.cache, torch.multinomial(chances, 1)
        drawn = torch.cat([drawn, last], 1)
        if step % _STEPS_BETWEEN_SWEEPS == 0 or step == limit:
            ended = (drawn == tokenizer.eos_token_id).any(1)
            done += [ids[: ids.index(tokenizer.eos_token_id)] for ids in drawn[ended].tolist()]
            if ended.all():
                break
            going = (~ended).nonzero()[:, 0]
            cache.batch_select_indices(going)
            drawn, last = drawn[going], last[going]
    return tokenizer.backend_tokenizer.decode_batch(done)


def _samples(kind: str, generated: Sequence[str]) -> Iterator[Sample]:
    for text, *topics in (lines.strip().split("\n") for lines in generated):
        if text and "\ufffd" not in text:  # half an emoji
            found = [topic for topic in topics if topic and topic.lower() in text.lower()]
            yield Sample(kind, text, list(dict.fromkeys(found)))


def generate(
    folder: Path, samples: Sequence[Sample], counts: Mapping[str, int], output: Path, seed: int
) -> None:
    """Starts so many texts of each kind, and drops those that outgrow nearly all its `samples`."""
    model, tokenizer = _open(str(folder))
    model.to(hardware.INFERENCE_TYPE)
    parts = []
    for kind, count in tqdm.tqdm(counts.items(), "Generating", unit=" kinds"):
        some = itertools.islice((_spelt_out(row) for row in samples if row.kind == kind), 2_000)
        lengths = list(map(len, tokenizer(list(some), verbose=False)["input_ids"]))
        limit = min(int(np.quantile(lengths, 0.95)) + _STEPS_BETWEEN_SWEEPS, _MOST_PIECES)
        batches = math.ceil(count * limit / _PIECES_IN_MEMORY)
        for number in range(batches):
            name = f"{kind}-{number}-of-{batches}-{seed}"
            parts.append(rows.parts_folder(output) / f"{name}.jsonl.gz")
            if not parts[-1].exists():
                torch.manual_seed(zlib.crc32(name.encode()))
                generated = _finished_texts(model, tokenizer, kind, count // batches, limit)
                rows.write(parts[-1], _samples(kind, generated))
    rows.join(parts, output)
