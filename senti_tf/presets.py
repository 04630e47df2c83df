"""The recipes. docs/bundled_models.md shows what each part of `default` earns."""

import dataclasses
from typing import Any

from senti_tf.config import Config

_DEFAULT = Config(
    modern_text=True,
    mark_mentions=True,
    embedding_dim=128,
    topic_dim=16,
    topic_scale=0.1,
    min_count=2,
    corpus_words=60_000,
    pretrained_words=60_000,
    tie_identities=True,
    hidden_units=128,
    passage_tokens=48,
    embedding_dropout=0.25,
    cnn_widths=(2, 4),
    cnn_filters=192,
    cnn_max_tokens=0,
    cnn_dropout=0.1,
    cnn_max_norm=0.0,
    cnn_optimizer="adam",
    cnn_learning_rate=0.002,
    lstm_units=144,
    lstm_bidirectional=True,
    lstm_pooling="max",
    lstm_dropout=0.1,
    lstm_optimizer="adam",
    lstm_learning_rate=0.003,
    bayes_dim=16,
    bayes_window=2,
    bayes_epochs=10,
    selection_metric="macro_f1",
    balance=0.4,
    topic_balance=0.4,
    word_dropout=0.03,
    adapt_vectors=True,
    decay_rate=True,
    pretrain_batch_size=256,
    distant_epochs=1,
    distant_epoch_size=0,
    distil_epochs=3,
    distil_adapter_units=192,
    distil_muon_rate=0.008,
    epochs=4,
    epoch_size=0,
    warm_rate_scale=0.15,
    replay=1.0,
    vote_objective="log_loss",
    vote_iterations=3,
    compact=True,
)

PRESETS = {
    "published": Config(),
    # docs/results.md gives the reason for each of these departures from the paper.
    "paper": Config(
        averaged_epochs=10,
        epochs=50,
        selection_metric="recall",
        balance=0.5,
        topic_balance=1.0,
        vote_objective="tempered",
        cnn_vector_std=0.144,
        topic_scale=0.1,
    ),
    "default": _DEFAULT,
    "fast": dataclasses.replace(
        _DEFAULT,
        members=("cnn",),
        embedding_dim=48,
        topic_dim=0,
        hidden_units=64,
        embedding_dropout=0.0,
        cnn_widths=(3,),
        cnn_filters=96,
        cnn_dropout=0.0,
        cnn_learning_rate=0.003,
        distil_epochs=4,
    ),
}

# What --init_from changes in the config of the model that it starts from.
FINE_TUNING: dict[str, Any] = {
    "selection_metric": "macro_f1",
    "balance": 0.4,
    "topic_balance": 0.4,
    "batch_size": 32,
    "epochs": 8,
    "epoch_size": 0,
    "warm_rate_scale": 1.0,
    "decay_rate": True,
    "word_dropout": 0.1,
    "min_count": 3,
}
