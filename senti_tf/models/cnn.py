"""The CNN member."""

import keras

from senti_tf.config import Config
from senti_tf.layers.kim_cnn import PooledConvolution
from senti_tf.layers.packed.convolution import PackedConvolution
from senti_tf.models.network import Network, Scaffold, Training


def build_cnn(scaffold: Scaffold) -> keras.Model:
    config, pooled = scaffold.config, []
    for width in config.cnn_widths:
        convolution = PooledConvolution(
            width, config.cnn_filters, config.cnn_max_tokens, scaffold.next_seed()
        )
        packed = PackedConvolution(convolution, name=f"width_{width}", **scaffold.packed_options)
        pooled.append(packed(*scaffold.words))
    features = keras.ops.concatenate(pooled, axis=1)
    return scaffold.finish(features, config.cnn_dropout, config.cnn_max_norm)


def _training(config: Config) -> Training:
    return Training(config.cnn_optimizer, config.cnn_learning_rate, config.cnn_vector_std)


CNN = Network(build_cnn, _training, ("cnn",))
