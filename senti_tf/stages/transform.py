"""Transform: the vocabulary, the starting vectors, and every training split as ids.

Outputs `Split-<name>/` (with `counts.npy`, rows by kind and class), `vocabulary.tsv`,
`blueprint.json`, and the tables `embedding.npy`, `topics.npy` and `pretrained.npy`.
"""

import dataclasses
import json
import logging
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import tensorflow as tf
from numpy.typing import NDArray

from senti_tf.datasets import records, vectors
from senti_tf.errors import UserError
from senti_tf.export.stored_weights import read_weights
from senti_tf.inference.manifest import Manifest
from senti_tf.models.blueprint import Blueprint
from senti_tf.stages.runner import Job
from senti_tf.text import markup, mentions, packing, patterns, tokenizer, vocabulary
from senti_tf.text.encoder import TextEncoder
from senti_tf.text.vocabulary import Vocabulary
from senti_tf.training import lexicon, word_counts

CONFIG_GROUPS = ("seed", "text", "embedding", "vocabulary")
SPLITS = ("train", "val", "distant", "soft")
_log = logging.getLogger(__name__)


def _texts(job: Job, *splits: str) -> Iterator[tf.Tensor]:
    for split in splits:
        if split in job.inputs:
            for batch in records.text_batches(job.inputs[split]):
                texts = tokenizer.cut(batch["text"], patterns.MAX_CHARACTERS)
                yield (
                    markup.normalize(markup.strip_tags(texts)) if job.config.modern_text else texts
                )


@dataclasses.dataclass(frozen=True)
class _Sentences:
    """gensim reads its corpus once for each epoch."""

    job: Job

    def __iter__(self) -> Iterator[list[str]]:
        for texts in _texts(self.job, "train", "distant", "soft"):
            tokens = tokenizer.tokenize(texts)
            keys = tokenizer.vocabulary_keys(tokens.values, self.job.config.modern_text)
            for words in packing.unpack(keys, tokens.counts(texts)):
                yield [word.decode() for word in words]


def _from_vectors(
    job: Job, counts: Sequence[lexicon.Counts], task: dict[str, Any]
) -> tuple[Vocabulary, Blueprint, dict[str, NDArray[Any]]]:
    config = job.config
    if "embeddings" in job.inputs:
        word_vectors = vectors.load(job.inputs["embeddings"], config.vector_limit)
        rows = lexicon.vector_rows(word_vectors, config.modern_text)
    else:
        word_vectors = vectors.learn(_Sentences(job), config.embedding_dim, config.seed)
        # Every token of the texts has a learnt vector, so that is no reason to keep one.
        kept = lexicon.corpus_words(counts[0], counts[1], {}, config)
        rows = {word: word_vectors.get_index(word) for word in kept if word in word_vectors}
    words = lexicon.build_vocabulary(counts[0], counts[1], word_vectors, rows, config)
    found = np.array([rows.get(word, -1) for word in words.words])
    pretrained = word_vectors.vectors[found] * (found >= 0)[:, None]
    if not pretrained.any():
        raise UserError(
            "No word of the texts has a vector. Give more texts, or --embeddings in their language."
        )

    size, has_topics = word_vectors.vector_size, task["has_topics"]
    if size < config.embedding_dim:
        _log.info("The word vectors have %d dimensions, so the embedding has too.", size)
    blueprint = Blueprint(
        classes=task["classes"],
        vocabulary_size=len(words),
        embedding_dim=min(config.embedding_dim, size),
        follows_topics=has_topics,
        topic_dim=min(config.topic_dim, size) if has_topics else 0,
        positions=mentions.POSITIONS if has_topics and config.mark_mentions else 0,
    )
    embedding, topics = lexicon.starting_vectors(
        pretrained, blueprint.embedding_dim, blueprint.topic_dim, config.seed
    )
    tables = {
        "embedding": embedding,
        "topics": topics * config.topic_scale,
        "pretrained": pretrained.astype(np.float16),
    }
    return words, blueprint, tables


def _from_base(
    job: Job, counts: Sequence[lexicon.Counts], task: dict[str, Any]
) -> tuple[Vocabulary, Blueprint, dict[str, NDArray[Any]]]:
    base = job.inputs["base"]
    blueprint = Blueprint(**Manifest.load(base).blueprint)
    if task["has_topics"] and not blueprint.follows_topics:
        raise UserError(
            f"The data has topics, and the model in {base} was trained without. Add "
            "--topic_column=none, or start from the default model."
        )
    old_words = Vocabulary.load(base / "assets" / vocabulary.FILE_NAME)
    words = lexicon.extend_vocabulary(old_words, counts[0], counts[1], job.config)
    _log.info("Added %d new words to the vocabulary.", len(words) - len(old_words))
    topics = np.zeros((len(words), blueprint.topic_dim), np.float16)
    topics[: len(old_words)] = read_weights(base, "ensemble").get("topic_vector__table", 0)
    blueprint = dataclasses.replace(blueprint, classes=task["classes"], vocabulary_size=len(words))
    return words, blueprint, {"topics": topics}


def _id_rows(
    encode: Any, folder: Path, gold: bool, counts: NDArray[Any]
) -> Iterator[records.IdRow]:
    for batch in records.text_batches(folder):
        encoded = encode(batch["text"], batch["topic"])
        topics = packing.unpack(encoded.topic_ids, encoded.topic_lengths)
        kinds = records.gold_kinds(batch["topic"].numpy())
        kinds = kinds if gold else np.full_like(kinds, records.MACHINE)
        targets = batch["target"].numpy()
        positions = tf.zeros_like(encoded.ids) if encoded.positions is None else encoded.positions
        np.add.at(counts, (kinds, targets.argmax(axis=1)), 1)
        yield from map(
            records.IdRow,
            packing.unpack(encoded.ids, encoded.lengths),
            packing.unpack(positions, encoded.lengths),
            [topics[index] for index in encoded.topic_index.numpy()],
            targets.tolist(),
            kinds.tolist(),
        )


def write_ids(
    encoder: TextEncoder, texts: Path, folder: Path, blueprint: Blueprint, gold: bool
) -> None:
    class_counts = np.zeros((len(records.KINDS), len(blueprint.classes)), np.int64)
    records.write(folder, _id_rows(encoder, texts, gold, class_counts))
    np.save(folder / records.COUNTS, class_counts)


def run(job: Job) -> None:
    counts = [
        word_counts.count_words(_texts(job, *splits), job.config.modern_text)
        for splits in (["train"], ["distant", "soft"])
    ]
    task = json.loads(job.inputs["task"].read_text())
    words, blueprint, tables = (_from_base if "base" in job.inputs else _from_vectors)(
        job, counts, task
    )
    words.save(job.output / vocabulary.FILE_NAME)
    blueprint.save(job.output / "blueprint.json")
    for name, table in tables.items():
        np.save(job.output / f"{name}.npy", table)

    encoder = TextEncoder(
        job.output / vocabulary.FILE_NAME, job.config.modern_text, bool(blueprint.positions)
    )
    for split in (split for split in SPLITS if split in job.inputs):
        folder = records.split_folder(job.output, split)
        write_ids(encoder, job.inputs[split], folder, blueprint, split in ("train", "val"))
