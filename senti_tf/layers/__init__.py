"""The paper's layers, as ordinary Keras layers on padded, masked batches.

`packed` runs the same layers faster, for training and for the saved model.
"""

from senti_tf.layers.clipped_gru import ClippedGRUCell
from senti_tf.layers.kim_cnn import KimCNN, PooledConvolution
from senti_tf.layers.peephole_lstm import PeepholeLSTMCell
from senti_tf.layers.soft_vote import SoftVote
from senti_tf.layers.topic import TopicConcat, TopicVector

__all__ = [
    "ClippedGRUCell",
    "KimCNN",
    "PeepholeLSTMCell",
    "PooledConvolution",
    "SoftVote",
    "TopicConcat",
    "TopicVector",
]
