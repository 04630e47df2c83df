"""Every hyperparameter. The defaults are the paper's; `presets` has the other recipes."""

from __future__ import annotations

import dataclasses
import math
from collections.abc import Mapping
from typing import Any

from senti_tf.errors import UserError

MEMBER_NAMES = ["cnn", "lstm", "gru", "bayes"]  # `models.register_member` adds to these
OPTIMIZERS = ("adadelta", "rmsprop", "adam")
_METRICS = ("auto", "f1_pn", "recall", "macro_f1", "accuracy")
_REGISTER_FIRST = " To train, fine-tune or `load_keras` a member of your own, first call `senti_tf.models.register_member` in the same program."


def _field(default: Any, group: str, about: str, **limits: Any) -> Any:
    """A stage names the groups that it reads. `limits` may hold low, high, choices and advice."""
    return dataclasses.field(default=default, metadata={"group": group, "about": about, **limits})


@dataclasses.dataclass(frozen=True)
class Config:
    """Each field is also a flag of `senti-tf train`."""

    # fmt: off
    seed: int = _field(1, "seed", "Makes a run repeatable.", high=2**31 - 1)
    members: tuple[str, ...] = _field(("cnn", "lstm", "bayes"), "members", "Who votes.", choices=MEMBER_NAMES, advice=_REGISTER_FIRST)
    use_topics: bool = _field(True, "examples", "Train a topic model when the data has topics.")
    val_share: float = _field(0.12, "examples", "Share of rows held out when there is no --val.", low=0.01, high=0.5)
    distant_size: int = _field(200_000, "examples", "Distant texts to sample, evenly by class.", low=2)

    modern_text: bool = _field(False, "text", "Fold case, split hashtags and respell unknown words.")
    mark_mentions: bool = _field(False, "text", "Tell each word how far it is from the topic's mention.")
    embedding_dim: int = _field(300, "embedding", "Size of a word's vector; larger pretrained ones are projected.", low=1)
    topic_dim: int = _field(300, "embedding", "Size of the frozen topic vector; 0 leaves it out.")
    topic_scale: float = _field(1.0, "embedding", "Multiplies the topic vector.")
    min_count: int = _field(1, "vocabulary", "Times a gold word with no pretrained vector must occur.", low=1)
    corpus_words: int = _field(60_000, "vocabulary", "Most words taken from the training texts.", low=1)
    pretrained_words: int = _field(50_000, "vocabulary", "Most frequent pretrained words to add.")
    vector_limit: int = _field(1_000_000, "vocabulary", "Most pretrained vectors to read.", low=1)
    tie_identities: bool = _field(False, "vocabulary", "Give names, genders, nationalities and religions shared vectors.")

    hidden_units: int = _field(0, "head", "Size of a ReLU layer before the softmax; 0 for none.")
    embedding_dropout: float = _field(0.0, "head", "Dropout on the word vectors.", high=0.99)
    cnn_widths: tuple[int, ...] = _field((3, 4, 5), "cnn", "Filter widths.", low=1)
    cnn_filters: int = _field(100, "cnn", "Filters of each width.", low=1)
    cnn_vector_std: float = _field(0.0, "cnn", "Scales the CNN's starting word vectors to this standard deviation; 0 leaves them.")
    cnn_max_tokens: int = _field(56, "cnn", "Tokens that the CNN reads; 0 for all.")
    cnn_dropout: float = _field(0.5, "cnn", "Dropout after pooling.", high=0.99)
    cnn_max_norm: float = _field(3.0, "cnn", "Largest L2 norm of a class's weights; 0 for no limit.")
    cnn_optimizer: str = _field("adadelta", "cnn", "The CNN's optimiser.", choices=OPTIMIZERS)
    cnn_learning_rate: float = _field(1.0, "cnn", "The CNN's learning rate.")
    lstm_units: int = _field(300, "lstm", "Cells in each direction. The GRU shares every lstm_ setting.", low=1)
    lstm_bidirectional: bool = _field(False, "lstm", "Read backwards as well.")
    lstm_pooling: str = _field("last", "lstm", "Which outputs the head sees.", choices=("last", "max"))
    lstm_window: int = _field(0, "lstm", "With max pooling, read long texts in pieces of this many tokens.")
    lstm_gradient_clip: float = _field(100.0, "lstm", "Limit on the gradient inside the gates; 0 for none.")
    lstm_dropout: float = _field(0.0, "lstm", "Dropout before the head.", high=0.99)
    lstm_optimizer: str = _field("rmsprop", "lstm", "The LSTM's optimiser.", choices=OPTIMIZERS)
    lstm_learning_rate: float = _field(0.01, "lstm", "The LSTM's learning rate.")
    lstm_warm_rate_scale: float = _field(1.0, "lstm", "As warm_rate_scale, and on top of it, for the LSTM alone.")
    bayes_dim: int = _field(100, "bayes", "Size of the skip-gram vectors.", low=1)
    bayes_window: int = _field(10, "bayes", "Skip-gram window.", low=1, high=50)
    bayes_epochs: int = _field(20, "bayes", "Skip-gram passes.", low=1)
    bayes_min_count: int = _field(5, "bayes", "Times a word must occur.", low=1)
    bayes_sample: float = _field(0.0, "bayes", "gensim's subsampling threshold.")

    selection_metric: str = _field("auto", "fit", "Picks the best epoch; auto is F1-PN for three sentiments, else recall.", choices=_METRICS)
    balance: float = _field(0.0, "balance", "0 keeps the data's class mix, 1 weighs all classes alike.", high=1)
    topic_balance: float = _field(0.0, "balance", "The same, for rows that have a topic.", high=1)
    word_dropout: float = _field(0.0, "fit", "Share of training tokens replaced by the unknown word.", high=0.99)
    topic_dropout: float = _field(0.0, "fit", "Share of training rows whose topic vector is zeroed.", high=1)
    adapt_vectors: bool = _field(False, "fit", "Also learn a linear map of the pretrained vectors, which reaches unseen words.")
    decay_rate: bool = _field(False, "fit", "Lower the learning rate linearly to zero over each stage.")
    pretrain_batch_size: int = _field(64, "pretrain", "Batch size on distant and teacher labels.", low=1)
    distant_epochs: int = _field(20, "distant", "Epochs on distant labels.", low=1)
    distant_epoch_size: int = _field(10_000, "distant", "Rows in a distant epoch; 0 for all.")
    distil_epochs: int = _field(2, "distil", "Passes over the teacher's labels.", low=1)
    distil_muon_rate: float = _field(0.0, "distil", "Above 0, all but the word vectors learn from the teacher with Muon, at this rate.")
    distil_adapter_units: int = _field(0, "distil", "With adapt_vectors, hidden units of a second, non-linear map of the pretrained vectors.")
    batch_size: int = _field(64, "gold", "Batch size on gold labels.", low=1)
    epochs: int = _field(100, "gold", "Epochs on gold labels.", low=1)
    epoch_size: int = _field(1_000, "gold", "Rows in a gold epoch; 0 for all.")
    warm_rate_scale: float = _field(1.0, "gold", "Scales the learning rate on gold labels after pretraining or --init_from.")
    replay: float = _field(0.0, "gold", "Teacher-labelled rows mixed in for each gold row.")

    vote_objective: str = _field("accuracy", "vote", "log_loss also calibrates the members and the vote.", choices=("accuracy", "log_loss"))
    vote_iterations: int = _field(1_000, "vote", "Basin-hopping iterations.")
    compact: bool = _field(False, "export", "Store word vectors as int8.")
    # fmt: on

    def __post_init__(self) -> None:
        for field in dataclasses.fields(self):
            value = getattr(self, field.name)
            if isinstance(field.default, tuple):
                value = tuple(value)
                object.__setattr__(self, field.name, value)
                if not value or len(set(value)) < len(value):
                    raise UserError(f"{field.name} is {value}. Give one or more different values.")
            for item in value if isinstance(value, tuple) else [value]:
                _check(field, item)
        if self.lstm_window and self.lstm_pooling != "max":
            raise UserError("lstm_window needs lstm_pooling=max. Set that, or lstm_window=0.")
        if self.mark_mentions and not self.modern_text:
            raise UserError("mark_mentions needs modern_text. Set both or neither.")

    def changed(self, changes: Mapping[str, Any]) -> Config:
        unknown = sorted(changes.keys() - dataclasses.asdict(self).keys())
        if unknown:
            raise UserError(f'Unknown setting "{unknown[0]}". See `senti-tf train --help`.')
        return dataclasses.replace(self, **changes)

    @classmethod
    def groups(cls) -> tuple[str, ...]:
        return tuple(dict.fromkeys(field.metadata["group"] for field in dataclasses.fields(cls)))

    def slice(self, *groups: str) -> dict[str, Any]:
        return {
            field.name: getattr(self, field.name)
            for field in dataclasses.fields(self)
            if field.metadata["group"] in groups
        }


def _check(field: dataclasses.Field[Any], value: Any) -> None:
    if choices := field.metadata.get("choices"):
        if value not in choices:
            advice = field.metadata.get("advice", "")
            raise UserError(f'{field.name} is "{value}". Use one of: {", ".join(choices)}.{advice}')
        return
    low, high = field.metadata.get("low", 0), field.metadata.get("high", math.inf)
    if not isinstance(value, int | float) or not low <= value <= high:
        raise UserError(f"{field.name} is {value!r}. Use a number from {low} to {high}.")
