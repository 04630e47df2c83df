"""The sizes that the data, not the config, gives a model; and the inputs that follow from them."""

from __future__ import annotations

import dataclasses
import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import keras

from senti_tf.config import Config
from senti_tf.text.encoder import TextEncoder
from senti_tf.text.styles import Style
from senti_tf.text.vocabulary import Vocabulary


@dataclasses.dataclass(frozen=True)
class Blueprint:
    classes: list[str]
    vocabulary_size: int
    embedding_dim: int
    follows_topics: bool = False
    topic_dim: int = 0
    positions: int = 0  # codes for a token's place beside the mention; 0 when unused
    # Those that the model answers for. With none, it has no language check.
    languages: list[str] = dataclasses.field(default_factory=list)

    def encoder(self, vocabulary: Path | Vocabulary, config: Config) -> TextEncoder:
        """What turns texts and topics into this model's inputs."""
        options = {"mark_mentions": bool(self.positions), "topic_words": bool(self.topic_dim)}
        return TextEncoder(vocabulary, Style.of(config), self.languages, **options)

    def save(self, path: Path) -> None:
        path.write_text(json.dumps(dataclasses.asdict(self)))

    @classmethod
    def load(cls, path: Path) -> Blueprint:
        return cls(**json.loads(path.read_text()))


def integer_inputs(*names: str) -> dict[str, keras.KerasTensor]:
    """Inputs named for fields of `text.encoder.Encoded`."""
    return {
        name: keras.Input(
            (), dtype="int32", name=name, optional=name in ("positions", "topic_index")
        )
        for name in names
    }


def apply(model: keras.Model, features: Mapping[str, Any], training: bool | None = None) -> Any:
    """Calls a model on those of the features that it takes."""
    inputs = {name: features[name] for name in model.input}
    # Inside another model, a `training` given here would be fixed for good.
    return model(inputs) if training is None else model(inputs, training=training)
