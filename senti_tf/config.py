"""Every hyperparameter. The defaults are the paper's; `presets` has the other recipes."""

from __future__ import annotations

import dataclasses
import math
import numbers
from collections.abc import Iterable, Mapping
from typing import Any

from senti_tf.errors import UserError

MEMBER_NAMES = ["cnn", "lstm", "gru", "bayes", "ngrams"]  # `models.register_member` adds to these
OPTIMIZERS = ("adadelta", "rmsprop", "adam")
_METRICS = ("auto", "f1_pn", "recall", "macro_f1", "accuracy")
_REGISTER_FIRST = " To train, fine-tune or `load_keras` a member of your own, first call `senti_tf.models.register_member` in the same program."


def _field(default: Any, group: str, about: str, **marks: Any) -> Any:
    """A stage names the groups that it reads. `marks` may hold:

    low, high, choices  the allowed values, with any `advice` for the error
    architecture        it fixes the weights' shapes or meaning, so fine-tuning cannot change it
    from_scratch        it acts only on a new model, so fine-tuning has no use for it
    """
    return dataclasses.field(default=default, metadata={"group": group, "about": about, **marks})


@dataclasses.dataclass(frozen=True)
class Config:
    """Each field is also a flag of `senti-tf train`."""

    # fmt: off
    seed: int = _field(1, "seed", "Makes a run repeatable.", high=2**31 - 1)
    members: tuple[str, ...] = _field(("cnn", "lstm", "bayes"), "members", "Who votes.", choices=MEMBER_NAMES, advice=_REGISTER_FIRST)
    use_topics: bool = _field(True, "examples", "Train a topic model when the data has topics.")
    val_share: float = _field(0.12, "examples", "Share of rows held out when there is no --val.", low=0.01, high=0.5)
    distant_size: int = _field(200_000, "examples", "Distant texts to sample, evenly by class.", low=2)

    modern_text: bool = _field(False, "text", "Read any script and markup, fold case, read unknown words in parts, and tell the language.", architecture=True)
    mark_mentions: bool = _field(False, "text", "Tell each word how far it is from the topic's mention, and read a long text only around that.", architecture=True)
    embedding_dim: int = _field(300, "embedding", "Size of a word's vector; larger pretrained ones are projected.", low=1, architecture=True)
    topic_dim: int = _field(300, "embedding", "Size of the frozen topic vector; 0 leaves it out.", architecture=True)
    topic_scale: float = _field(1.0, "embedding", "Multiplies the topic vector.", architecture=True)
    min_count: int = _field(1, "vocabulary", "Different gold texts that a word with no pretrained vector must occur in.", low=1)
    corpus_words: int = _field(60_000, "vocabulary", "Most words taken from the training texts.")
    pretrained_words: int = _field(50_000, "vocabulary", "Most frequent pretrained words to add.", from_scratch=True)
    vector_limit: int = _field(1_000_000, "vocabulary", "Most pretrained vectors to read.", low=1, from_scratch=True)
    tie_identities: bool = _field(False, "vocabulary", "Give names, genders, nationalities and religions shared vectors.", from_scratch=True)

    hidden_units: int = _field(0, "head", "Size of a ReLU layer before the softmax; 0 for none.", architecture=True)
    passage_tokens: int = _field(0, "head", "Read a longer text in passages of up to this many tokens, and weigh them; 0 reads it whole.", architecture=True)
    embedding_dropout: float = _field(0.0, "head", "Dropout on the word vectors.", high=0.99)
    cnn_widths: tuple[int, ...] = _field((3, 4, 5), "cnn", "Filter widths.", low=1, architecture=True)
    cnn_filters: int = _field(100, "cnn", "Filters of each width.", low=1, architecture=True)
    cnn_vector_std: float = _field(0.0, "cnn", "Scales the CNN's starting word vectors to this standard deviation; 0 leaves them.", from_scratch=True)
    cnn_max_tokens: int = _field(56, "cnn", "Tokens that the CNN reads; 0 for all.")
    cnn_dropout: float = _field(0.5, "cnn", "Dropout after pooling.", high=0.99)
    cnn_max_norm: float = _field(3.0, "cnn", "Largest L2 norm of a class's weights; 0 for no limit.")
    cnn_optimizer: str = _field("adadelta", "cnn", "The CNN's optimiser.", choices=OPTIMIZERS)
    cnn_learning_rate: float = _field(1.0, "cnn", "The CNN's learning rate.")
    lstm_units: int = _field(300, "lstm", "Cells in each direction. The GRU shares every lstm_ setting.", low=1, architecture=True)
    lstm_bidirectional: bool = _field(False, "lstm", "Read backwards as well.", architecture=True)
    lstm_pooling: str = _field("last", "lstm", "Which outputs the head sees.", choices=("last", "max"), architecture=True)
    lstm_window: int = _field(0, "lstm", "With max pooling, read long texts in pieces of this many tokens.")
    lstm_gradient_clip: float = _field(100.0, "lstm", "Limit on the gradient inside the gates; 0 for none.")
    lstm_dropout: float = _field(0.0, "lstm", "Dropout before the head.", high=0.99)
    lstm_optimizer: str = _field("rmsprop", "lstm", "The LSTM's optimiser.", choices=OPTIMIZERS)
    lstm_learning_rate: float = _field(0.01, "lstm", "The LSTM's learning rate.")
    bayes_dim: int = _field(100, "bayes", "Size of the skip-gram vectors.", low=1)
    bayes_window: int = _field(10, "bayes", "Skip-gram window.", low=1, high=50)
    bayes_epochs: int = _field(20, "bayes", "Skip-gram passes.", low=1)
    bayes_min_count: int = _field(5, "bayes", "Times a word must occur.", low=1)
    bayes_sample: float = _field(0.0, "bayes", "gensim's subsampling threshold.")

    selection_metric: str = _field("auto", "fit", "Picks the best epoch; auto is F1-PN for three sentiments, else recall.", choices=_METRICS)
    averaged_epochs: int = _field(1, "fit", "Validate and keep a moving average of the weights over about this many epochs.", low=1)
    balance: float = _field(0.0, "balance", "0 keeps the data's class mix, 1 weighs all classes alike.", high=1)
    topic_balance: float = _field(0.0, "balance", "The same, for rows that have a topic.", high=1)
    word_dropout: float = _field(0.0, "fit", "Share of training tokens replaced by the unknown word.", high=0.99)
    adapt_vectors: bool = _field(False, "fit", "Also learn a linear map of the pretrained vectors, which reaches unseen words.", from_scratch=True)
    decay_rate: bool = _field(False, "fit", "Lower the learning rate linearly to zero over each stage.")
    pretrain_batch_size: int = _field(64, "pretrain", "Batch size on distant and teacher labels.", low=1)
    distant_epochs: int = _field(20, "distant", "Epochs on distant labels.", low=1)
    distant_epoch_size: int = _field(10_000, "distant", "Rows in a distant epoch; 0 for all.")
    distil_epochs: int = _field(2, "distil", "Passes over the teacher's labels.", low=1)
    distil_muon_rate: float = _field(0.0, "distil", "Above 0, all but the word vectors learn from the teacher with Muon, at this rate.")
    distil_adapter_units: int = _field(0, "distil", "With adapt_vectors, hidden units of a second, non-linear map of the pretrained vectors.", from_scratch=True)
    batch_size: int = _field(64, "gold", "Batch size on gold labels.", low=1)
    epochs: int = _field(100, "gold", "Epochs on gold labels.", low=1)
    epoch_size: int = _field(1_000, "gold", "Rows in a gold epoch; 0 for all.")
    warm_rate_scale: float = _field(1.0, "gold", "Scales the learning rate on gold labels after pretraining or --init_from.")
    replay: float = _field(0.0, "gold", "Teacher-labelled rows mixed in for each gold row.")
    rehearsal: float = _field(3.0, "tuning", "With --init_from, how firmly the model is held to its old answers on other texts; 0 lets it forget. Unrelated classes have no old answers.", high=100)

    vote_objective: str = _field("accuracy", "vote", "accuracy is the paper's search; tempered calibrates each member, then keeps the weights near equal; log_loss fits weights and calibration together.", choices=("accuracy", "tempered", "log_loss"))
    vote_iterations: int = _field(1_000, "vote", "Basin-hopping iterations.")
    vote_shortcut: float = _field(0.0, "vote", "Where the first member is at least this sure, its answer stands and the others are not asked; 0 always asks them.", high=1)
    compact: bool = _field(False, "export", "Store word vectors as int8.")
    # fmt: on

    def __post_init__(self) -> None:
        for field in dataclasses.fields(self):
            object.__setattr__(self, field.name, _checked(field, getattr(self, field.name)))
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

    @classmethod
    def marked(cls, mark: str) -> list[str]:
        return [field.name for field in dataclasses.fields(cls) if field.metadata.get(mark)]

    def slice(self, *groups: str) -> dict[str, Any]:
        return {
            field.name: getattr(self, field.name)
            for field in dataclasses.fields(self)
            if field.metadata["group"] in groups
        }


def _checked(field: dataclasses.Field[Any], value: Any) -> Any:
    """The value as the field's own type."""
    if not isinstance(field.default, tuple):
        return _checked_item(field, type(field.default), value)
    listed = value if isinstance(value, Iterable) and not isinstance(value, str) else [value]
    items = tuple(_checked_item(field, type(field.default[0]), item) for item in listed)
    if not items or len(set(items)) < len(items):
        raise UserError(f"{field.name} is {items}. Give one or more different values.")
    return items


def _checked_item(field: dataclasses.Field[Any], kind: type, value: Any) -> Any:
    about = field.metadata
    if kind is str:
        fits, wanted = value in about["choices"], f"one of: {', '.join(about['choices'])}"
    elif kind is bool:
        fits, wanted = value in (True, False), "True or False"
    else:
        low, high = about.get("low", 0), about.get("high", math.inf)
        is_number = isinstance(value, numbers.Integral if kind is int else numbers.Real)
        fits = (
            is_number
            and not isinstance(value, bool)
            and low <= value <= high
            and math.isfinite(value)
        )
        wanted = f"a {'whole ' * (kind is int)}number from {low} {f'to {high}' if 'high' in about else 'up'}"
    if not fits:
        shown = f'"{value}"' if isinstance(value, str) else value
        raise UserError(f"{field.name} is {shown}. Use {wanted}.{about.get('advice', '')}")
    return kind(value)
