"""One network with its optimisers: a training step, and logits for validation."""

import math
from collections.abc import Mapping
from functools import partial
from typing import Any

import keras
import tensorflow as tf
from numpy.typing import NDArray

from senti_tf.config import Config
from senti_tf.models import weights
from senti_tf.models.blueprint import apply
from senti_tf.models.ensemble import topic_vector_layer
from senti_tf.models.registry import NETWORKS
from senti_tf.text.vocabulary import RESERVED, UNKNOWN_ID
from senti_tf.training.averaging import AveragedWeights
from senti_tf.training.optimizers import RowOptimizer, dense_optimizer, muon

# That of `records.parse_ids`. It may also have `logit_offsets`, float32 [rows, classes], which are
# added in the loss, and `drops_words`, float32 [rows], which is 0 where no word may be dropped.
Batch = Mapping[str, tf.Tensor]
_WARM_UP_SHARE = 0.03
_SHARE_WITH_DROPOUT = 0.9


class Learner:
    def __init__(
        self,
        model: keras.Model,
        config: Config,
        batch_spec: Mapping[str, tf.TensorSpec],
        topic_table: NDArray[Any],
        class_weights: NDArray[Any],  # [kinds of row, classes]
        total_steps: int,
        rate_scale: float = 1.0,
        distilling: bool = False,
        word_rate_scale: float = 1.0,
        fixed_words: int = 0,  # so many rows at the top of the table do not learn
    ) -> None:
        self.model, self._config = model, config
        self.total_steps = tf.Variable(float(total_steps))  # set it anew to train again
        self._class_weights = tf.constant(class_weights, tf.float32)
        self._topic_vector = topic_vector_layer(topic_table) if topic_table.size else None

        training = NETWORKS[model.name].training(config)
        rule, self._rate = training.optimizer, training.learning_rate * rate_scale
        self._table = model.get_layer("embedding").table
        self._dense_weights = [w for w in model.trainable_weights if w is not self._table]
        muon_rate = config.distil_muon_rate if distilling else 0.0
        self._dense_rate = muon_rate or self._rate
        self._dense = muon(muon_rate) if muon_rate else dense_optimizer(rule, self._rate)
        self._dense.build(self._dense_weights)
        self._word_rate, self._fixed_words = self._rate * word_rate_scale, fixed_words
        self._rows = RowOptimizer(rule, self._table.value)
        self.averaged = AveragedWeights(model, config.averaged_epochs)

        # Dropout inflates a maximum over words, so a student ends its training without it.
        self.anneals = distilling and config.decay_rate
        self._steps_with_dropout = total_steps * _SHARE_WITH_DROPOUT if self.anneals else math.inf

        traced = partial(tf.function, input_signature=[batch_spec], autograph=False)
        self._step_with_dropout = traced(partial(self._step, dropout=True))
        self._step_without_dropout = traced(partial(self._step, dropout=False))
        self.logits = traced(self._logits)

    def step(self, batch: Batch) -> tf.Tensor:
        """Returns the loss."""
        if int(self._dense.iterations) < self._steps_with_dropout:
            return self._step_with_dropout(batch)
        return self._step_without_dropout(batch)

    def current_weights(self) -> weights.Weights:
        """Those that `logits` uses."""
        with self.averaged.in_use():
            return weights.extract(self.model)

    @property
    def state(self) -> list[Any]:
        """Every variable that training changes, the dropout seeds among them."""
        changing = [variable for variable in self.model.variables if variable.name != "basis"]
        return [*changing, *self._dense.variables, *self._rows.variables, *self.averaged.variables]

    def _features(self, batch: Batch) -> dict[str, tf.Tensor]:
        features = dict(batch)
        if self._topic_vector:
            features["topic_vectors"] = self._topic_vector(
                batch["topic_ids"], batch["topic_lengths"]
            )
        return features

    def _logits(self, batch: Batch) -> tf.Tensor:
        with self.averaged.in_use():
            return apply(self.model, self._features(batch))

    def _with_words_dropped(self, batch: Batch, step: tf.Tensor) -> tf.Tensor:
        ids, share = batch["ids"], self._config.word_dropout
        if "drops_words" in batch:
            share *= tf.repeat(batch["drops_words"], batch["lengths"])
        # Drawn from the step's number, so that a resumed run meets the same noise.
        seed = tf.stack([tf.constant(self._config.seed, tf.int64), step])
        dropped = tf.random.stateless_uniform(tf.shape(ids), seed) < share
        return tf.where(dropped & (ids >= len(RESERVED)), UNKNOWN_ID, ids)

    def _step(self, batch: Batch, dropout: bool) -> tf.Tensor:
        step = tf.cast(self._dense.iterations, tf.int64) + 1
        share_of_rate = tf.constant(1.0)
        if self._config.decay_rate:
            done = tf.cast(step, tf.float32) / (self.total_steps + 1.0)
            share_of_rate = tf.minimum(done / _WARM_UP_SHARE, 1 - done)
            self._dense.learning_rate = self._dense_rate * share_of_rate

        features = self._features(batch)
        if self._config.word_dropout:
            features["ids"] = self._with_words_dropped(batch, step)
        targets = batch["target"] * tf.gather(self._class_weights, batch["kind"])
        with tf.GradientTape() as tape:
            logits = apply(self.model, features, training=dropout)
            if "logit_offsets" in batch:
                logits += batch["logit_offsets"]
            log_probabilities = tf.nn.log_softmax(logits)
            loss = -tf.reduce_mean(tf.reduce_sum(targets * log_probabilities, axis=1))
            loss += sum(self.model.losses)  # a custom member's regularisers
        by_row, *dense = tape.gradient(loss, [w.value for w in [self._table, *self._dense_weights]])
        self._dense.apply(dense, self._dense_weights)
        if self._fixed_words:
            learns = by_row.indices >= self._fixed_words
            by_row = tf.IndexedSlices(by_row.values[learns], by_row.indices[learns])
        self._rows.apply(by_row, step, self._word_rate * share_of_rate)
        return loss
