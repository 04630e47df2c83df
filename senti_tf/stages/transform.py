"""Transform: the vocabulary, the starting vectors, and every training split as ids.

Outputs `Split-<name>/` (with `counts.npy`, rows by kind and class), `vocabulary.tsv`,
`blueprint.json`, and the tables `embedding.npy`, `topics.npy` and `pretrained.npy`.
"""

import dataclasses
import json
import logging
from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import tensorflow as tf
from gensim.models import KeyedVectors
from numpy.typing import NDArray

from senti_tf.datasets import records, vectors
from senti_tf.errors import UserError
from senti_tf.export.stored_weights import read_weights
from senti_tf.inference.manifest import Manifest
from senti_tf.models.blueprint import Blueprint
from senti_tf.stages.runner import Job
from senti_tf.text import language, packing, pieces, positions, vocabulary
from senti_tf.text.encoder import TextEncoder
from senti_tf.text.styles import Style
from senti_tf.text.vocabulary import Vocabulary
from senti_tf.text.word_lookup import WordLookup
from senti_tf.training import lexicon, word_counts

CONFIG_GROUPS = ("seed", "text", "embedding", "vocabulary")
SPLITS = ("train", "val", "distant", "soft")
_Start = tuple[Vocabulary, Blueprint, dict[str, NDArray[Any]]]  # and the tables, by name
_log = logging.getLogger(__name__)


def _texts(job: Job, *splits: str) -> Iterator[tf.Tensor]:
    for split in splits:
        if split in job.inputs:
            yield from (batch["text"] for batch in records.text_batches(job.inputs[split]))


@dataclasses.dataclass(frozen=True)
class _Sentences:
    """gensim reads its corpus once for each epoch."""

    job: Job

    def __iter__(self) -> Iterator[list[str]]:
        for texts in _texts(self.job, "train", "distant", "soft"):
            tokens, keys = word_counts.listed_tokens(texts, Style.of(self.job.config))
            for words in packing.unpack(keys, tokens.counts(texts)):
                yield [word.decode() for word in words]


def _counts(job: Job, base: WordLookup | None = None) -> tuple[lexicon.Counts, lexicon.Counts]:
    """Of the words in gold texts, and of those in the others."""
    if not job.config.corpus_words:
        return {}, {}
    count = partial(word_counts.count_words, style=Style.of(job.config), base=base)
    return count(_texts(job, "train")), count(_texts(job, "distant", "soft"))


def _from_vectors(job: Job, task: dict[str, Any]) -> _Start:
    config, counts = job.config, _counts(job)
    if "embeddings" in job.inputs:
        word_vectors = vectors.load(job.inputs["embeddings"], config.vector_limit)
        rows = lexicon.vector_rows(word_vectors, Style.of(config))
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
        positions=positions.POSITIONS if has_topics and config.mark_mentions else 0,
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


def _piece_vectors(job: Job) -> KeyedVectors:
    found = vectors.load(job.inputs["embeddings"], job.config.vector_limit)
    if not (Style.of(job.config).respells and all(map(pieces.spelling, found.index_to_key))):
        raise UserError(
            "--init_from brings its own word vectors. Leave --embeddings out, unless it holds "
            "word pieces for a model of the default or fast preset: see docs/languages.md."
        )
    return found


def _from_base(job: Job, task: dict[str, Any], languages: Sequence[str]) -> _Start:
    base, style = job.inputs["base"], Style.of(job.config)
    blueprint = Blueprint(**Manifest.load(base).blueprint)
    if task["has_topics"] and not blueprint.follows_topics:
        raise UserError(
            f"The data has topics, and the model in {base} was trained without. Add "
            "--topic_column=none, or start from the default model."
        )
    old_words = Vocabulary.load(base / "assets" / vocabulary.FILE_NAME)
    given = _piece_vectors(job) if "embeddings" in job.inputs else KeyedVectors(0)
    words = lexicon.extend_vocabulary(old_words, given.index_to_key, style)
    counts = _counts(job, WordLookup(words, style, languages))
    words = lexicon.extend_vocabulary(
        words, sorted(lexicon.corpus_words(*counts, {}, job.config)), style
    )
    _log.info("Added %d new words to the vocabulary.", len(words) - len(old_words))
    topics = np.zeros((len(words), blueprint.topic_dim), np.float16)
    topics[: len(old_words)] = read_weights(base, "ensemble").get("topic_vector__table", 0)
    blueprint = dataclasses.replace(blueprint, classes=task["classes"], vocabulary_size=len(words))
    pretrained = np.zeros((len(words), given.vector_size), np.float16)
    for word_id in range(len(old_words), len(words)):
        if words.words[word_id] in given:
            pretrained[word_id] = given[words.words[word_id]]
    return words, blueprint, {"topics": topics, "pretrained": pretrained}


def _id_rows(
    encode: Any, folder: Path, gold: bool, counts: NDArray[Any]
) -> Iterator[records.IdRow]:
    for batch in records.text_batches(folder):
        encoded = encode(batch["text"], batch["topic"])
        topics = packing.unpack(encoded.topic_ids, encoded.topic_lengths)
        topic_index = (
            [0] * len(batch["text"]) if encoded.topic_index is None else encoded.topic_index.numpy()
        )
        kinds = records.gold_kinds(batch["topic"].numpy())
        kinds = kinds if gold else np.full_like(kinds, records.MACHINE)
        targets = batch["target"].numpy()
        places = tf.zeros_like(encoded.ids) if encoded.positions is None else encoded.positions
        np.add.at(counts, (kinds, targets.argmax(axis=1)), 1)
        yield from map(
            records.IdRow,
            packing.unpack(encoded.ids, encoded.lengths),
            packing.unpack(places, encoded.lengths),
            [topics[index] for index in topic_index],
            targets.tolist(),
            kinds.tolist(),
        )


def write_ids(
    encoder: TextEncoder, texts: Path, folder: Path, blueprint: Blueprint, gold: bool
) -> None:
    class_counts = np.zeros((len(records.KINDS), len(blueprint.classes)), np.int64)
    records.write(folder, _id_rows(encoder, texts, gold, class_counts))
    np.save(folder / records.COUNTS, class_counts)


def _languages(job: Job) -> list[str]:
    if not (style := Style.of(job.config)).tells_language:
        return []
    before = Manifest.load(job.inputs["base"]).languages if "base" in job.inputs else []
    languages = language.languages_learnt(_texts(job, "train"), style, before)
    if languages != ["en"]:
        _log.info("The model will answer for these languages: %s.", ", ".join(languages))
    return languages


def run(job: Job) -> None:
    languages = _languages(job)
    task = json.loads(job.inputs["task"].read_text())
    is_tuned = "base" in job.inputs
    words, blueprint, tables = (
        _from_base(job, task, languages) if is_tuned else _from_vectors(job, task)
    )
    blueprint = dataclasses.replace(blueprint, languages=languages)
    words.save(job.output / vocabulary.FILE_NAME)
    blueprint.save(job.output / "blueprint.json")
    for name, table in tables.items():
        np.save(job.output / f"{name}.npy", table)

    encoder = blueprint.encoder(job.output / vocabulary.FILE_NAME, job.config)
    for split in (split for split in SPLITS if split in job.inputs):
        folder = records.split_folder(job.output, split)
        write_ids(encoder, job.inputs[split], folder, blueprint, split in ("train", "val"))
