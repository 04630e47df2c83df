"""The LSTM member, and the GRU that the paper tried in its place."""

from functools import partial

import keras

from senti_tf.config import Config
from senti_tf.layers.clipped_cell import ClippedCell
from senti_tf.layers.clipped_gru import ClippedGRUCell
from senti_tf.layers.packed.recurrence import PackedRNN
from senti_tf.layers.peephole_lstm import PeepholeLSTMCell
from senti_tf.models.network import Network, Scaffold, Training


def build_recurrent(cell_type: type[ClippedCell], scaffold: Scaffold) -> keras.Model:
    config, outputs = scaffold.config, []
    # Clipping would cost the saved model an op at every step.
    gradient_clip = 0.0 if scaffold.forward_only else config.lstm_gradient_clip
    for direction in ["forwards", "backwards"] if config.lstm_bidirectional else ["forwards"]:
        packed = PackedRNN(
            cell_type(config.lstm_units, gradient_clip, scaffold.next_seed()),
            backwards=direction == "backwards",
            pooling=config.lstm_pooling,
            window=config.lstm_window,
            name=direction,
            **scaffold.packed_options,
        )
        outputs.append(packed(*scaffold.words))
    return scaffold.finish(keras.ops.concatenate(outputs, axis=1), config.lstm_dropout)


def _training(config: Config) -> Training:
    return Training(config.lstm_optimizer, config.lstm_learning_rate)


LSTM = Network(partial(build_recurrent, PeepholeLSTMCell), _training, ("lstm",))
GRU = Network(partial(build_recurrent, ClippedGRUCell), _training, ("lstm",))
