"""What all neural members share: an embedding before their own layers, and a head after them."""

import dataclasses
import random
from collections.abc import Callable, Mapping
from typing import Any

import keras

from senti_tf.config import Config
from senti_tf.layers.packed.passages import CutPassages, ForEachPassage, WeighPassages
from senti_tf.layers.packed.word_embedding import WordEmbedding
from senti_tf.models.blueprint import Blueprint, integer_inputs


class Scaffold:
    """A member's builder starts from `words` and ends with `finish`.

    `embedding_options` go to `WordEmbedding`. A `forward_only` network is not meant to be trained.
    """

    def __init__(
        self,
        name: str,
        config: Config,
        blueprint: Blueprint,
        forward_only: bool = False,
        **embedding_options: Any,
    ) -> None:
        self.name, self.config, self.blueprint = name, config, blueprint
        self.forward_only = forward_only
        self._seeds = random.Random(f"{name} {config.seed}")
        self._inputs = inputs = integer_inputs("ids", "lengths", "positions")

        vectors, index = WordEmbedding(
            blueprint.vocabulary_size,
            blueprint.embedding_dim,
            seed=self.next_seed(),
            name="embedding",
            **embedding_options,
        )(inputs["ids"])
        vectors = self._dropout(config.embedding_dropout, "embedding_dropout")(vectors)
        # The member's own layers take each passage for a text, and `finish` joins them again.
        lengths, self._passages = inputs["lengths"], []
        if config.passage_tokens:
            lengths, *self._passages = CutPassages(config.passage_tokens, name="cut")(lengths)
        self.words = [vectors, index, lengths, inputs["positions"]]  # see PackedWrapper
        if blueprint.topic_dim:
            inputs |= integer_inputs("topic_index")
            inputs["topic_vectors"] = keras.Input((blueprint.topic_dim,), name="topic_vectors")
            topic_index = inputs["topic_index"]
            if self._passages:
                topic_index = ForEachPassage(name="passage_topics")(self._passages[0], topic_index)
            self.words += [inputs["topic_vectors"], topic_index]

    @property
    def packed_options(self) -> dict[str, Any]:
        """For a `PackedWrapper` that reads `words`."""
        sizes = {"positions": self.blueprint.positions, "topic_dim": self.blueprint.topic_dim}
        return sizes | {"forward_only": self.forward_only}

    def next_seed(self) -> int:
        return self._seeds.randrange(2**30)

    def finish(self, features: Any, dropout: float = 0.0, max_norm: float = 0.0) -> keras.Model:
        """The network, from a packed batch to logits, float32 [batch, classes]."""
        if self._passages:
            features = WeighPassages(name="passages")(features, *self._passages)
        features = self._dropout(dropout, "dropout")(features)
        if self.config.hidden_units:
            features = self._dense(self.config.hidden_units, "hidden", activation="relu")(features)
        limit = keras.constraints.MaxNorm(max_norm, axis=0) if max_norm else None
        logits = self._dense(len(self.blueprint.classes), "head", kernel_constraint=limit)(features)
        return keras.Model(self._inputs, logits, name=self.name)

    def _dropout(self, rate: float, name: str) -> keras.layers.Dropout:
        return keras.layers.Dropout(rate, seed=self.next_seed(), name=name)

    def _dense(self, units: int, name: str, **options: Any) -> keras.layers.Dense:
        initializer = keras.initializers.GlorotUniform(self.next_seed())
        return keras.layers.Dense(units, kernel_initializer=initializer, name=name, **options)


@dataclasses.dataclass(frozen=True)
class Training:
    """How the trainer treats a network."""

    optimizer: str
    learning_rate: float
    vector_std: float = 0.0  # the starting word vectors are scaled to this; 0 leaves them


@dataclasses.dataclass(frozen=True)
class Network:
    """All that the stages know about a neural member."""

    build: Callable[[Scaffold], keras.Model]
    training: Callable[[Config], Training]
    config_groups: tuple[str, ...] = ()  # the config fields that `build` and `training` read
    settings: Mapping[str, Any] = dataclasses.field(default_factory=dict)  # any others, as JSON
    outside_code: tuple[Callable[..., Any], ...] = ()  # what it runs from outside the package
