"""Pretrained word vectors, each lengthened by the mean of an encoder's vectors for its pieces."""

from pathlib import Path

import numpy as np
import torch
import transformers
from gensim.models import KeyedVectors

from senti_tf.atomic import atomic_output
from senti_tf.datasets import vectors

_WORDS = 300_000
_COMPONENTS = 200
# Kept faint, the new part leaves each word's neighbours as they are. Training evens it up.
_RELATIVE_SPREAD = 0.1


@torch.inference_mode()
def lengthen(embeddings: Path, encoder: str, output: Path) -> None:
    """Writes word2vec binary."""
    given = vectors.load(embeddings, _WORDS)
    spaced = [f" {word}" for word in given.index_to_key]
    tokenizer = transformers.AutoTokenizer.from_pretrained(encoder)
    pieces = tokenizer(spaced, add_special_tokens=False)["input_ids"]
    table = transformers.AutoModel.from_pretrained(encoder).get_input_embeddings().weight.numpy()
    means = np.stack([table[ids].mean(axis=0) for ids in pieces])
    added = vectors.principal_components(means, _COMPONENTS)
    added *= _RELATIVE_SPREAD * given.vectors.std() / added.std()

    joined = KeyedVectors(given.vector_size + _COMPONENTS)
    joined.add_vectors(given.index_to_key, np.c_[given.vectors, added])
    with atomic_output(output) as unfinished:
        joined.save_word2vec_format(str(unfinished), binary=True)
